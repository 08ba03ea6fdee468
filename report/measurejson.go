package report

import (
	"encoding/json"
	"io"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/model"
)

type jsonCoverage struct {
	T        int                 `json:"t"`
	Covered  int64               `json:"covered"`
	Possible int64               `json:"possible"`
	Total    float64             `json:"total"`
	Simple   float64             `json:"simple"`
	Minimum  float64             `json:"minimum"`
	Sets     int64               `json:"sets"`
	Curve    []jsonLevel         `json:"curve"`
	Lacking  []jsonLack          `json:"lacking"`
	Missing  []map[string]string `json:"first_missing"`
	Gains    []int64             `json:"gains"`
}

type jsonLevel struct {
	Coverage float64 `json:"coverage"`
	Sets     int64   `json:"sets"`
}

type jsonLack struct {
	Name     string `json:"name"`
	Missing  int64  `json:"missing"`
	Possible int64  `json:"possible"`
}

type jsonInvalid struct {
	Row    int    `json:"row"`
	Line   int32  `json:"line"`
	Reason string `json:"reason"`
}

func measureJSON(w io.Writer, m *Measurement) error {
	invalid, total := m.InvalidRows(len(m.Suite.Rows))
	out := struct {
		Rows       int            `json:"rows"`
		Parameters int            `json:"parameters"`
		Notes      []string       `json:"notes"`
		Strengths  []jsonCoverage `json:"strengths"`
		Invalid    []jsonInvalid  `json:"invalid_rows"`
		Commands   []string       `json:"commands"`
	}{len(m.Suite.Rows), len(m.Params), append([]string{}, m.Notes...), nil, make([]jsonInvalid, total), []string{}}
	for _, c := range m.Strengths {
		out.Strengths = append(out.Strengths, coverageJSON(m.Suite.Model, c))
	}
	for i, row := range invalid {
		out.Invalid[i] = jsonInvalid{row.Row + 1, row.Pos.Line, row.Reason}
	}
	if !m.Complete() {
		out.Commands = append(out.Commands, m.Commands...)
	}
	return writeJSON(w, out)
}

func coverageJSON(m *model.Model, c *cover.Coverage) jsonCoverage {
	const steps = 20 // as in CCM
	out := jsonCoverage{
		T: c.Strength, Covered: c.Covered(), Possible: c.Possible, Total: c.Total(), Simple: c.Simple(), Minimum: c.Minimum,
		Sets: c.Reaching[0], Lacking: []jsonLack{}, Missing: []map[string]string{}, Gains: c.Gains,
	}
	for step := steps; step >= 0; step-- {
		out.Curve = append(out.Curve, jsonLevel{float64(step) / steps, c.Reaching[step*cover.Levels/steps]})
	}
	for _, p := range c.Lacking(len(m.Params)) {
		out.Lacking = append(out.Lacking, jsonLack{m.Params[p].Name, c.ByParam[p].Missing, c.ByParam[p].Possible})
	}
	for _, tuple := range c.Examples {
		out.Missing = append(out.Missing, byName(m, tuple))
	}
	return out
}

// TupleLines returns a function that writes a tuple as a line: "a=1, b=x", or a JSON
// object. Each setting is worded once, since there may be billions of tuples.
func TupleLines(w io.Writer, m *model.Model, asJSON bool) func(model.Tuple) error {
	opener, separator, closer := "", ", ", "\n"
	if asJSON {
		opener, separator, closer = "{", ",", "}\n"
	}
	worded := make([][]string, len(m.Params))
	word := func(s model.Setting) string {
		if !asJSON {
			return m.Describe(model.Tuple{s})
		}
		object, _ := json.Marshal(byName(m, model.Tuple{s})) // texts cannot fail
		return string(object[1 : len(object)-1])
	}
	var line []byte
	return func(tuple model.Tuple) error {
		line = append(line[:0], opener...)
		for _, s := range tuple {
			if worded[s.Param] == nil {
				worded[s.Param] = make([]string, len(m.Params[s.Param].Values))
			}
			setting := &worded[s.Param][s.Value]
			if *setting == "" {
				*setting = word(s)
			}
			line = append(append(line, *setting...), separator...)
		}
		line = append(line[:len(line)-len(separator)], closer...)
		_, err := w.Write(line)
		return err
	}
}
