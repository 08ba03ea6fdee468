// Package lang turns text into a model, and a model back into text. It tells the
// format from the content; each format is a sub-package.
package lang

import (
	"cmp"
	"slices"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/pict"
	"github.com/covary/covary/model"
)

// Options says how to read a model.
type Options struct {
	// From names the format. When empty, the content decides.
	From string
	// Open reads a file that the model refers to, by a slash-separated path
	// relative to the model's folder. When nil, the model must stand alone.
	Open func(path string) ([]byte, error)
	// PICT holds the switches for a model in that format.
	PICT pict.Options
	// Classes allows CCM's classes of values, which serve only to measure and order tests.
	Classes bool
}

type format struct {
	name   string
	swell  int // of a typical large file; see text.Source.CheckRoom
	detect func(content string) bool
	read   func(*text.Source, Options) (*model.Model, error)
}

// plain adapts a reader that has no options.
func plain(read func(*text.Source) (*model.Model, error)) func(*text.Source, Options) (*model.Model, error) {
	return func(src *text.Source, _ Options) (*model.Model, error) { return read(src) }
}

func readPICT(src *text.Source, opts Options) (*model.Model, error) { return pict.Read(src, opts.PICT) }

// Formats returns the names that Options.From takes, sorted.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	slices.Sort(names)
	return names
}

// Read parses a model file; name appears in messages. A fault in the file is a
// *model.Diagnostic, and a file past a limit a *model.LimitError.
func Read(name string, data []byte, opts Options) (*model.Model, error) {
	src, err := text.NewSource(name, data)
	if err != nil {
		return nil, err
	}
	src.Open = opts.Open
	f, err := choose(src, opts.From)
	if err != nil {
		return nil, err
	}
	if err := src.CheckRoom(f.swell); err != nil {
		return nil, err
	}
	m, err := f.read(src, opts)
	if err == nil {
		err = cmp.Or(check(name, m), checkClasses(m, opts.Classes))
	}
	if err != nil {
		return nil, src.Annotate(err)
	}
	return m, nil
}

// check applies the rules that hold for every format.
func check(name string, m *model.Model) error {
	if len(m.Params) == 0 {
		return model.Errorf(model.Pos{File: name}, "the model has no parameters")
	}
	if len(m.Params) > model.MaxParams {
		return model.Limitf(m.Params[model.MaxParams].Pos, "the model has more than %d parameters; split it", model.MaxParams)
	}
	for i := range m.Params {
		if p := &m.Params[i]; len(p.Values) > model.MaxValues {
			return model.Limitf(p.Pos, "%q has more than %d values; list those that matter", p.Name, model.MaxValues)
		}
	}
	return m.CheckOverflow()
}
