package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/compose"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/report"
	"github.com/covary/covary/table"
)

// scope says which tests of a model with components are meant. The zero value is the integration suite.
type scope struct {
	Component string // the tests are flat rows of this component
	Unit      string // they are whole inputs that cover only this one
	TWay      bool   // each test of a child meets each combination of its parent
	Loops     string
}

// errNested refuses what only makes sense for rows.
var errNested = &covary.Diagnostic{Message: "these tests are whole inputs, not rows", Hint: "choose one component alone to extend its tests, or to locate a failure"}

// narrow returns the model of the chosen component, or else m.
func narrow(m *covary.Model, component string) (*covary.Model, error) {
	if component == "" {
		return m, nil
	}
	return covary.Component(m, component)
}

// composeJob is runJob for a whole structure.
func composeJob(ctx context.Context, m *covary.Model, opt covary.Options, in generateRequest) (*suite, error) {
	if opt.Time > 0 {
		return nil, &covary.Diagnostic{Message: "whole inputs are complete only when every component is, so they cannot be stopped early", Hint: "choose another effort"}
	}
	opt.Progress = nil // each component would start it afresh
	whole := covary.ComposeOptions{Options: opt, Unit: in.Scope.Unit}
	if in.Scope.TWay {
		whole.Integration = covary.TWay
	}
	if err := whole.Loops.Set(cmp.Or(in.Scope.Loops, whole.Loops.String())); err != nil {
		return nil, err
	}
	if in.IgnoreRelations {
		for _, c := range m.Components { // m was parsed for this request alone
			c.Model.Relations = nil
		}
	}
	c, err := covary.Compose(ctx, m, whole)
	if err != nil {
		return nil, err
	}
	held, err := nestedSuite("tests", c.NestedSuite, len(in.Model.Text))
	if err != nil {
		return nil, err
	}
	held.warnings = c.Warnings
	held.summary = text.Counted(len(c.Tests), "test") + ", covering " + cmp.Or(whole.Unit, text.Counted(len(m.Components), "component"))
	return held, nil
}

// nestedSuite shows each test as the row of its outermost element, and then as a whole.
func nestedSuite(name string, nested *covary.NestedSuite, modelBytes int) (*suite, error) {
	var file bytes.Buffer
	if err := nested.Write(&file); err != nil {
		return nil, err
	}
	lines := strings.Split(file.String(), "\n")[1:] // a test on each, after the opening bracket
	rows, whole := make([]covary.Row, len(nested.Tests)), make([]string, len(nested.Tests))
	for i, test := range nested.Tests {
		rows[i], whole[i] = test.Row, strings.Trim(lines[i], " ,")
	}
	held := newSuite(table.Suite{Model: nested.Model.Components[0].Model, Rows: rows, Extra: []table.Column{{Name: "the whole test", Cells: whole}}}, modelBytes)
	held.nested, held.file, held.old = true, upload{name, file.Bytes()}, len(rows)
	return held, nil
}

func importNested(m *covary.Model, in importRequest) (*suite, error) {
	nested, err := compose.Read(in.File.Name, in.File.Data, m)
	if err != nil {
		return nil, err
	}
	return nestedSuite(in.File.Name, nested, len(in.Model.Text))
}

type testRequest struct {
	Suite string
	Row   int
}

// nestedTest answers with one test as indented JSON, or with its start if it is too long to read.
func (s *Server) nestedTest(_ context.Context, in testRequest) (string, error) {
	const mostShown = 100_000
	held, err := s.suites.get(in.Suite)
	if err != nil {
		return "", err
	}
	if !held.nested || in.Row < 0 || in.Row >= len(held.Rows) {
		return "", fmt.Errorf("the suite has no nested test %d", in.Row+1)
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, []byte(held.Extra[0].Cells[in.Row]), "", "  ")
	return report.Shorten(indented.String(), mostShown), err
}

// nestedCoverage measures each component over all its elements, at the strengths that it has parameters for.
func nestedCoverage(ctx context.Context, m *covary.Model, file upload, opts covary.MeasureOptions, page *report.Page) error {
	nested, err := compose.Read(file.Name, file.Data, m)
	if err != nil {
		return err
	}
	var measured []*covary.Measurement
	var summary [][]string
	for _, flat := range nested.Flatten() {
		inputs := len(slices.DeleteFunc(slices.Clone(flat.Model.Params), func(p model.Param) bool { return p.Output }))
		if inputs == 0 {
			continue
		}
		own := opts
		own.Strengths = nil
		for _, strength := range opts.Strengths {
			own.Strengths = append(own.Strengths, min(strength, inputs))
		}
		found, err := covary.Measure(ctx, &covary.Tests{Bound: flat}, own)
		if err != nil {
			return err
		}
		highest := found.Strengths[len(found.Strengths)-1]
		measured = append(measured, found)
		summary = append(summary, []string{flat.Model.Name, report.Grouped(len(flat.Rows)), report.Grouped(len(found.Faults)), fmt.Sprint(highest.Strength), report.Percent(highest.Total())})
	}
	page.Table([]string{"Component", "Elements", "Invalid", "Strength", "Coverage"}, summary)
	for _, found := range measured {
		page.Printf(`<details class="kind component"><summary><b>%s</b></summary>`, found.Suite.Model.Name)
		page.Measurement(found)
		page.Printf("</details>\n")
	}
	return nil
}
