package report

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/covary/covary/lint"
	"github.com/covary/covary/model"
)

type jsonFinding struct {
	Kind     lint.Kind `json:"kind"`
	Severity string    `json:"severity"`
	Subject  string    `json:"subject"`
	Message  string    `json:"message"`
	File     string    `json:"file"`
	Line     int32     `json:"line"`
	jsonCause
	Combination map[string]string `json:"combination,omitempty"`
	Example     map[string]string `json:"example,omitempty"`
}

type jsonCause struct {
	Because []int32      `json:"because"`
	Reasons []jsonReason `json:"reasons"`
}

type jsonReason struct {
	File string `json:"file"`
	Line int32  `json:"line"`
	Text string `json:"text"`
}

func causeOf(reasons []lint.Reason) jsonCause {
	c := jsonCause{make([]int32, 0, len(reasons)), make([]jsonReason, len(reasons))}
	for i, r := range reasons {
		if c.Reasons[i] = (jsonReason{r.Pos.File, r.Pos.Line, r.Text}); r.Pos.Line > 0 {
			c.Because = append(c.Because, r.Pos.Line)
		}
	}
	c.Because = slices.Compact(c.Because) // several rules of a tree can share a line
	return c
}

func byName(m *model.Model, tuple model.Tuple) map[string]string {
	cells := make(map[string]string, len(tuple))
	for _, s := range tuple {
		cells[m.Params[s.Param].Name] = m.Params[s.Param].Values[s.Value].Text
	}
	return cells
}

func writeJSON[T any](w io.Writer, value T) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(value)
}

func lintJSON(w io.Writer, r *lint.Report, list int) error {
	type pairs struct {
		Total    int64   `json:"total"`
		Excluded int64   `json:"excluded"`
		Share    float64 `json:"share"`
		Exact    bool    `json:"exact"`
	}
	out := struct {
		Configurations *string           `json:"configurations"`
		Pairs          pairs             `json:"pairs"`
		Counts         map[lint.Kind]int `json:"counts"`
		Notes          []string          `json:"notes"`
		Findings       []jsonFinding     `json:"findings"`
	}{nil, pairs{r.Pairs.Total, r.Pairs.Excluded, r.Pairs.Share(), r.Pairs.Exact}, map[lint.Kind]int{}, append([]string{}, r.Notes...), []jsonFinding{}}
	if r.Configurations != nil {
		out.Configurations = new(r.Configurations.String())
	}
	for s := range sections(r, list) {
		out.Counts[s.Kind] = s.total
		for _, f := range s.shown {
			entry := jsonFinding{Kind: f.Kind, Severity: f.Severity.String(), Subject: f.Subject, Message: f.Message, File: f.Pos.File, Line: f.Pos.Line, jsonCause: causeOf(f.Because)}
			if f.Kind == lint.Implied {
				entry.Combination = byName(r.Model, f.Values)
			}
			if f.Example != nil {
				entry.Example = byName(f.Example.Model, f.Example.Row.Settings())
			}
			out.Findings = append(out.Findings, entry)
		}
	}
	return writeJSON(w, out)
}

func explanationJSON(w io.Writer, e *lint.Explanation) error {
	return writeJSON(w, struct {
		Possible bool              `json:"possible"`
		Row      map[string]string `json:"row,omitempty"`
		Conflict map[string]string `json:"conflict,omitempty"`
		jsonCause
	}{e.Row != nil, byName(e.Model, e.Row.Settings()), byName(e.Model, e.Conflict), causeOf(e.Because)})
}
