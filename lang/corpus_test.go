package lang_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

const corpus = "../../shared/corpus"

// corpusFiles lists the files under some folders of the corpus, or skips the test.
func corpusFiles(t testing.TB, folders ...string) (paths []string) {
	for _, folder := range folders {
		err := filepath.WalkDir(filepath.Join(corpus, folder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasSuffix(path, ".constraints") {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Skip("no corpus:", err)
		}
	}
	return paths
}

func readFile(path string) (*model.Model, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	open := func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(filepath.Dir(path), name)) }
	return lang.Read(path, data, lang.Options{Open: open})
}

func TestCorpusReads(t *testing.T) {
	faulty := map[string]string{
		"INDUSTRIAL_12.txt":   `unknown parameter "one"`,
		"INDUSTRIAL_4.ctw":    "expected a name or a value",
		"INDUSTRIAL_7.ctw":    `did not expect ")"`,
		"example-acts.model":  "did not expect",
		"Service_seeding.txt": "for 13 columns",
		"Example3":            "classes of values",
	}
	for _, path := range corpusFiles(t, "industrial", "classic", "competition", "casa", "formats/acts", "formats/pict") {
		_, err := readFile(path)
		want := faulty[filepath.Base(path)] + faulty[filepath.Base(filepath.Dir(path))]
		d, isFault := errors.AsType[*model.Diagnostic](err)
		switch {
		case want == "" && err != nil:
			t.Errorf("%s: %v", path, err)
		case want != "" && (!isFault || !strings.Contains(d.Message, want) || d.Pos.Line == 0 || d.Source == ""):
			t.Errorf("%s: got %v, want %q with its line", path, err, want)
		}
	}
}

// translate rewrites a condition on one model for another that has the same names.
func translate(e *model.Expr, from, to *model.Model) *model.Expr {
	moved := *e
	moved.Args = nil
	for _, a := range e.Args {
		moved.Args = append(moved.Args, translate(a, from, to))
	}
	if e.Op == model.OpIs || e.Op == model.OpParam {
		moved.Param = int32(to.Find(from.Params[e.Param].Name))
	}
	if e.Op == model.OpIs {
		wanted := from.Params[e.Param].Values[e.Int].Text
		moved.Int = int64(slices.IndexFunc(to.Params[moved.Param].Values, func(v model.Value) bool { return v.Text == wanted }))
	}
	return &moved
}

// checkEquivalent proves that no row is valid in just one of two models.
func checkEquivalent(t *testing.T, name string, a, b *model.Model) {
	domains := func(m *model.Model) (all []string) {
		for _, p := range m.Params {
			for _, v := range p.Values {
				all = append(all, fmt.Sprint(p.Name, "=", v.Text, v.Role))
			}
		}
		return slices.Sorted(slices.Values(all))
	}
	if !slices.Equal(domains(a), domains(b)) {
		t.Errorf("%s: the values differ", name)
		return
	}
	whole := func(m *model.Model) *model.Expr {
		all := model.Call(model.OpAnd)
		for _, c := range m.Constraints {
			all.Args = append(all.Args, translate(c.Expr, m, a))
		}
		return all
	}
	differ := &model.Model{Params: a.Params, Constraints: []model.Constraint{{Expr: model.Not(model.Call(model.OpIff, whole(a), whole(b)))}}}
	_, err := solver.New(t.Context(), differ, solver.Options{})
	if _, void := errors.AsType[*model.VoidError](err); !void {
		t.Errorf("%s: the valid rows differ (%v)", name, err)
	}
}

func TestCorpusTwinsAgree(t *testing.T) {
	for _, path := range corpusFiles(t, "competition/ctwedge", "casa") {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		twin := filepath.Join(corpus, "competition/acts", name+".txt")
		if filepath.Ext(path) == ".model" {
			twin = filepath.Join(corpus, "industrial", strings.ToLower(name)+".txt")
		}
		if a, err := readFile(path); err == nil && name != "INDUSTRIAL_12" { // TestCorpusReads knows which cannot be read
			b, err := readFile(twin)
			if err != nil {
				t.Fatal(err)
			}
			checkEquivalent(t, name, a, b)
		}
	}
}

func TestCorpusConverts(t *testing.T) {
	const every = 7 // a sample keeps the proofs quick
	for i, path := range corpusFiles(t, "formats/acts", "formats/pict", "competition", "industrial", "casa", "formats/sxfm") {
		if i%every > 0 {
			continue
		}
		m, err := readFile(path)
		if err != nil {
			continue
		}
		for _, format := range []string{"acts", "acts-extended", "acts-xml", "pict", "ctwedge"} {
			if written, _, err := lang.Write(m, format); err == nil {
				checkEquivalent(t, path+" as "+format, m, mustRead(t, written))
			} else if !strings.Contains(err.Error(), "cannot express") || strings.Contains(path, "competition") {
				t.Error(err)
			}
		}
	}
}
