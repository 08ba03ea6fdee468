package lang_test

import (
	"errors"
	"maps"
	"path/filepath"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
)

func TestProductLineCorpusReads(t *testing.T) {
	modeltest.NeedZ3(t) // for the typed features of one file
	for _, path := range corpusFiles(t, "features", "features-cnf", "formats/uvl", "formats/uvl-language", "formats/sxfm") {
		_, err := readFile(path)
		if filepath.Base(filepath.Dir(path)) != "faulty" {
			if err != nil {
				t.Error(err)
			}
		} else if d, ok := errors.AsType[*model.Diagnostic](err); !ok || d.Source == "" {
			t.Errorf("%s: got %v, want a fault with its line", path, err)
		}
	}
}

// The same product lines are published in two formats, which makes each reader a check on the other.
func TestUVLAndFeatureIDEAgree(t *testing.T) {
	corpusFiles(t, "features")
	rules := func(path string) map[[2]string]bool {
		m, err := readFile(filepath.Join(corpus, path))
		if err != nil {
			t.Fatal(err)
		}
		found := map[[2]string]bool{}
		for _, c := range m.Constraints {
			if c.Origin == model.Parent {
				found[[2]string{m.Params[c.Expr.Args[0].Param].Name, m.Params[c.Expr.Args[1].Param].Name}] = true
			}
		}
		return found
	}
	if uvl, xml := rules("formats/uvl/automotive01.uvl"), rules("features/Automotive01.xml"); len(uvl) < 2512 || !maps.Equal(uvl, xml) {
		t.Errorf("the trees differ: %d and %d rules", len(uvl), len(xml))
	}
}
