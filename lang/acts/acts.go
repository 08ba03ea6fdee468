// Package acts reads and writes the text and XML models of NIST's ACTS.
package acts

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/lang/function"
	"github.com/covary/covary/model"
)

// A stage orders the reading of sections, so that a file may give them in any order.
type stage uint8

const (
	declaring stage = iota // adds parameters
	amending               // changes parameters, before anything refers to their values
	using
)

// A section is known by a word that its header contains, in any letter case.
type section struct {
	word  string
	stage stage
	read  func(r *reader, lines []text.Span) error
}

// sections is searched in order: "[Output Parameters]" is not "[Parameters]".
var sections = []section{
	{"Output", declaring, (*reader).outputs},
	{"Environment", using, (*reader).environment},
	{"Weight", using, (*reader).weights},
	{"Parameter", declaring, (*reader).parameters},
	{"Constraint", using, (*reader).constraints},
	{"Relation", using, (*reader).relations},
	{"Test Set", using, (*reader).testSet},
	{"System", declaring, (*reader).system},
	{"Group", declaring, (*reader).group},
	{"Misc", using, func(*reader, []text.Span) error { return nil }},
	{"Function", declaring, nil}, // see program
	{"Condition", amending, (*reader).conditions},
	{"Substitution", using, (*reader).substitutions},
	{"Child", declaring, (*reader).children},
	{"Component", declaring, (*reader).parameters},
}

// block is a section as it occurs in a file.
type block struct {
	*section
	title text.Span
	lines []text.Span
}

type reader struct {
	*expr.Scope
	scanner expr.Scanner
	dependents
	structure *structure // nil outside a component
}

func newReader(src *text.Source, m *model.Model) *reader {
	scope := expr.NewScope(src, m, expr.Rules{})
	return &reader{Scope: scope, scanner: expr.Scanner{Dialect: &dialect, Source: src, Scope: scope}}
}

// Detect reports whether content looks like an ACTS text model.
func Detect(content string) bool {
	first := true
	for line := range (&text.Source{Text: content}).Lines() {
		if isComment(line.Text) {
			continue
		}
		if title, ok := header(line.Text); ok && findSection(title) != nil {
			return true
		}
		if _, _, _, typed := cutType(line); typed && first {
			return true
		}
		first = false
	}
	return false
}

// Read parses an ACTS text model.
func Read(src *text.Source) (*model.Model, error) {
	blocks, err := split(src, findSection("Parameter"))
	if err != nil {
		return nil, err
	}
	functions, err := program(src, blocks)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(blocks, block.isComponent) {
		return readStructure(src, functions, blocks)
	}
	return readBlocks(src, functions, blocks, nil)
}

// readBlocks reads a flat model, or one component.
func readBlocks(src *text.Source, functions *function.Program, blocks []block, within *structure) (*model.Model, error) {
	params := 0
	for _, b := range blocks {
		if b.stage == declaring {
			params += len(b.lines)
		}
	}
	r := newReader(src, &model.Model{Params: make([]model.Param, 0, min(params, model.MaxParams))})
	r.functions, r.structure = functions, within
	for stage, finish := range [...]func() error{declaring: nil, amending: r.compute, using: r.finishDependents} {
		for _, b := range blocks {
			if int(b.stage) != stage || b.read == nil {
				continue
			}
			if err := b.read(r, b.lines); err != nil {
				return nil, err
			}
		}
		if finish == nil {
			continue
		}
		if err := finish(); err != nil {
			return nil, err
		}
	}
	return r.Model, nil
}

// split cuts a file at its headers. Lines above the first belong to the opening section.
func split(src *text.Source, opening *section) ([]block, error) {
	lines := make([]text.Span, 0, min(strings.Count(src.Text, "\n")+1, 1<<20))
	blocks, start := []block{{section: opening}}, 0
	for line := range src.Lines() {
		if isComment(line.Text) {
			continue
		}
		title, ok := header(line.Text)
		if !ok || blocks[len(blocks)-1].isFunctions() && src.Text[line.Offset-1] != '\n' {
			lines = append(lines, line)
			continue
		}
		next := findSection(title)
		if next == nil {
			return nil, unknownSection(src, line, title)
		}
		blocks[len(blocks)-1].lines, start = lines[start:], len(lines)
		blocks = append(blocks, block{section: next, title: line.Slice(1, 1+len(title))})
	}
	blocks[len(blocks)-1].lines = lines[start:]
	return blocks, nil
}

// isComment also takes # and //: ACTS skips such lines among parameters, and people rely on it.
func isComment(line string) bool {
	return strings.HasPrefix(line, "--") || line[0] == '#' || strings.HasPrefix(line, "//")
}

func header(line string) (title string, ok bool) {
	if line[0] != '[' {
		return "", false
	}
	title, after, closed := strings.Cut(line[1:], "]")
	after = strings.TrimSpace(after)
	return title, closed && (after == "" || isComment(after))
}

func findSection(title string) *section {
	squash := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, " ", "")) }
	if title = squash(title); strings.HasPrefix(title, "component:") {
		title = "component" // whatever words its name holds
	}
	for i := range sections {
		if strings.Contains(title, squash(sections[i].word)) {
			return &sections[i]
		}
	}
	return nil
}

func unknownSection(src *text.Source, line text.Span, title string) error {
	var known []string
	for _, s := range sections {
		known = append(known, "["+s.word+"]")
	}
	d := src.Errorf(line.Offset, "unknown section [%s]", title)
	if d.Hint = text.DidYouMean("["+title+"]", known); d.Hint == "" {
		d.Hint = "the sections are " + strings.Join(known, ", ")
	}
	return d
}

func (r *reader) hinted(offset int, hint, format string, args ...any) error {
	d := r.Source.Errorf(offset, format, args...)
	d.Hint = hint
	return d
}

func (r *reader) system(lines []text.Span) error {
	for _, line := range lines {
		if _, _, _, typed := cutType(line); typed {
			return r.hinted(line.Offset, "put a line [Parameter] above it", "a parameter does not belong in [System]")
		}
		if key, value, _ := line.Cut(":"); strings.EqualFold(key.Text, "Name") {
			r.Model.Name = value.Text
		} else {
			r.Warnf(line.Offset, "%q has no effect: [System] only gives the name", line.Text)
		}
	}
	return nil
}
