// Package covarytest runs a Go test once for each row of a generated suite.
//
//	covarytest.Run(t, `
//		codec: gzip, zstd, none
//		level: 1, 9
//		sync: true, false
//		IF [codec] = "none" THEN [level] = 1;
//	`, covary.Options{}, func(t *testing.T, c covarytest.Case) {
//		roundTrip(t, c.Value("codec"), c.Int("level"), c.Bool("sync"))
//	})
//
// The suite is the same on every run, and each subtest is named after its values,
// so go test -run repeats a failure.
package covarytest

import (
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
)

// Run reads a model from text in any format, and runs test as a subtest for each row.
func Run(t *testing.T, modelText string, opt covary.Options, test func(*testing.T, Case)) {
	t.Helper()
	m, err := covary.Parse("model", []byte(modelText), covary.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	RunModel(t, m, opt, test)
}

// RunModel is Run for a model that has been read already, as by covary.Load.
func RunModel(t *testing.T, m *covary.Model, opt covary.Options, test func(*testing.T, Case)) {
	t.Helper()
	result, err := covary.Generate(t.Context(), m, opt)
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range slices.Concat(m.Warnings, result.Warnings) {
		t.Log("warning:", w.Error())
	}
	for _, row := range result.Rows {
		t.Run(Case{Model: m, Row: row}.String(), func(t *testing.T) { test(t, Case{m, row, t}) })
	}
}

// Case is one row. Its methods fail the subtest when asked for a parameter that the model lacks.
type Case struct {
	Model *covary.Model
	Row   covary.Row
	t     testing.TB
}

// Value returns a parameter's value, or "" where the cell is free.
func (c Case) Value(name string) string {
	c.t.Helper()
	if p := c.find(name); c.Row[p] != covary.Free {
		return c.Model.Params[p].Values[c.Row[p]].Text
	}
	return ""
}

// Int returns the value of a parameter of whole numbers.
func (c Case) Int(name string) int {
	c.t.Helper()
	return int(c.typed(name, model.Int, "a whole number"))
}

// Bool returns the value of a boolean parameter or of a feature.
func (c Case) Bool(name string) bool {
	c.t.Helper()
	return c.typed(name, model.Bool, "true or false") == model.True
}

// Negative reports whether the row holds an invalid value, which the code under test should reject.
func (c Case) Negative() bool { return c.Model.IsNegative(c.Row) }

// String names the subtest, as in "codec=gzip,level=9". A slash would start another level, so it becomes "_".
func (c Case) String() string {
	var parts []string
	for _, s := range c.Row.Settings() {
		parts = append(parts, c.Model.Describe(covary.Tuple{s}))
	}
	return strings.ReplaceAll(strings.Join(parts, ","), "/", "_")
}

func (c Case) find(name string) int {
	c.t.Helper()
	p := c.Model.Find(name)
	if p < 0 {
		c.t.Fatalf("the model has no parameter %q", name)
	}
	return p
}

func (c Case) typed(name string, kind model.Kind, want string) int64 {
	c.t.Helper()
	p := c.find(name)
	if c.Model.Params[p].Kind != kind || c.Row[p] == covary.Free {
		c.t.Fatalf("%s is %q here, not %s", name, c.Value(name), want)
	}
	return c.Model.Params[p].Values[c.Row[p]].Int
}
