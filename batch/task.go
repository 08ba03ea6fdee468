package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/outfile"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// task is one suite to make.
type task struct {
	Options
	path   string            // of the model
	stem   string            // the suite's name within the folder, less its extension
	name   string            // with it, which depends on the kind of model
	models []os.FileInfo     // of the whole batch, which no suite may replace
	inputs map[string]string // the digests of the files read, by their paths from the model's folder
}

func (t *task) strength() int { return cmp.Or(t.Generate.Strength, covary.DefaultStrength) }
func (t *task) suite() string { return filepath.Join(t.Folder, t.name) }

func (t *task) run(ctx context.Context) Outcome {
	o, found := t.earlier()
	if !found {
		o = t.attempt(ctx)
	}
	o.Inputs = t.inputPaths()
	return o
}

// attempt makes the suite and stamps it, or says why it could not.
func (t *task) attempt(ctx context.Context) Outcome {
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.Timeout)
		defer cancel()
	}
	o, start := Outcome{Model: t.path, Strength: t.strength(), Status: Made}, time.Now()
	err := t.make(ctx, &o)
	o.Seconds = time.Since(start).Round(time.Microsecond).Seconds()
	if err == nil && o.Status == Made {
		err = t.stamp(ctx, o)
	}
	if err == nil {
		return o
	}
	o.Status, o.Error = Failed, err.Error()
	if _, void := errors.AsType[*covary.VoidError](err); void {
		o.Status = Void
	} else if errors.Is(err, context.DeadlineExceeded) {
		o.Status, o.Error = TimedOut, fmt.Sprintf("no complete suite within %v", t.Timeout)
	}
	for _, t.name = range t.names() {
		if _, err := os.Stat(t.suite()); err == nil && o.Suite == "" {
			o.Warnings = append(o.Warnings, "warning: "+t.suite()+" is left from an earlier run")
		}
	}
	return o
}

// names returns what the suite is called if the model is flat and, if that differs, if it has components.
func (t *task) names() []string {
	return slices.Compact([]string{t.stem + extension(t.Format), t.nestedName()})
}

func (t *task) nestedName() string { return t.stem + extension(table.JSON) }

func (t *task) make(ctx context.Context, o *Outcome) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	m, err := t.load()
	if err != nil {
		return err
	}
	generate := t.flat
	if t.name = t.names()[0]; m.Components != nil {
		t.name, generate = t.nestedName(), t.nested
	}
	if isAmong(t.suite(), t.models) || isAmong(t.suite(), statAll(t.inputPaths())) {
		return model.Errorf(model.Pos{}, "writing %s would overwrite an input", t.suite())
	}
	if err := os.MkdirAll(filepath.Dir(t.suite()), 0o777); err != nil {
		return err
	}
	o.warn(m.Warnings)
	if err := generate(ctx, m, o); err != nil {
		return err
	}
	o.Suite = t.suite()
	return nil
}

// load reads the model, and notes each file that it asks for.
func (t *task) load() (*covary.Model, error) {
	t.inputs = map[string]string{}
	read := func(name string) ([]byte, error) {
		data, err := covary.ReadModelFile(t.beside(name))
		t.inputs[name] = digest(data, err)
		return data, err
	}
	data, err := read(filepath.Base(t.path))
	if err != nil {
		return nil, err
	}
	return covary.Parse(t.path, data, covary.LoadOptions{From: t.From, Open: read})
}

func (t *task) flat(ctx context.Context, m *covary.Model, o *Outcome) error {
	result, err := covary.Generate(ctx, m, t.Generate)
	if err != nil {
		return err
	}
	if o.warn(result.Warnings); len(m.Tests) > 0 {
		o.Warnings = append(o.Warnings, t.path+": note: the model's [Test Set] is not used")
	}
	if !result.Complete() {
		o.Warnings = append(o.Warnings, fmt.Sprintf("%s: note: at t=%d, %s", t.path, result.Strength, result.Summary()))
	}
	if err := table.Save(context.WithoutCancel(ctx), t.suite(), t.Format, result.Suite()); err != nil {
		return err
	}
	if o.Strength, o.Rows, o.LowerBound = result.Strength, len(result.Rows), result.LowerBound; result.Interrupted {
		o.Status = CutShort
	}
	return nil
}

func (t *task) nested(ctx context.Context, m *covary.Model, o *Outcome) error {
	c, err := covary.Compose(ctx, m, covary.ComposeOptions{Options: t.Generate})
	if err != nil {
		return err
	}
	o.warn(c.Warnings)
	if err := outfile.Write(context.WithoutCancel(ctx), t.suite(), c.Write); err != nil {
		return err
	}
	o.Rows, o.LowerBound = len(c.Tests), c.LowerBound
	return nil
}

func (o *Outcome) warn(warnings []covary.Diagnostic) {
	for _, w := range warnings {
		w.Message = "warning: " + w.Message
		o.Warnings = append(o.Warnings, w.Error())
	}
}

func (t *task) inputPaths() (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(t.inputs)) {
		paths = append(paths, t.beside(name))
	}
	return paths
}

func (t *task) beside(name string) string {
	return filepath.Join(filepath.Dir(t.path), filepath.FromSlash(name))
}
