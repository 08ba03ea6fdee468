// Package uvl reads the Universal Variability Language.
//
// Reading has four steps: parse each file, link the imports into one tree,
// declare a parameter for each instance of each feature, and bind the
// constraints. Comparisons are finished last, since they decide the values of
// typed features.
package uvl

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

// Detect reports whether the first statement is one of UVL's headings.
func Detect(content string) bool {
	s := expr.Scanner{Dialect: &dialect, Source: &text.Source{Text: content}}
	s.Reset(text.Span{Text: content})
	first, err := s.Next()
	if err != nil {
		return false
	}
	rest, _, _ := strings.Cut(s.Rest().Text, "\n")
	if rest = strings.TrimSpace(rest); strings.EqualFold(first.Value, "namespace") {
		return rest != "" && rest[0] != ':' && rest[0] != '('
	}
	return (rest == "" || rest[0] == '/') && slices.Contains([]string{"features", "imports", "include"}, strings.ToLower(first.Value))
}

type reader struct {
	*featuretree.Builder
	open        func(path string) ([]byte, error)
	folder      string           // of the main file, for messages
	files       map[string]*file // by path
	modules     []*module
	features    map[string]*feature
	attributes  map[string]bool // every key that some feature has
	top         *instance       // stands above the instances of the root
	typed       []*typedValue
	comparisons []*comparison
	expanded    int // terms made from shorter text
}

// Read reads a model and the files that it imports.
func Read(src *text.Source) (*model.Model, error) {
	r := reader{
		open: src.Open, folder: filepath.Dir(src.Name),
		files: map[string]*file{}, features: map[string]*feature{}, attributes: map[string]bool{},
	}
	err := r.read(src)
	if err != nil {
		for _, f := range r.files {
			err = f.src.Annotate(err)
		}
		return nil, err
	}
	return r.Finish(), nil
}

func (r *reader) read(src *text.Source) error {
	f, err := parse(src)
	if err != nil {
		return err
	}
	lines := strings.Count(src.Text, "\n")
	r.Builder = featuretree.New(max(lines-len(f.constraints), 0), lines)
	main := &module{file: f, path: path.Base(filepath.ToSlash(src.Name))}
	if err := r.load(main); err != nil {
		return err
	}
	root, err := r.link(main, f.root, nil)
	if err != nil {
		return err
	}
	if err := r.plant(root); err != nil {
		return err
	}
	r.Model.Name = cmp.Or(f.namespace, r.Model.Name)
	main.feature = root
	for _, m := range r.modules {
		if err := r.constrain(m); err != nil {
			return err
		}
	}
	if err := r.chooseValues(); err != nil {
		return err
	}
	for _, c := range r.comparisons {
		if err := r.lower(c); err != nil {
			return err
		}
	}
	return nil
}

// expand counts terms that the text only stands for, lest a small file fill the memory.
func (r *reader) expand(terms int, pos model.Pos) error {
	if r.expanded += terms; r.expanded > model.MaxExpansion {
		return model.Limitf(pos, "imports, cardinalities and arithmetic expand to more than %d terms; lower the cardinalities, or list fewer values", model.MaxExpansion)
	}
	return nil
}
