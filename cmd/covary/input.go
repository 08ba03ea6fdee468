package main

import (
	"context"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/table"
)

const stdinName = "<stdin>"

// modelInput is how a command reads and narrows a model.
type modelInput struct {
	from        string
	assume      []string
	constraints []string
	pict        covary.PICTOptions
	component   string
	structured  bool // the command takes a model with components as a whole
	classes     bool // the command takes classes of values
	ownWarnings bool // the command reports the model's warnings itself
}

// modelFlags adds --from, --assume, --constraints and --component.
func modelFlags(cmd *cobra.Command) *modelInput {
	var in modelInput
	cmd.Flags().StringVar(&in.from, "from", "", "the model's `format` (default: told from its content)")
	cmd.Flags().StringArrayVar(&in.assume, "assume", nil, "allow only rows with `NAME=VALUE`; may be repeated")
	cmd.Flags().StringArrayVar(&in.constraints, "constraints", nil, "add the constraints in `FILE`, in ACTS notation; may be repeated")
	cmd.Flags().StringVar(&in.component, "component", "", "of a model with components, take only `NAME`, as a flat model")
	return &in
}

// loadModel reads the model at path, or on standard input for "-", and prints its warnings.
func (a *app) loadModel(ctx context.Context, in *modelInput, path string) (*covary.Model, error) {
	name, data, err := a.readFile(ctx, path)
	if err != nil {
		return nil, err
	}
	m, err := covary.Parse(name, data, covary.LoadOptions{From: in.from, Classes: in.classes, PICT: in.pict, Open: func(imported string) ([]byte, error) {
		imported = filepath.Join(filepath.Dir(path), filepath.FromSlash(imported))
		a.inputs = append(a.inputs, imported)
		return covary.ReadModelFile(imported)
	}})
	if err == nil && in.component != "" {
		a.structure = m
		m, err = covary.Component(m, in.component)
	} else if err == nil && !in.structured {
		err = covary.CheckFlat(m)
	}
	if err != nil {
		return nil, err
	}
	return a.narrow(ctx, in, m)
}

// narrow applies --constraints and --assume, and prints the model's warnings.
func (a *app) narrow(ctx context.Context, in *modelInput, m *covary.Model) (*covary.Model, error) {
	for _, path := range in.constraints {
		name, data, err := a.readFile(ctx, path)
		if err != nil {
			return nil, err
		}
		if m, err = covary.Constrain(m, name, data); err != nil {
			return nil, err
		}
	}
	if !in.ownWarnings {
		a.warn(m.Warnings)
	}
	return covary.Assume(m, in.assume...)
}

// readSuite reads the suite at path, or on standard input for "-", as rows of m.
func (a *app) readSuite(ctx context.Context, m *covary.Model, path string, opts table.BindOptions) (*table.Bound, error) {
	if a.structure != nil {
		return a.readComponentSuite(ctx, m, path, opts)
	}
	if path == "-" {
		return readStdin(ctx, a, func(r io.Reader) (*table.Bound, error) { return table.Read(ctx, stdinName, r, m, opts) })
	}
	a.inputs = append(a.inputs, path)
	return table.Load(ctx, path, m, opts)
}

// readFile returns the content of a file of a model's size at most, and its name for messages.
func (a *app) readFile(ctx context.Context, path string) (name string, data []byte, err error) {
	if path != "-" {
		a.inputs = append(a.inputs, path)
		data, err = covary.ReadModelFile(path)
		return path, data, err
	}
	data, err = readStdin(ctx, a, func(r io.Reader) ([]byte, error) { return text.ReadAll(stdinName, r) })
	return stdinName, data, err
}

// readStdin gives standard input to read, and stops waiting for it on Ctrl-C.
func readStdin[T any](ctx context.Context, a *app, read func(io.Reader) (T, error)) (T, error) {
	var none T
	if a.stdinUsed {
		return none, usagef("only one input can be -, the standard input")
	}
	a.stdinUsed = true
	a.inputs = append(a.inputs, "/dev/stdin") // the file that the shell redirected, if any
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = read(a.stdin)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
