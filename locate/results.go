package locate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// ColumnName returns the name of a column beside the parameters: the given
// one, with "covary_" before it if a parameter has that name already.
func ColumnName(m *model.Model, name string) string {
	for slices.ContainsFunc(m.Params, func(p model.Param) bool { return strings.EqualFold(strings.TrimSpace(p.Name), name) }) {
		name = "covary_" + name
	}
	return name
}

// Results returns the tests of a suite that has a result column. Rows that were
// skipped, or have no result yet, are left out with a warning.
func Results(suite *table.Bound) (tests []Test, warnings []model.Diagnostic, err error) {
	m, name := suite.Model, ColumnName(suite.Model, "result")
	if len(suite.Rows) == 0 {
		return nil, suite.Notes, nil
	}
	file := model.Pos{File: suite.Places[0].File}
	isResult := func(c table.Column) bool { return strings.EqualFold(strings.TrimSpace(c.Name), name) }
	column := slices.IndexFunc(suite.Extra, isResult)
	if column < 0 {
		return nil, nil, &model.Diagnostic{Pos: file, Message: fmt.Sprintf("there is no column %q", name), Hint: "add one that says pass or fail for each test"}
	}
	if slices.ContainsFunc(suite.Extra[column+1:], isResult) {
		return nil, nil, model.Errorf(file, "there are two columns named %q", name)
	}
	for _, p := range suite.Absent {
		if !follows(&m.Params[p]) {
			return nil, nil, model.Errorf(file, "there is no column for %s", m.Params[p].Name)
		}
	}
	var skipped []model.Pos
	for i, row := range suite.Rows {
		result, given, err := ParseResult(suite.Places[i], suite.Extra[column].Cells[i])
		if err != nil {
			return nil, nil, err
		} else if !given {
			skipped = append(skipped, suite.Places[i])
			continue
		}
		for p, v := range row {
			if v == model.Free && !follows(&m.Params[p]) {
				return nil, nil, &model.Diagnostic{Pos: suite.Places[i], Message: "this test has no value for " + m.Params[p].Name, Hint: "write the value that it ran with, which may be part of a cause"}
			}
		}
		tests = append(tests, Test{Row: row, Result: result})
	}
	warnings = suite.Notes
	if len(skipped) > 0 {
		warnings = append(slices.Clip(warnings), *model.Errorf(skipped[0], "left out %s without a result, of which this is the first", text.Counted(len(skipped), "test")))
	}
	return tests, warnings, nil
}

// ParseResult reads a cell of a result column. None is given for a test that was skipped or not yet run.
func ParseResult(pos model.Pos, cell string) (result Result, given bool, err error) {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "pass", "passed", "ok", "success":
		return Pass, true, nil
	case "fail", "failed", "failure":
		return Fail, true, nil
	case "flaky":
		return Flaky, true, nil
	case "", "skip", "skipped":
		return Pass, false, nil
	}
	return Pass, false, model.Errorf(pos, "the result %q is not pass, fail, flaky or skip", cell)
}

// follows reports whether a parameter's value follows from the others, so that results need not give it.
func follows(p *model.Param) bool { return p.Abstract || p.Output }
