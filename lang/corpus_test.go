package lang_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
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
		"Service_seeding.txt": "unknown parameter",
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
