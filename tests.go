package covary

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Tests is an existing suite, as Measure and Prioritize take it. A cell that is no
// value of its parameter does not stop the reading: it is listed in Unknown, and
// its whole row is left free, so that it earns nothing.
type Tests struct {
	*table.Bound                 // nil for an access log
	Sessions     *table.Sessions // nil for anything else
	Sheet        *table.Sheet    // the cells as written; see TestsOptions.Verbatim
	Inferred     bool            // the model's values are those in the data
	Constraints  int             // how many were read above the header
}

// TestsOptions says how to read an existing suite.
type TestsOptions struct {
	NoHeader bool // the first row is a test
	Verbatim bool // keep Sheet even though there is a model
	// Ignore and Classes are for a suite without a model. Classes are written
	// NAME=CLASSES, as intervals, groups or boundaries: "kg=0.5,20".
	Ignore, Classes []string
	SessionGap      time.Duration // the pause that ends a session in an access log; zero means 45 minutes
}

// LoadTests reads the suite in a file or folder, in any format, with the constraints
// above its header. If m is nil, the model is made from the data.
func LoadTests(ctx context.Context, m *Model, path string, opts TestsOptions) (*Tests, error) {
	r, err := table.Open(path, table.ReadOptions{Model: m, NoHeader: opts.NoHeader})
	if err != nil {
		return nil, err
	}
	return readTests(ctx, m, r, opts)
}

// ReadTests is LoadTests for a stream. The name appears in messages.
func ReadTests(ctx context.Context, m *Model, name string, stream io.Reader, opts TestsOptions) (*Tests, error) {
	r, err := table.NewReader(name, stream, table.ReadOptions{Model: m, NoHeader: opts.NoHeader})
	if err != nil {
		return nil, err
	}
	return readTests(ctx, m, r, opts)
}

func readTests(ctx context.Context, m *Model, r *table.Reader, opts TestsOptions) (t *Tests, err error) {
	defer r.Close()
	t = &Tests{Inferred: m == nil}
	shaped := len(opts.Ignore)+len(opts.Classes) > 0
	switch {
	case r.IsAccessLog() && (m != nil || shaped):
		return nil, model.Errorf(r.HeaderPos, "this is an access log, which takes no model, --ignore or --classes")
	case r.IsAccessLog():
		if t.Sessions, err = r.Sessions(ctx, opts.SessionGap); err != nil {
			return nil, err
		}
		t.Sheet = t.Sessions.Sheet
		return t, nil
	case m == nil:
		err = t.infer(ctx, r, opts)
	case shaped:
		err = &Diagnostic{Message: "--ignore and --classes are for a suite without a model", Hint: "a model lists its own classes, and other columns are ignored; see also --cover"}
	default:
		if opts.Verbatim {
			t.Sheet = r.Record()
		}
		t.Bound, err = r.Bind(ctx, table.BindOptions{KeepUnknown: true})
	}
	if err == nil {
		err = t.constrain(r.Name, r.Preamble)
	}
	if err != nil {
		return nil, err
	}
	t.freeUnknown()
	return t, nil
}

func (t *Tests) freeUnknown() {
	blank := model.FreeRow(len(t.Model.Params))
	for _, cell := range t.Unknown {
		t.Rows[cell.Row] = blank
	}
}

// ListedTests returns the tests that a model file lists itself.
func ListedTests(m *Model) *Tests {
	t := &Tests{Bound: OwnTests(m)}
	t.Rows = slices.Clone(t.Rows)
	t.freeUnknown()
	return t
}

func (t *Tests) infer(ctx context.Context, r *table.Reader, opts TestsOptions) (err error) {
	classes := make([]Param, len(opts.Classes))
	for i, written := range opts.Classes {
		if classes[i], err = lang.ReadClasses("--classes", written); err != nil {
			return err
		}
	}
	t.Bound, t.Sheet, err = r.Infer(ctx, table.InferOptions{Ignore: opts.Ignore, Classes: classes})
	return err
}

// constrain reads the lines above the header as constraints, as CCM does. One that
// is none stays a title, unless it has an operator and so was meant to be one.
func (t *Tests) constrain(name string, preamble []table.Line) error {
	for _, line := range preamble {
		statement := line.Statement()
		if statement == "" {
			continue
		}
		m, err := lang.Narrow(t.Model, name, []byte(strings.Repeat("\n", max(int(line.Pos.Line)-1, 0))+statement))
		if d, faulty := errors.AsType[*Diagnostic](err); faulty {
			if !strings.ContainsAny(statement, "=<>|") && !strings.Contains(statement, "&&") && statement[0] != '!' {
				continue
			}
			d.Hint = strings.TrimPrefix(d.Hint+"; ", "; ") + "a line above the header is a constraint, unless it starts with #"
		}
		if err != nil {
			return err
		}
		added := len(m.Constraints) - len(t.Model.Constraints)
		if added > 0 || statement[0] == '[' {
			t.Notes = slices.DeleteFunc(t.Notes, func(note Diagnostic) bool { return note.Pos == line.Pos })
		}
		t.Notes, m.Warnings = append(t.Notes, m.Warnings[len(t.Model.Warnings):]...), t.Model.Warnings
		t.Model, t.Constraints = m, t.Constraints+added
	}
	return t.Model.CheckClasses()
}

// TestsOf returns rows that are in memory, such as those of Generate.
func TestsOf(m *Model, rows []Row) *Tests {
	return &Tests{Bound: &table.Bound{Model: m, Rows: rows, Places: make([]model.Pos, len(rows))}}
}

// pick returns some of the tests: as they were written, unless the format has only the model's values.
func (t *Tests) pick(positions []int, format table.Format) (table.Suite, error) {
	coded := format == table.ACTSNumeric || format == table.FeatureIDE || format.IsFolder()
	if t.Bound == nil || t.Sheet != nil && !coded && len(t.Rows) > 0 {
		return t.Sheet.Suite(positions, format), nil
	}
	if len(t.Unknown) > 0 || len(t.Rows) > 0 && t.Model.FirstWithClasses() != nil {
		return table.Suite{}, &Diagnostic{
			Message: "writing these tests would lose their raw or unknown values", Hint: "give the tests in a file of their own, and write a format such as csv",
		}
	}
	suite := table.Suite{Model: t.Model, Rows: cover.Pick(t.Rows, positions)}
	for _, column := range t.Extra {
		cells := make([]string, len(positions))
		for i, r := range positions {
			cells[i] = column.Cells[r]
		}
		suite.Extra = append(suite.Extra, table.Column{Name: column.Name, Cells: cells})
	}
	return suite, nil
}

// IsModel tells a file that holds a model from one that holds a suite.
func IsModel(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 1<<14))
	may, surely := lang.Recognise(head[:cmp.Or(bytes.LastIndexByte(head, '\n')+1, len(head))])
	if may && !surely {
		_, err := Load(path, LoadOptions{Classes: true})
		return err == nil
	}
	return surely
}

// Warnings says what was passed over, and how many rows hold unknown values.
func (t *Tests) Warnings() []Diagnostic {
	if t.Sessions != nil {
		return t.Sessions.Notes
	}
	warnings := t.Bound.Warnings()
	if len(t.Unknown) > 0 {
		first := t.Unknown[0]
		d := table.NewMatcher(t.Model).UnknownValue(t.Places[first.Row], first.Param, first.Text)
		d.Message += ", so the row earns nothing"
		warnings = append(warnings, *d)
	}
	return warnings
}
