package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/covary/covary/locate"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// syncEvery spares quick tests a disk flush each. A result is safe from a kill
// as soon as it is written; the flush is against a loss of power.
const syncEvery = 100 * time.Millisecond

// journal is the results file: a suite to which each result is appended in one write.
type journal struct {
	model       *model.Model
	written     *model.Model // without aliases, since a test gets each value's first name
	path        string       // empty when results are not kept
	logs        string
	fingerprint string
	header      []byte
	inSuite     map[string]bool
	keys        []string // the suite's tests, then the others as they came
	records     map[string]Record
	file, lock  *os.File
	synced      time.Time
}

// fingerprint stands for what gives a result its meaning: the command, parameters and constraints.
func fingerprint(m *model.Model, command []string) string {
	b := fmt.Appendf(nil, "%q", command)
	for _, p := range m.Params {
		b = fmt.Appendf(b, "\n%q", p.Name)
		for _, v := range p.Values {
			b = fmt.Appendf(b, " %q", v.Text)
		}
	}
	for _, c := range m.Constraints {
		b = fmt.Appendf(b, "\n%q", m.Format(c.Expr))
	}
	return "f" + digest(b) // the letter keeps a spreadsheet from reading a number
}

func openJournal(ctx context.Context, m *model.Model, rows []model.Row, o Options) (_ *journal, err error) {
	j := &journal{model: m, path: o.Results, logs: o.Results + ".logs", inSuite: map[string]bool{}, records: map[string]Record{}}
	for _, row := range rows {
		key := row.Key()
		j.keys, j.inSuite[key] = append(j.keys, key), true
	}
	if j.path == "" {
		j.logs, err = os.MkdirTemp("", "covary-logs-")
		return j, err
	}
	if !isPlainCSV(j.path) {
		return nil, model.Errorf(model.Pos{File: j.path}, "results grow a line at a time, so they need a plain CSV file")
	}
	j.fingerprint, j.written = fingerprint(m, o.Command), withoutAliases(m)
	if j.header, err = j.encode(); err != nil {
		return nil, err
	}
	err = os.Mkdir(j.logs, 0o777)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	created := err == nil
	if j.lock, err = os.OpenFile(filepath.Join(j.logs, "lock"), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return nil, err
	}
	if locked(j.lock) {
		j.lock.Close()
		return nil, model.Errorf(model.Pos{File: j.path}, "another run is writing these results")
	}
	if err = j.load(ctx); err == nil {
		// Rewriting drops a torn line, and undoes whatever an editor did to the layout.
		if err = j.save(ctx); err == nil {
			j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0)
		}
	}
	if err != nil {
		if j.lock.Close(); created {
			os.RemoveAll(j.logs)
		}
		return nil, err
	}
	return j, nil
}

func isPlainCSV(path string) bool {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
		return false
	}
	format, _ := table.Choose("", path)
	return format == table.CSV && !strings.EqualFold(filepath.Ext(path), ".gz")
}

func withoutAliases(m *model.Model) *model.Model {
	params := slices.Clone(m.Params)
	for p := range params {
		params[p].Values = slices.Clone(params[p].Values)
		for v := range params[p].Values {
			params[p].Values[v].Aliases = nil
		}
	}
	return &model.Model{Params: params}
}

// load reads the results of earlier runs, and refuses a file that holds anything else.
func (j *journal) load(ctx context.Context) error {
	data, err := os.ReadFile(j.path)
	if len(data) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return nil
	} else if err != nil {
		return err
	}
	refuse := func(why string) error {
		return &model.Diagnostic{Pos: model.Pos{File: j.path}, Message: why, Hint: "choose another file for the results, or remove this one to start again"}
	}
	if bytes.HasPrefix(data, j.header) && !bytes.HasSuffix(data, []byte(j.fingerprint)) {
		data = data[:bytes.LastIndexByte(data, '\n')+1] // a loss of power can cut the last line short
	}
	var tests []locate.Test
	var warnings []model.Diagnostic
	suite, err := table.Read(ctx, j.path, bytes.NewReader(data), j.model, table.BindOptions{})
	if err == nil {
		tests, warnings, err = locate.Results(suite)
	}
	if len(warnings) > 0 { // saving would lose the lines that they are about
		err = &warnings[0]
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return refuse("this file exists, and does not hold results for this model (" + firstLine(err) + ")")
	}
	want := j.suite(nil).Extra
	if len(suite.Absent) > 0 || !slices.EqualFunc(suite.Extra, want, func(a, b table.Column) bool { return strings.EqualFold(a.Name, b.Name) }) {
		return refuse("this file exists, and its columns are not those that a run writes")
	}
	details, fingerprints := suite.Extra[1].Cells, suite.Extra[3].Cells
	for i, test := range tests {
		if fingerprints[i] != j.fingerprint {
			return refuse("these results come from another model or command")
		}
		record := Record{Test: test, Detail: details[i], Log: testFile(j.logs, test.Row, ".log"), Resumed: true}
		if before, ok := j.records[test.Row.Key()]; ok && before.Result != test.Result {
			record.Result = locate.Flaky
		}
		j.note(&record)
	}
	return nil
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func (j *journal) note(record *Record) {
	key := record.Row.Key()
	record.Extra = !j.inSuite[key]
	if _, known := j.records[key]; record.Extra && !known {
		j.keys = append(j.keys, key)
	}
	j.records[key] = *record
}

func (j *journal) ordered() []Record {
	var records []Record
	for _, key := range j.keys {
		if record, ok := j.records[key]; ok {
			records = append(records, record)
		}
	}
	return records
}

func (j *journal) suite(records []Record) table.Suite {
	s := table.Suite{Model: j.written}
	for _, name := range []string{"result", "detail", "log", "fingerprint"} {
		s.Extra = append(s.Extra, table.Column{Name: locate.ColumnName(j.model, name)})
	}
	for _, r := range records {
		s.Rows = append(s.Rows, r.Row)
		for i, cell := range []string{r.Result.String(), r.Detail, filepath.Base(r.Log), j.fingerprint} {
			s.Extra[i].Cells = append(s.Extra[i].Cells, cell)
		}
	}
	return s
}

func (j *journal) encode(records ...Record) ([]byte, error) {
	var b bytes.Buffer
	err := table.Write(&b, table.CSV, j.suite(records))
	return b.Bytes(), err
}

func (j *journal) save(ctx context.Context) error {
	return table.Save(ctx, j.path, table.CSV, j.suite(j.ordered()))
}

func (j *journal) append(record *Record) error {
	if j.note(record); j.file == nil {
		return nil
	}
	text, err := j.encode(*record)
	if err != nil {
		return err
	}
	if n, err := j.file.Write(text[len(j.header):]); err != nil {
		if info, err := j.file.Stat(); err == nil { // a full disk takes half a line
			os.Truncate(j.path, info.Size()-int64(n))
		}
		return err
	}
	if time.Since(j.synced) < syncEvery {
		return nil
	}
	j.synced = time.Now()
	return j.file.Sync()
}

// close puts the file in the suite's order, so that it is the same at any number of jobs.
func (j *journal) close(ctx context.Context) error {
	if j.file != nil {
		defer j.lock.Close()
		if err := j.file.Close(); err != nil {
			return err
		}
		return j.save(ctx)
	}
	if slices.ContainsFunc(j.ordered(), func(r Record) bool { return r.Result != locate.Pass }) {
		return nil
	}
	temporary := j.logs
	j.logs = ""
	return os.RemoveAll(temporary)
}
