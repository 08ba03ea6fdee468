package lang_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/covary/covary/lang"
	"github.com/covary/covary/lang/pict"
	"github.com/covary/covary/model"
)

// meaning is a constraint as written, and as Model.Format prints what was read.
type meaning struct{ written, want string }

func checkMeanings(t *testing.T, frame string, cases []meaning) {
	t.Helper()
	for _, c := range cases {
		m := mustRead(t, fmt.Sprintf(frame, c.written))
		if got := m.Format(m.Constraints[0].Expr); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.written, got, c.want)
		}
	}
}

const actsFrame = `[Parameter]
a (boolean) : true, false
b (bool) : FALSE, TRUE
x (int) : -7, 1, 2
y (int) : 0, 2
os (enum) : Linux, mac, a:b, 10
host (enum) : MAC, win
screen size: 1.5, 10.1
not: true, false
[Constraint]
%s
`

func TestACTSConstraints(t *testing.T) {
	checkMeanings(t, actsFrame, []meaning{
		{`a => b => a`, `(a => b) => a`},
		{`a || b && a <=> b`, `a || b && a <=> b`},
		{`(a || (b || a)) || b`, `a || b || a || b`},
		{`b = true`, `b`},
		{`a == False`, `!a`},
		{`a != b`, `!(a <=> b)`},
		{`(a && b) = a`, `a && b <=> a`},
		{`x-1 - -1 < -x*y/2%3`, `x - 1 - -1 < -x * y / 2 % 3`},
		{`x = 99`, `x = 99`},
		{`((os)!=("LINUX"))`, `os != "Linux"`},
		{`"mac" = os`, `os = "mac"`},
		{`os = mac AND NOT x = 1;`, `os = "mac" && x != 1`},
		{`os = host`, `os = "mac" && host = "MAC"`},
		{`os < "a:b"`, `os = "Linux" || os = "10"`},
		{`Bob's rule: os = 'a:b'`, `os = "a:b"`},
		{`os = "a:b"`, `os = "a:b"`},
		{`os in {mac, "linux"} & x not in {1, 2}`, `(os = "mac" || os = "Linux") && !(x = 1 || x = 2)`},
		{`count(a, x > y) <= 1`, `count(a, x > y) <= 1`},
		{`screen size > 2`, `screen size = "10.1"`},
		{"`screen size` = 1.5", `screen size = "1.5"`},
		{`not && not not`, `not && !not`},
	})
}

func TestPICTConstraints(t *testing.T) {
	const frame = "OS: Win 7, WinXP | XP, ~none\nv: 3.1, 3.10, 10\nn: 1, 2, ~-1\nm: <n>, 9\nIf set: on, off\n%s"
	checkMeanings(t, frame, []meaning{
		{`IF [os] = "WINXP" THEN [n] <> 1 ELSE [n] = -1;`, `(OS = "WinXP" => n != 1) && (OS = "WinXP" || n = -1)`},
		{"if\n# note\n[n] < [m]\nthen [If set] = \"on\";", `n < m => If set = "on"`},
		{`NOT [n] = 1 AND [n] = 2 OR [m] = 9;`, `n != 1 && n = 2 || m = 9`},
		{`[OS] LIKE "w?n*";`, `OS = "Win 7" || OS = "WinXP"`},
		{`[OS] NOT LIKE "*7";`, `OS != "Win 7"`},
		{`[OS] NOT IN {"none"};`, `OS != "none"`},
		{`[OS] >= "win 8";`, `OS = "WinXP"`},
		{`[OS] = "XP";`, `false`},
		{`[v] = 3.10;`, `v = "3.10"`},
		{`[v] = 1e1;`, `v = "10"`},
		{`[v] > 4;`, `v = "10"`},
		{`[n] < 1.5;`, `n = 1 || n = -1`},
		{`IsNegative(OS) OR IsPositive();`, `OS = "none" || !(OS = "none" || n = -1 || m = -1)`},
	})
}

func TestCTWedgeConstraints(t *testing.T) {
	const frame = "/* a: # */ Model K // c\nParameters:\nlit : Boolean\nsize : {S s 2XL, \"a#b\" lit};\nn : [-5 .. 10] step 5\nstep : {FALSE, TRUE}\nConstraints:\n# %s #"
	checkMeanings(t, frame, []meaning{
		{`size = s -> not lit AND n < 10`, `size = "s" => !lit && n < 10`},
		{`size == 2XL <-> step = TRUE`, `size = "2XL" <=> step`},
		{`size != "a#b" | size = lit`, `size != "a#b" || size = "lit"`},
		{`lit = n > 0`, `lit <=> n > 0`},
		{"n = -5 // low\n or lit", `n = -5 || lit`},
	})
}

func TestValuesThatOnlyLookAlikeMatch(t *testing.T) {
	const values = "gift\u00a0voucher, caf\u00e9, a b, a  b"
	cases := []meaning{
		{`"gift voucher"`, "p = \"gift\u00a0voucher\""},
		{"\"CAFE\u0301\"", "p = \"caf\u00e9\""},
		{`"a  b"`, `p = "a  b"`},
	}
	checkMeanings(t, "p (enum): "+values+"\n[Constraint]\np = %s", cases)
	checkMeanings(t, "p: "+values+"\n[p] = %s;", cases)
}

func TestLongestDeclaredNameWins(t *testing.T) {
	checkMeanings(t, "[Parameter]\nslot 1 (bool)\nslot 12 (bool)\nslot 1 - 2 (bool)\nslot (bool)\n[Constraint]\n%s", []meaning{
		{`slot 12 || slot 1 - 2 => slot 1 && slot`, `slot 12 || slot 1 - 2 => slot 1 && slot`},
	})
}

func TestWordThatIsBothValueAndParameter(t *testing.T) {
	checkMeanings(t, "Model M Parameters: a : {x, b} b : {x, y} Constraints: # %s #", []meaning{{`a = b`, `a = "b"`}})
	checkMeanings(t, "a (enum): x, b\nb: x, y\n[Constraint]\n%s", []meaning{{`a = b`, `a = "x" && b = "x"`}})
}

func TestDeclarations(t *testing.T) {
	values := func(source string) string {
		var list []string
		for _, p := range mustRead(t, source).Params {
			s := fmt.Sprintf("%s/%d", p.Name, p.Kind)
			for _, v := range p.Values {
				s += " " + map[bool]string{true: "~"}[v.Role == model.Invalid] + map[bool]string{true: "^"}[v.Base] + strings.Join(append([]string{v.Text}, v.Aliases...), "|")
				if v.Weight != 0 {
					s += fmt.Sprint("*", v.Weight)
				}
			}
			list = append(list, s)
		}
		return strings.Join(list, "; ")
	}
	for source, want := range map[string]string{
		"Size (GB) (int): [1], 3..5, ; -1":                             "Size (GB)/2 ^1 3 4 5 ~-1",
		"[parameters] \n# c\nzip: 01, 02\nn: [1..2]\nb: False, [true]": "zip/0 01 02; n/2 1 2; b/1 false ^true",
		"t (enum): \"a, b\", 5\" disk\nok (boolean)":                   "t/0 a, b 5\" disk; ok/1 false true",
		"[Parameter]\n`a:b` : x, y\n`#c`: z":                           "a:b/0 x y; #c/0 z",
		"A: x | y | z, y, w | z":                                       "A/0 x|z y w",
		"[Weight]\na = y : 3\n[Parameter]\na: x, y":                    "a/0 x y*3",
		"[Group]\nNum of Params: 2\nDomain Size: 2":                    "P0/0 v0 v1; P1/0 v0 v1",
		"A: x | y (3), ~z\nB, <a>, g(x), h (0)":                        "A/0 x|y*3 ~z; B/0 x|y*3 ~z g(x) h (0)",
		"F: f(1), f(2), g(2), k, k":                                    "F/0 f(1) f(2) g*2 k*2",
		"Iface: x[0], <none>\nB: true, false":                          "Iface/0 x[0] <none>; B/1 false true",
		"Model M Parameters: n : [0..4] step 2 e : {1, -1}":            "n/2 0 2 4; e/2 1 -1",
	} {
		if got := values(source); got != want {
			t.Errorf("%q\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestSections(t *testing.T) {
	m := mustRead(t, richACTS+"[Environment]\nlab: member\n[Output Parameters]\nresult: ok, bad\n[Misc]\nanything\n[System]\nName: shop")
	if r := m.Relations[0]; m.Name != "shop" || r.Name != "R1" || r.Strength != 3 || !slices.Equal(r.Params, []int{0, 1, 2}) {
		t.Errorf("name %q, relation %+v", m.Name, r)
	}
	if want := []model.Row{{model.Free, model.Free, model.True, model.Free}}; !reflect.DeepEqual(m.Tests, want) {
		t.Errorf("tests %v", m.Tests)
	}
	if c := m.Constraints[1]; m.Constraints[0].Environment || !c.Environment || c.Label != "lab" || c.Text != "member" || c.Pos.Line != 13 || !m.Params[3].Output {
		t.Errorf("constraint %+v, output %v", c, m.Params[3].Output)
	}
	if m = mustRead(t, "a (int): 1, 2\nb (int): 3, 4\n[Test Set]\n2,3"); !reflect.DeepEqual(m.Tests, []model.Row{{1, 0}}) {
		t.Errorf("tests without names: %v", m.Tests)
	}
	m = mustRead(t, richPICT)
	if s := m.SubModels[0]; s.Strength != 2 || !slices.Equal(s.Params, []int{1, 2}) || m.Relations != nil || !m.Params[3].Output {
		t.Errorf("sub-model %+v", s)
	}
}

const xmlFrame = `<System name="s"><Parameters>
<Parameter name="e" type="1"><values><value>a&amp;b</value><value>c</value></values><basechoices><basechoice/></basechoices></Parameter>
<Parameter name="n" type="0"><values><value>1</value><value>2</value></values></Parameter>
</Parameters>
%s
</System>`

func TestXMLColumnsMatchByName(t *testing.T) {
	m := mustRead(t, fmt.Sprintf(xmlFrame, `<Testset><Testcase><Value>1</Value><Value>2</Value><Value>a&amp;b</Value></Testcase></Testset>
<Header><Value/><Value>N</Value><Value>E</Value></Header>`))
	if !reflect.DeepEqual(m.Tests, []model.Row{{0, 1}}) {
		t.Errorf("tests %v", m.Tests)
	}
}

func TestFaults(t *testing.T) {
	acts := func(constraint string) string { return fmt.Sprintf(actsFrame, constraint) }
	for _, c := range []struct{ source, place, words string }{
		{acts(`a => hots = "win"`), "11:6", `did you mean "host"?`},
		{acts(`OS = "mac"`), "11:1", `did you mean "os"?`},
		{acts(`os = "win"`), "11:6", `its values are Linux, mac`},
		{acts(`x = 1 || 2`), "11:10", `write x in {1, 2}`},
		{acts(`(a) ) || b`), "11:5", `did not expect ")"`},
		{acts(`a b`), "11:3", `did not expect "b"`},
		{acts(`a &&`), "11:5", `found the end`},
		{acts(`(a || b`), "11:8", `an operator or ")"`},
		{acts(`!x = 1`), "11:1", `!(x = ...)`},
		{acts(`0 < x < 2`), "11:3", `do not chain`},
		{acts(`x + 1`), "11:3", `expected a condition`},
		{acts(`os = x`), "11:1", `different types`},
		{acts(`os = "mac`), "11:6", `not closed`},
		{acts(`a -- why`), "11:1", `a line of its own`},
		{acts(`x * 9223372036854775807 > 1`), "11:1", `overflow`},
		{"[Parameter]\né (int): 1, é", "2:13", `not a whole number`},
		{"[Parameter]\na (enum) x, y", "2:1", `no colon`},
		{"[Parameter]\na (enmu): x", "2:4", `did you mean "enum"?`},
		{"[Parameter]\na: x, X", "2:1", `twice`},
		{"[Parameter]\na: x\na: y", "3:1", `already declared on line 2`},
		{"[Parameter]\na: ; x", "2:1", `at least one valid value`},
		{"[Parameter]\na (bool): true", "2:1", `true and false`},
		{"[Parameter]\nkg (int): (*,0],[1,20]", "2:1", `CCM's classes`},
		{"[Parameter]\nc (enum): {red, pink},{blue}", "2:1", `CCM's classes`},
		{"[Parameter]\na: x\n[Constrant]", "3:1", `did you mean "[Constraint]"?`},
		{"[System]\na (int): 1", "2:1", `put a line [Parameter]`},
		{"[Parameter]\na: x\n[Relation]\nR: (a, 2)", "4:8", `strength must be`},
		{"[Parameter]\na: x\n[Test Set]\na\nx, x", "5:1", `2 values for 1 columns`},
		{"[Parameter]\na: caf\xe9", "2:7", `not UTF-8`},
		{"Size: 1, 2\nIF [Szie] = 1 THEN [Size] = 2;", "2:4", `did you mean "Size"?`},
		{"x: 90, 180\n[x] = 90 OR 180;", "2:13", `write [x] in {90, 180}`},
		{"x: 1, 2\nIF [x] = 1 [x] = 2;", "2:12", `did not expect [x]`},
		{"x: 1, 2\n[x] = 1;\ny: 1, 2", "3:2", `constraints come last`},
		{"x: 1, NA\n[x] < 5;", "2:7", `numbers and text`},
		{"x: 1, 2\n{ x, y }", "2:6", `unknown parameter "y"`},
		{"x: 1, 2\nstray", "2:1", `expected a parameter`},
		{"Model M Parameters:\na : Bool", "2:5", `did not expect "Bool"`},
		{"Model M Parameters:\na : Boolean\nConstraints:\n# a # a #", "4:7", `expected # to open`},
		{"Model M Parameters:\na : Boolean\nConstraints:\n# a", "4:4", `expected # to close`},
		{fmt.Sprintf(xmlFrame, `<Constraints><Constraint text="e = &quot;c&quot; =&gt; m = 1"/></Constraints>`), "5:56", `unknown parameter "m"`},
		{fmt.Sprintf(xmlFrame, `<Constraint text="n = 1"/>`), "5:1", `does not belong in <System>`},
		{"Model M Parameters:\na : Boolean /* x /* y", "2:13", `never closed`},
		{"2 3\n2 2", "2:4", `values of p2, but the file ends`},
	} {
		_, err := lang.Read("m", []byte(c.source), lang.Options{})
		if _, ok := errors.AsType[*model.Diagnostic](err); !ok || !strings.HasPrefix(err.Error(), "m:"+c.place+":") || !strings.Contains(err.Error(), c.words) {
			t.Errorf("want %s and %q, got %v", c.place, c.words, err)
		}
	}
}

func TestWarnings(t *testing.T) {
	for source, want := range map[string]string{
		"os: mac, win\n[os] <> \"wni\";": `did you mean "win"?`,
		"v: 3.1, 3.10":                   "stay different values",
		"a: x\nb: x\n{a, b, A}":          "counts once",
		"f: f(2), g":                     "with a weight",
		"a: x | y, y":                    `"y" already stands for "y"`,
		"a: x, y,":                       "an empty value",
		"a @ 3: x\nb: x\nc: x":           "covered at order 3",
		"a (enum): x, y -- why":          "a line of its own",
		"[System]\nStrength: 3\n[Parameter]\na: x": "has no effect",
		"3 1 2": "-t 3",
	} {
		if got := fmt.Sprint(mustRead(t, source).Warnings); !strings.Contains(got, want) {
			t.Errorf("%q: want a warning with %q, got %s", source, want, got)
		}
	}
}

func TestLimits(t *testing.T) {
	deep := model.MaxDepth + 1
	var attributes strings.Builder
	for i := range model.MaxAttributes + 1 {
		fmt.Fprintf(&attributes, ` a%d="1"`, i)
	}
	for name, source := range map[string]string{
		"parentheses": fmt.Sprintf(actsFrame, strings.Repeat("(", 100_000)+"a"),
		"negations":   fmt.Sprintf(actsFrame, strings.Repeat("!", deep)+"a"),
		"chain":       fmt.Sprintf(actsFrame, strings.Repeat("x + ", deep)+"x = 1"),
		"sets":        fmt.Sprintf(actsFrame, strings.Repeat("count(", 40)+"a"+strings.Repeat(") in {0, 1}", 40)),
		"list":        "a (enum): " + strings.Repeat("v, ", model.MaxValues+1),
		"attributes":  "<System" + attributes.String() + "/>",
		"range":       "a (int): -9000000000000000000..9000000000000000000",
		"group":       "[Group]\nNum of Params: 99999999999\nDomain Size: 1",
		"test set":    "[Group]\nNum of Params: 20000\nDomain Size: 1\n[Test Set]\nP0\n" + strings.Repeat("v0\n", 20_000),
		"pict":        "a: 1\nIF " + strings.Repeat("NOT ", deep) + "[a] = 1 THEN [a] = 1;",
	} {
		_, err := lang.Read("m", []byte(source), lang.Options{})
		if _, ok := errors.AsType[*model.LimitError](err); !ok {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
	mustRead(t, fmt.Sprintf(actsFrame, strings.Repeat("a || ", 3*deep)+"b"))
}

func TestFilesAsSaved(t *testing.T) {
	for _, source := range []string{richACTS, richPICT, fmt.Sprintf(xmlFrame, ""), "Model M\nParameters:\na : {é, b}\nConstraints:\n# a = é #\n"} {
		want := mustRead(t, source)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
		for _, saved := range []string{utf16, "\ufeff" + source, strings.ReplaceAll(source, "\n", " \t\r\n\r\n")} {
			if got := mustRead(t, saved); declared(got, true) != declared(want, true) || !maps.Equal(described(got), described(want)) {
				t.Errorf("%q reads differently", saved)
			}
		}
	}
}

func TestPICTSwitches(t *testing.T) {
	opts := lang.Options{PICT: pict.Options{ValueSeparator: ';', AliasSeparator: '/', NegativePrefix: '!', CaseSensitive: true}}
	m, err := lang.Read("m", []byte("a: 1,5; x/y; X; !z\nA: p; q\n[a] = \"X\" OR [A] = \"p\";"), opts)
	if err != nil {
		t.Fatal(err)
	}
	v := m.Params[0].Values
	if got := m.Format(m.Constraints[0].Expr); got != `a = "X" || A = "p"` || v[0].Text != "1,5" || v[1].Aliases[0] != "y" || v[3].Role != model.Invalid {
		t.Errorf("got %s on %+v", got, v)
	}
}

func TestCASA(t *testing.T) {
	read := func(constraints string) (*model.Model, error) {
		return lang.Read("in/s.model", []byte("2\n2\n2 3\n"), lang.Options{Open: func(path string) ([]byte, error) {
			if path != "s.constraints" || constraints == "" {
				return nil, fs.ErrNotExist
			}
			return []byte(constraints), nil
		}})
	}
	if m, err := read("1\n2\n- 1 + 2\n"); err != nil || m.Format(m.Constraints[0].Expr) != "p0 != 1 || p1 = 0" {
		t.Errorf("got %v, %v", m, err)
	}
	if m, err := read(""); err != nil || !strings.Contains(fmt.Sprint(m.Warnings), "no s.constraints") {
		t.Errorf("got %v, %v", m, err)
	}
	for constraints, want := range map[string]string{"1\n1\n- 5": "s.constraints:3:3: there is no value 5", "1 1 - 0 1 - 2": "goes on past", "2 1 - 0": "the file ends"} {
		if _, err := read(constraints); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", constraints, err)
		}
	}
}

func TestNarrow(t *testing.T) {
	m := mustRead(t, "c 1 Wi-Fi\nc 2 Wi\nc 3 +5V\np cnf 3 1\n1 2 0\n")
	narrowed, err := lang.Narrow(m, "more", []byte("-- ours\nWi-Fi => `+5V`\n[Environment]\n!Wi"))
	if err != nil {
		t.Fatal(err)
	}
	if rows := described(narrowed); len(m.Constraints) != 1 || len(rows) != 1 || !rows["Wi-Fi=true, Wi=false, +5V=true"] {
		t.Errorf("got %v", rows)
	}
	if _, err := lang.Narrow(m, "more", []byte("\nWi && Fi")); !strings.HasPrefix(fmt.Sprint(err), "more:2:7: unknown parameter") {
		t.Errorf("got %v", err)
	}
}
