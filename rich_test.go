package covary_test

import (
	"encoding/xml"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/report"
)

func example(t *testing.T, name string) *covary.Model {
	t.Helper()
	m, err := covary.Load(filepath.Join("examples", name), covary.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestCalendarFormsAllowTheSame108Dates(t *testing.T) {
	var first map[string]bool
	for _, name := range []string{"calendar-blocks.dpb", "calendar-function.dpb", "calendar.txt"} {
		m, dates := example(t, name), map[string]bool{}
		for _, row := range modeltest.ValidRows(m) {
			dates[m.Describe(row.Settings())] = true
		}
		if first == nil {
			first = dates
		}
		if len(dates) != 108 || !maps.Equal(dates, first) || !dates["month=feb, day=29, year=2016"] {
			t.Errorf("%s allows %d dates: %v", name, len(dates), dates)
		}
	}
}

func TestBMISuitesCoverTheTenClasses(t *testing.T) {
	for name, most := range map[string]int{"bmi.txt": 14, "bmi-ages.txt": 18} {
		m := example(t, name)
		rows, classes := complete(t, m, covary.Options{}).Rows, 0
		for _, report := range []string{"medicare", "child", "adult"} {
			classes += distinct(rows, m.Find(report))
		}
		if len(m.Params) != 8 || classes != 10 || len(rows) > most {
			t.Errorf("%s: %d columns and %d classes in %d rows", name, len(m.Params), classes, len(rows))
		}
	}
}

func TestBoundaryWeightsCoverAll48Corners(t *testing.T) {
	m := example(t, "bmi-corners.txt")
	rows := complete(t, m, covary.Options{}).Rows
	if corners := distinct(rows, m.Find("age"), m.Find("height"), m.Find("weight")); corners != 48 {
		t.Errorf("%d corners", corners)
	}
}

func TestBuildModelRendersToWellFormedXML(t *testing.T) {
	source, err := os.ReadFile("examples/build.tmpl")
	if err != nil {
		t.Fatal(err)
	}
	template, err := report.ParseTemplate("build.tmpl", source)
	if err != nil {
		t.Fatal(err)
	}
	c, err := covary.Compose(t.Context(), example(t, "build.txt"), covary.ComposeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if v, err := covary.VerifyNested(t.Context(), c.NestedSuite, covary.RoundTrip, covary.VerifyOptions{}); err != nil || !v.OK() || len(v.Components) != 6 || v.Paths != 3 {
		t.Fatalf("%+v, %v", v, err)
	}
	folder := filepath.Join(t.TempDir(), "out")
	if err := template.Save(t.Context(), filepath.Join(folder, "build-{n}.xml"), report.NestedRecords(c.NestedSuite)); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	var seen strings.Builder // each element with those around it, and each attribute's value
	for _, file := range files {
		content, _ := os.ReadFile(file)
		var open []string
		for d := xml.NewDecoder(strings.NewReader(string(content))); ; {
			token, err := d.Token()
			if err == io.EOF {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			switch e := token.(type) {
			case xml.StartElement:
				open = append(open, e.Name.Local)
				seen.WriteString(strings.Join(open, "/") + "\n")
				for _, a := range e.Attr {
					seen.WriteString(a.Value + "\n")
				}
			case xml.EndElement:
				open = open[:len(open)-1]
			}
		}
	}
	for _, want := range []string{"target/fileset\n", "jar/fileset\n", "fileset/depend/classpath/fileset\n", "R&D <next>\n", "it's here\n"} {
		if len(files) != len(c.Tests) || !strings.Contains(seen.String(), want) {
			t.Errorf("%d files for %d tests, which should hold %q", len(files), len(c.Tests), want)
		}
	}
}

func TestEachPartitionIsASuiteOfItsOwn(t *testing.T) {
	const values = "x y\nx y\nx y\n"
	m := parse(t, "t\na\nb\nc\n#ok\n"+values+"#again\n"+values)
	rows := complete(t, m, covary.Options{}).Rows
	for _, pair := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
		if n := distinct(rows, pair[0], pair[1], m.Find("partition")); n != 8 {
			t.Errorf("columns %v have %d pairs in the two partitions", pair, n)
		}
	}
}

func TestSwitchThatTurnsAllElseOffIsStillTested(t *testing.T) {
	m := parse(t, "[Parameter]\nprotocol: http, https\ncipher: aes, chacha\n[Condition]\ncipher: protocol = https")
	if rows := complete(t, m, covary.Options{}).Rows; len(rows) != 3 || distinct(rows, 0) != 2 {
		t.Errorf("%v", rows)
	}
}
