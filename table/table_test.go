package table

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

func enum(name string, values ...string) model.Param {
	p := model.Param{Name: name}
	for _, text := range values {
		p.Values = append(p.Values, model.Value{Text: text})
	}
	return p
}

func flag(name string) model.Param {
	return model.Param{Name: name, Kind: model.Bool, Values: model.BoolValues(), Written: []string{"TRUE", "False"}}
}

func shop() *model.Model {
	return &model.Model{Name: "shop", Params: []model.Param{
		enum("pay", "card", "gift voucher"),
		{Name: "qty", Kind: model.Int, Values: []model.Value{{Text: "1", Int: 1}, {Text: "1000", Int: 1000}, {Text: "-1", Int: -1, Role: model.Invalid}}},
		flag("member"),
	}}
}

var shopRows = []model.Row{{0, 0, model.True}, {1, 2, model.Free}}

var awkward = []string{
	"plain", "PLAIN", "a,b", "a;b", `5" disk`, `"quoted"`, " padded ", "#hash", "# note", "*", "=1+1", "-1", "007", "3.10", "true", "a|b", `back\slash`,
	"<b>&amp;", "_x0041_", "snake_case", "_", "日本語", "😀", "[1]", "{}", "Configuration", "sep=;", "a=b", "x is not set", "~", "---", "\x01",
	"a value that is longer than the sixteen bytes of one move", "tab\there", "two\nlines",
	"?", "N/A", "1e3", "0,5", "\ufeffmark", "(don't care)", "Test Case No.", "Configuration #1:", "|--|", "a\u00a0b", "e\u0301", "\u00e9", `"a" b`, "quoted", `"`,
	"<?xml", "// note", "CONFIG_plain", "y", "+", "0",
}

func TestNamesAndValuesSurviveEveryFormat(t *testing.T) {
	for _, name := range Formats() {
		format := Format(name)
		texts := slices.DeleteFunc(slices.Clone(awkward), func(text string) bool {
			return Suite{Model: &model.Model{Params: []model.Param{flag(text)}}}.Check(format) != nil
		})
		if len(texts) < len(awkward)-4 {
			t.Errorf("%s takes only %q", format, texts)
		}
		for seed := range texts {
			s := awkwardSuite(slices.Concat(texts[seed:], texts[:seed]), format, seed)
			path := filepath.Join(t.TempDir(), []string{"suite", "suite.gz"}[seed%2])
			if err := Save(t.Context(), path, format, s); err != nil {
				t.Fatal(format, err)
			}
			r, err := Open(path, ReadOptions{Model: s.Model, Format: format})
			if err != nil {
				t.Errorf("%s, starting with %q: %v", format, texts[seed], err)
				continue
			}
			got, err := r.Bind(t.Context(), BindOptions{})
			if r.Close(); err != nil {
				t.Errorf("%s, starting with %q: %v", format, texts[seed], err)
				continue
			}
			sameColumn := func(a, b Column) bool { return a.Name == b.Name && slices.Equal(a.Cells, b.Cells) }
			if !slices.EqualFunc(got.Rows, s.Rows, slices.Equal) || !slices.EqualFunc(got.Extra, s.Extra, sameColumn) || got.Notes != nil {
				t.Errorf("%s, starting with %q: read %v %q %v, wrote %v %q", format, texts[seed], got.Rows, got.Extra, got.Notes, s.Rows, s.Extra)
			}
		}
	}
}

func awkwardSuite(texts []string, format Format, seed int) Suite {
	r, s := rng.Rand(seed), Suite{Model: &model.Model{}}
	for _, name := range texts[:1+seed%4] {
		if strings.HasPrefix(string(format), "featureide") {
			s.Model.Params = append(s.Model.Params, flag(name))
		} else {
			s.Model.Params = append(s.Model.Params, enum(name, texts...))
		}
	}
	if seed%3 == 0 {
		s.Model.Params = append(s.Model.Params, flag("switch"))
	}
	n := len(texts)
	if format.IsFolder() && seed > 3 {
		n = 3
	}
	for i := range n {
		row := make(model.Row, len(s.Model.Params))
		for p := range row {
			if row[p] = uint16((i + p) % len(s.Model.Params[p].Values)); p > 0 && r.Intn(8) == 0 && format != FeatureIDEConfig {
				row[p] = model.Free
			}
		}
		s.Rows = append(s.Rows, row)
	}
	if seed%2 == 0 && format != ACTSNumeric && !format.IsFolder() {
		s.Extra = []Column{{"remark", texts}}
	}
	return s
}

func TestFreeCellsStayApartFromValuesLikeThem(t *testing.T) {
	for _, value := range []string{"", " ", "*", " * ", `"*"`, `"a" b`, `"`} {
		for _, format := range []Format{CSV, TSV, JSON, Markdown, XLSX, PICT, PICTJSON} {
			s := Suite{Model: &model.Model{Params: []model.Param{enum("a", "x", value), enum("b", "y")}}, Rows: []model.Row{{1, 0}, {model.Free, 0}, {0, 0}}}
			var b bytes.Buffer
			if err := Write(&b, format, s); err != nil {
				t.Fatal(err)
			}
			if got, err := Read(t.Context(), "tests", &b, s.Model, BindOptions{}); err != nil || !slices.EqualFunc(got.Rows, s.Rows, slices.Equal) {
				t.Errorf("%s with the value %q: got %+v (%v)", format, value, got, err)
			}
		}
	}
}

func TestConditionalBooleansTakeEverySpelling(t *testing.T) {
	p := model.Param{Name: "p", Values: append(model.BoolValues(), model.Value{Text: model.NotApplicableText, Role: model.NotApplicable})}
	m := NewMatcher(&model.Model{Params: []model.Param{p}})
	for cell, want := range map[string]int{"0": model.False, "Yes": model.True, "n/a": 2} {
		if got, ok := m.Value(0, cell); !ok || got != want {
			t.Errorf("%q is value %d (%v), want %d", cell, got, ok, want)
		}
	}
}

func TestLayouts(t *testing.T) {
	heading := "# ACTS Test Suite Generation: Sat Jan 02 03:04:05 UTC 2027\n#  '*' represents don't care value \n" +
		"# Degree of interaction coverage: 2\n# Number of parameters: 3\n# Maximum number of values per parameter: 2\n# Number of configurations: 2\n"
	rule := "\n-------------------------------------\n\n"
	for format, want := range map[Format]string{
		CSV:         "pay,qty,member\ncard,1,true\ngift voucher,-1,*\n",
		PICT:        "pay\tqty\tmember\ncard\t1\ttrue\ngift voucher\t~-1\t\n",
		JSON:        "[\n  {\"pay\":\"card\",\"qty\":1,\"member\":true},\n  {\"pay\":\"gift voucher\",\"qty\":-1,\"member\":\"*\"}\n]\n",
		GitHub:      `{"include":[{"pay":"card","qty":1,"member":true},{"pay":"gift voucher","qty":-1,"member":"*"}]}` + "\n",
		Markdown:    "| pay | qty | member |\n| --- | --- | --- |\n| card | 1 | true |\n| gift voucher | -1 | \\* |\n",
		ACTSCSV:     heading + "pay,qty,member\ncard,1,TRUE\ngift voucher,-1,*\n",
		ACTSNumeric: heading + "0 0 0 \n1 2 * \n",
		ACTSNist: strings.Replace(heading, "'*'", `"(don't care)"`, 1) + "------------Test Cases--------------\n\n" +
			"Configuration #1:\n\n1 = pay=card\n2 = qty=1\n3 = member=TRUE\n" + rule +
			"Configuration #2:\n\n1 = pay=gift voucher\n2 = qty=-1\n3 = (don't care)\n" + rule,
	} {
		var b bytes.Buffer
		s := Suite{Model: shop(), Rows: shopRows, Strength: 2, Date: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)}
		if err := Write(&b, format, s); err != nil || b.String() != want {
			t.Errorf("%s: got %q (%v), want %q", format, b.String(), err, want)
		}
	}
}

func TestAliasesRotate(t *testing.T) {
	m := &model.Model{Params: []model.Param{enum("os", "win"), enum("cpu", "arm")}}
	m.Params[0].Values[0].Aliases = []string{"nt", "xp"}
	var b bytes.Buffer
	if err := Write(&b, CSV, Suite{Model: m, Rows: slices.Repeat([]model.Row{{0, 0}}, 4)}); err != nil || b.String() != "os,cpu\nwin,arm\nnt,arm\nxp,arm\nwin,arm\n" {
		t.Errorf("got %q (%v)", b.String(), err)
	}
}

func TestCellsMatchValues(t *testing.T) {
	m := NewMatcher(&model.Model{Params: []model.Param{enum("p", "Z\u00fcrich", "0.5", "3.10", "on", "ON", "1.250")}})
	for cell, want := range map[string]int{"zu\u0308rich": 0, "0,5": 1, "5.0E-01": 1, "3.10": 2, "3.1": -1, " ON ": 4, "On": -1, "1,250": -1, "~on": -1} {
		if got, ok := m.Value(0, cell); ok != (want >= 0) || ok && got != want {
			t.Errorf("%q is value %d (%v), want %d", cell, got, ok, want)
		}
	}
}

func TestWorkbookKeepsTypes(t *testing.T) {
	m := shop()
	m.Params[0] = enum("pay", "=1+1", "007")
	var b bytes.Buffer
	if err := sheet(Suite{Model: m}, false).write(&b, Suite{Model: m, Rows: shopRows}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{">=1+1</t></is>", ">007</t></is>", "<c><v>-1</v></c>", `<c t="b"><v>1</v></c>`} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("no %s in %s", want, b.String())
		}
	}
}

var asSaved = map[string]string{
	"mark and CRLF":    "\xef\xbb\xbfpay,qty,member\r\ncard,1,true\r\ngift voucher,-1,*\r\n",
	"carriage returns": "pay,qty,member\rcard,1,true\rgift voucher,-1,*",
	"UTF-16":           "\xff\xfe" + strings.Join(strings.Split("pay\tqty\tmember\ncard\t1\ttrue\ngift voucher\t-1\n", ""), "\x00") + "\x00",
	"semicolons":       "sep=;\npay;qty;member\ncard;1,0;TRUE\ngift voucher;-1;\n",
	"title":            "Shop tests, spring\n,,\n\npay,qty,member,\ncard,1,true,\n,,,\n# the bad one\ngift voucher,-1,*\n",
	"comments":         "pay,qty,member\n# one, two, three\ncard,1,true\n# open, \"quote\n# padded,,\ngift voucher,-1,*\n",
	"narrow Markdown":  "| pay | qty | member |\n| - | :-: | - |\n| card | 1 | true |\n| gift voucher | -1 | * |\n",
	"case and order":   " Member , QTY ,Pay\n yes , 01 , Card\n*,~-1,GIFT  VOUCHER\n",
	"quoted":           "\"pay\", \"qty\", \"member\"\n\"card\",\"1\",\"true\"\n\"gift voucher\",\"-1\",\"\"\n",
	"row labels":       ",pay,qty,member\nfirst,card,1,true\nsecond,gift voucher,-1,*\n",
	"sparse JSON":      `{"tests": [{"pay": "card", "qty": 1.0, "member": true}, {"qty": -1, "pay": "gift voucher"}]}`,
	"loose Markdown":   "# Tests\n\npay | qty | member\n:-- | --: | ---\ncard | 1 | true\ngift voucher | -1 | *\n",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, content := range asSaved {
		got, err := Read(t.Context(), "tests", strings.NewReader(content), shop(), BindOptions{})
		if err != nil || !slices.EqualFunc(got.Rows, shopRows, slices.Equal) {
			t.Errorf("%s: got %+v (%v)", name, got, err)
		}
	}
}

func TestHeaderIsFoundWithoutAModel(t *testing.T) {
	for name, content := range asSaved {
		r, err := NewReader("tests", strings.NewReader(content), ReadOptions{})
		if err != nil || !slices.ContainsFunc(r.Header, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), "qty") }) {
			t.Errorf("%s: got %+v (%v)", name, r, err)
		}
	}
}

var faulty = map[string]string{
	"":                                          "tests: the file is empty",
	"card,1,true\n":                             "tests:1: no column is named after a parameter",
	"pay,qty\n\ncard,1\ncard,2\n":               `tests:4:6: "2" is not a value of qty`,
	"pay,qty\ncard,1.000\n":                     `tests:2:6: "1.000" is not a value of qty`,
	"pay,qty\ncrad,1\n":                         `did you mean "card"?`,
	"pay,qty\ncard\n":                           "tests:2: the header has 2 columns, and this row has 1",
	"pay,qty\ncard,1,true\n":                    "tests:2: the header has 2 columns, and this row has 3",
	"pay,qty,pay\n":                             `tests:1: two columns are named "pay"`,
	"pay,note\ncard,\"open\ncard,x\n":           "tests:2: the quotation marks",
	"pay\ncaf\xe9\n":                            "tests:2: this line is not UTF-8",
	"[{\"qty\":1},\n{\"qty\":2}]":               `tests:2: "2" is not a value of qty`,
	"[{\"qty\":1},\n{\"qty\":1}":                "tests:2: this is not valid JSON",
	"pay,qty\n#a,\"open\ncard,1\n":              "tests:2: the quotation marks",
	"// spring\n[\n{\"qty\":1}]":                "tests:1: JSON cannot have comments",
	`{"qty":1,"qty":-1}`:                        `gives "qty" two values`,
	`[{"pay":"card","qty":[1]}]`:                `the value of "qty" must be`,
	"\x1f\x8b\x08\x00":                          "damaged or cut short",
	"PK\x03\x04":                                "damaged or cut short",
	"\xd0\xcf\x11\xe0":                          "save it as xlsx",
	actsTitle + "\n0 3 0 \n":                    `tests:2: "3" is not the position of a value of qty`,
	"<configuration><feature/></configuration>": "this feature has no name",
}

func TestAQuotedCellIsNoComment(t *testing.T) {
	for content, header := range map[string]string{"\"# note\",b\n1,2\n": "# note", "# note,b\na,b\n1,2\n": "a", "| # note | b |\n|---|---|\n| 1 | 2 |\n": "# note"} {
		r, err := NewReader("tests", strings.NewReader(content), ReadOptions{})
		if err != nil || r.Header[0] != header {
			t.Errorf("%q: got %+v (%v), want the column %q first", content, r, err, header)
		}
	}
	m := &model.Model{Params: []model.Param{enum("a", "# note", "x"), enum("b", "y")}}
	r, err := NewReader("tests", strings.NewReader("\"# note\",y\nx,y\n"), ReadOptions{Model: m, NoHeader: true})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := r.Bind(t.Context(), BindOptions{}); err != nil || len(got.Rows) != 2 {
		t.Errorf("got %+v (%v), want two rows", got, err)
	}
}

func TestLinesDoNotDependOnHowBytesArrive(t *testing.T) {
	for name, content := range asSaved {
		// Enough to pass the reader's first buffer, so that the rest comes a byte at a time.
		long := strings.Replace(content, "card", strings.Repeat(" ", 5000)+"card", 1)
		got, err := Read(t.Context(), "tests", iotest.OneByteReader(strings.NewReader(long)), shop(), BindOptions{})
		if err != nil || !slices.EqualFunc(got.Rows, shopRows, slices.Equal) {
			t.Errorf("%s: got %+v (%v)", name, got, err)
		}
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for content, want := range faulty {
		_, err := Read(t.Context(), "tests", strings.NewReader(content), shop(), BindOptions{})
		if _, ok := errors.AsType[*model.Diagnostic](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestTooManyColumnsAreRefused(t *testing.T) {
	_, err := NewReader("tests", strings.NewReader(strings.Repeat("c,", model.MaxParams)+"c\n"), ReadOptions{})
	if _, ok := errors.AsType[*model.LimitError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestWhatDoesNotFitTheModelIsListed(t *testing.T) {
	got, err := Read(t.Context(), "tests", strings.NewReader("pay,qty,membre\ncard,1,x\ncheque,1,y\n"), shop(), BindOptions{KeepUnknown: true})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Unknown, []UnknownCell{{Row: 1, Param: 0, Text: "cheque"}}) || !slices.Equal(got.Absent, []int{2}) || got.Rows[1][0] != model.Free || got.Places[1].Line != 3 {
		t.Errorf("got %+v", got)
	}
	if w := got.Warnings(); len(w) != 2 || w[0].Hint != `did you mean "member"?` || len(got.Warnings("membre")) != 1 {
		t.Errorf("warnings: %v", w)
	}
}

func TestFormatsRefuseWhatTheyCannotHold(t *testing.T) {
	many := Suite{Model: shop(), Rows: slices.Repeat(shopRows, 129)}
	if _, ok := errors.AsType[*model.LimitError](many.Check(GitHub)); !ok || many.Shard(Shard{1, 2}).Check(GitHub) != nil {
		t.Error("258 rows must be too many for a matrix, and half of them not")
	}
	if many.Check(FeatureIDE) == nil {
		t.Error("a sample took an enum")
	}
	if (Suite{Model: shop(), Extra: []Column{{Name: "pay"}}}).Check(CSV) == nil {
		t.Error("two columns took one name")
	}
}

func TestShardsShareOutTheRows(t *testing.T) {
	s := Suite{Rows: []model.Row{{0}, {1}, {2}, {3}, {4}}, Extra: []Column{{"n", []string{"a", "b", "c", "d", "e"}}}}
	shard, err := ParseShard("2/3")
	if got := s.Shard(shard); err != nil || !slices.EqualFunc(got.Rows, []model.Row{{1}, {4}}, slices.Equal) || !slices.Equal(got.Extra[0].Cells, []string{"b", "e"}) {
		t.Errorf("got %v (%v)", got, err)
	}
	for _, text := range []string{"0/3", "4/3", "2", "a/b"} {
		if _, err := ParseShard(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestAFolderIsReplacedOnlyIfItIsASuite(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "configs")
	save := func(rows []model.Row) error {
		return Save(t.Context(), folder, Kconfig, Suite{Model: shop(), Rows: rows})
	}
	if err := cmp.Or(save(shopRows), save(shopRows[:1])); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if content, _ := os.ReadFile(files[0]); len(files) != 1 || string(content) != "pay=\"card\"\nqty=1\nmember=y\n" {
		t.Errorf("got %v, the first holding %q", files, content)
	}
	if err := os.WriteFile(filepath.Join(folder, "model.xml"), nil, 0o666); err != nil || save(shopRows) == nil {
		t.Errorf("a folder with other files was replaced (%v)", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range asSaved {
		f.Add([]byte(content))
	}
	for content := range faulty {
		f.Add([]byte(content))
	}
	for _, name := range Formats() {
		var b bytes.Buffer
		if Write(&b, Format(name), Suite{Model: shop(), Rows: shopRows}) == nil {
			f.Add(b.Bytes())
		}
	}
	f.Add([]byte("Configuration;a;b\n0;+;-\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := NewReader("tests", bytes.NewReader(data), ReadOptions{}); err == nil {
			for cells, err := r.Next(); err == nil; cells, err = r.Next() {
				if len(cells) != len(r.Header) {
					t.Fatalf("%q under %q", cells, r.Header)
				}
			}
			r.Close()
		}
		got, err := Read(t.Context(), "tests", bytes.NewReader(data), shop(), BindOptions{})
		if err != nil {
			return
		}
		var b bytes.Buffer
		if err := Write(&b, CSV, Suite{Model: got.Model, Rows: got.Rows}); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(t.Context(), "again", &b, shop(), BindOptions{}); err != nil || !slices.EqualFunc(again.Rows, got.Rows, slices.Equal) {
			t.Fatalf("%v came back as %+v (%v)", got.Rows, again, err)
		}
	})
}

func TestSampleMayNumberItsRowsInAnyColumn(t *testing.T) {
	m := &model.Model{Params: []model.Param{flag("a"), flag("b")}}
	for _, content := range []string{"Configuration;a;b\n0;+;0\n", "a;Configuration;b\n+;0;0\n", "b;a;configuration\n0;+;0\n"} {
		got, err := Read(t.Context(), "tests", strings.NewReader(content), m, BindOptions{})
		if err != nil || !slices.Equal(got.Rows[0], model.Row{model.True, model.Free}) || got.Extra != nil {
			t.Errorf("%q: got %+v (%v)", content, got, err)
		}
	}
}
