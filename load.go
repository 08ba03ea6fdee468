package covary

import (
	"os"
	"path/filepath"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang"
	"github.com/covary/covary/lang/pict"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// LoadOptions says how to read a model. The zero value tells the format from the content.
type LoadOptions struct {
	From string // the format; see lang.Formats
	// Open reads a file that the model imports, by a slash-separated path. When
	// it is nil, Load looks beside the model, and for Parse the model must stand alone.
	Open func(path string) ([]byte, error)
	PICT PICTOptions
	// Classes allows CCM's classes of values, for Measure and Prioritize.
	Classes bool
}

// PICTOptions are PICT's switches /d, /a, /n and /c, which change how its models are read.
type PICTOptions = pict.Options

// Load reads a model file in any format.
func Load(path string, opts LoadOptions) (*Model, error) {
	data, err := ReadModelFile(path)
	if err != nil {
		return nil, err
	}
	if opts.Open == nil {
		opts.Open = func(name string) ([]byte, error) {
			return ReadModelFile(filepath.Join(filepath.Dir(path), filepath.FromSlash(name)))
		}
	}
	return Parse(path, data, opts)
}

// Parse reads a model from memory. The name appears in messages.
func Parse(name string, data []byte, opts LoadOptions) (*Model, error) {
	return lang.Read(name, data, lang.Options(opts))
}

// ReadModelFile is os.ReadFile, except that it refuses a file that is too large for Parse.
func ReadModelFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return text.ReadAll(path, f)
}

// ParseTuple reads settings written "name=value". A boolean's name alone means true.
func ParseTuple(m *Model, settings ...string) (Tuple, error) {
	matcher := table.NewMatcher(m)
	tuple := make(Tuple, len(settings))
	for i, written := range settings {
		var err error
		if tuple[i], err = matcher.Setting(written); err != nil {
			return nil, err
		}
	}
	return tuple, nil
}

// Constrain returns m narrowed by constraints in ACTS notation, one a line,
// whatever format m came from. The name appears in messages.
func Constrain(m *Model, name string, constraints []byte) (*Model, error) {
	return lang.Narrow(m, name, constraints)
}

// Assume returns m narrowed to the rows that hold each setting, written as for ParseTuple.
func Assume(m *Model, settings ...string) (*Model, error) {
	if len(settings) == 0 {
		return m, nil
	}
	tuple, err := ParseTuple(m, settings...)
	if err != nil {
		return nil, err
	}
	assumed := make([]Constraint, len(tuple))
	for i, s := range tuple {
		assumed[i] = Constraint{Expr: model.Is(s.Param, s.Value), Text: "assuming " + m.Describe(Tuple{s}), Origin: model.Assumed}
	}
	return m.With(assumed...), nil
}
