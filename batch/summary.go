package batch

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/covary/covary/model"
)

// Summary is a way to write outcomes.
type Summary func(io.Writer, []Outcome) error

// ChooseSummary returns the summary named table, csv or json.
func ChooseSummary(name string) (Summary, error) {
	if write := map[string]Summary{"table": WriteTable, "csv": WriteCSV, "json": WriteJSON}[name]; write != nil {
		return write, nil
	}
	return nil, model.Errorf(model.Pos{}, "a summary is written as table, csv or json, not %q", name)
}

func (o Outcome) cells() []string {
	var rows, bound string
	if o.Status.OK() {
		rows, bound = strconv.Itoa(o.Rows), strconv.Itoa(o.LowerBound)
	}
	return []string{o.Model, strconv.Itoa(o.Strength), string(o.Status), rows, bound, fmt.Sprintf("%.3f", o.Seconds), o.Suite, o.Error}
}

// WriteTable writes aligned columns, for people. It leaves the errors out.
func WriteTable(w io.Writer, outcomes []Outcome) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(aligned, "model\tt\tstatus\trows\tat least\tseconds")
	for _, o := range outcomes {
		fmt.Fprintln(aligned, strings.Join(o.cells()[:6], "\t"))
	}
	return aligned.Flush()
}

// WriteCSV writes a line for each outcome, under the names that WriteJSON uses.
func WriteCSV(w io.Writer, outcomes []Outcome) error {
	lines := [][]string{{"model", "strength", "status", "rows", "lower_bound", "seconds", "suite", "error"}}
	for _, o := range outcomes {
		lines = append(lines, o.cells())
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// WriteJSON writes an array with an object for each outcome.
func WriteJSON(w io.Writer, outcomes []Outcome) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(outcomes)
}
