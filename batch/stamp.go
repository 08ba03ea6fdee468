package batch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/outfile"
)

// stampFolder lies in the output folder, and holds a stamp under the name of each finished suite.
const stampFolder = ".covary"

// stamp records all that a suite was made from. It goes by content, not by
// the files' times, so that it survives a fresh checkout and a CI cache.
type stamp struct {
	Settings string
	Inputs   map[string]string
	Suite    string
	Outcome  Outcome
}

func (t *task) stampPath() string { return filepath.Join(t.Folder, stampFolder, t.name) }

func (t *task) settings() string {
	opt := t.Generate
	opt.Jobs = 0
	return fmt.Sprintf("%s %s %s %s %+v", t.Version, filepath.Base(t.path), t.From, t.Format, opt)
}

// earlier returns the outcome of an earlier run, unless the suite has to be made again.
func (t *task) earlier() (Outcome, bool) {
	if t.Force {
		return Outcome{}, false
	}
	for _, t.name = range t.names() {
		if s, ok := t.currentStamp(); ok {
			t.inputs = s.Inputs
			s.Outcome.Status, s.Outcome.Model, s.Outcome.Suite = Unchanged, t.path, t.suite()
			return s.Outcome, true
		}
	}
	return Outcome{}, false
}

// currentStamp reads the suite's stamp, and reports whether its inputs, settings and suite are still the same.
func (t *task) currentStamp() (s stamp, ok bool) {
	data, err := os.ReadFile(t.stampPath())
	if err != nil || json.Unmarshal(data, &s) != nil || s.Settings != t.settings() {
		return s, false
	}
	for name, was := range s.Inputs {
		if digest(covary.ReadModelFile(t.beside(name))) != was {
			return s, false
		}
	}
	now, err := digestSuite(t.suite())
	return s, err == nil && now == s.Suite
}

func (t *task) stamp(ctx context.Context, o Outcome) error {
	suite, err := digestSuite(t.suite())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(t.stampPath()), 0o777); err != nil {
		return err
	}
	return outfile.Write(context.WithoutCancel(ctx), t.stampPath(), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(stamp{t.settings(), t.inputs, suite, o})
	})
}

// digest is empty for a file that cannot be read: a model may depend on one being absent.
func digest(data []byte, err error) string {
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// digestSuite reads a file, or each file of a folder.
func digestSuite(path string) (string, error) {
	sum := sha256.New()
	err := filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(sum, f)
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
