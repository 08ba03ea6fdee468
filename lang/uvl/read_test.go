package uvl

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

var library = fstest.MapFS{
	"parts/Lamp.uvl": {Data: []byte("imports\n Bulb as b\nfeatures\n Lamp {w 1}\n  optional\n   b.Bulb\nconstraints\n sum(w) <= 3")},
	"parts/Bulb.uvl": {Data: []byte("features\n Bulb {w 2}")},
	"loop.uvl":       {Data: []byte("imports\n m\nfeatures\n L")},
	"m.uvl":          {Data: []byte("imports\n loop\nfeatures\n M")},
	"broken.uvl":     {Data: []byte("features\n B\nconstraints\n Missing")},
}

var read = modeltest.Reader(func(src *text.Source) (*model.Model, error) {
	src.Open = func(path string) ([]byte, error) { return fs.ReadFile(library, path) }
	return Read(src)
})

// optional writes a model whose root R has the optional features given, one a line.
func optional(features string, constraints ...string) string {
	return "features\n R\n  optional\n   " + strings.ReplaceAll(features, "\n", "\n   ") + "\nconstraints\n " + strings.Join(constraints, "\n ")
}

func checkProducts(t *testing.T, cases map[string]string) {
	t.Helper()
	for content, want := range cases {
		if !Detect(content) {
			t.Errorf("not recognised:\n%s", content)
		}
		if got := modeltest.Products(read.Must(t, content)); got != want {
			t.Errorf("%s\n got %s\nwant %s", content, got, want)
		}
	}
}

func TestTreeAndSyntax(t *testing.T) {
	checkProducts(t, map[string]string{
		"features\n R\n  alternative\n   A\n   B\n  or\n   C\n  mandatory\n   D":                 "R A C D | R B C D",
		"features\n R\n  [2..*]\n   A\n   B\n   C":                                               "R A B | R A B C | R A C | R B C",
		"features\n R\n  [0..1]\n   A\n   B\n  [1]\n   C":                                        "R A C | R B C | R C",
		"features\n R\n  [3]\n   A\n   B":                                                        "",
		"/* a\n */ namespace N\ninclude\n Type.* // all\nfeatures // b\n\t\"R (1)\" /* c\n */\n": "R (1)",
		"  Features\n    String\n      Mandatory\n        Größe#1 {\n a [1, {b 'x // y'}],\nc }": "String Größe#1",
		optional("A\nB\nC", "!A & B | C => A <=> C"):                                             "R A B C | R A C | R B",
		optional("A\nB\nC", "A => B => C", "(!C // no\n & true)"):                                "R A",
		optional("A {constraint A => B}\nB {constraints [B, !A | B]}"):                           "R A B | R B",
		optional("A {safe}\nB {safe false}", "A.safe | B.safe"):                                  "R A | R A B",
	})
}

func TestMarksAndPlaces(t *testing.T) {
	m := read.Must(t, "namespace Shop\n"+optional("A {abstract}\nB {abstract false, constraint A  | B , x 1}\nC {abstract true}", "(A\n => C) // why"))
	got := m.Name
	for _, p := range m.Params {
		got += fmt.Sprintf(" %s:%d:%t", p.Name, p.Pos.Line, p.Abstract)
	}
	for _, c := range m.Constraints[4:] {
		got += fmt.Sprintf(" %v[%s]", c.Pos, c.Text)
	}
	if want := "Shop R:3:false A:5:true B:6:false C:7:true m:6:34[A  | B] m:9:2[(A => C)]"; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestImports(t *testing.T) {
	checkProducts(t, map[string]string{
		"imports\n parts.Lamp as front\n parts.Lamp\n" + optional("front.Lamp\nparts.Lamp.Lamp", "front.b.Bulb", "sum(w) == 4"): "R front.Lamp front.b.Bulb parts.Lamp.Lamp",
		"imports\n parts.Bulb as b\nfeatures\n b.Bulb {w 5}\n  optional\n   X\nconstraints\n X <=> b.Bulb.w == 5":               "b.Bulb X",
	})
	if m := read.Must(t, "imports\n parts.Bulb\nfeatures\n R"); len(m.Warnings) != 1 {
		t.Errorf("an unused import must be reported; got %v", m.Warnings)
	}
}

func TestFeatureCardinalities(t *testing.T) {
	checkProducts(t, map[string]string{
		optional("A cardinality [2..3]"):                                                          "R | R A A[2] | R A A[2] A[3]",
		optional("A cardinality [0]"):                                                             "R",
		"features\n R cardinality [1..*]":                                                         "R | R R[2] | R R[2] R[3]",
		"features\n R\n  alternative\n   A cardinality [2]\n   B":                                 "R A A[2] | R B",
		optional("A cardinality [1..3] {w 2}", "sum(w) == 4"):                                     "R A A[2]",
		optional("A cardinality [1..2]\n optional\n  B\nD", "D => B", "D"):                        "R A B A[2] A[2].B D | R A B D",
		optional("A cardinality [2]\n mandatory\n  B cardinality [1..2] {w 1}", "sum(A, w) == 2"): "R A B B[2] A[2] A[2].B A[2].B[2]",
	})
}

func TestTypedFeatures(t *testing.T) {
	checkProducts(t, map[string]string{
		optional("Integer N {values [8, -1]}"):                         "R | R N N.value=-1 | R N N.value=8",
		optional("Integer N", "N > 0 & N <= 9"):                        "R | R N N.value=1 | R N N.value=8 | R N N.value=9",
		optional("Integer N {values [1, 5]}\nA", "A => N > 1", "A"):    "R N N.value=5 A",
		optional("Real X", "X", "X * 3 == 1 | X == 0.25"):              "R X X.value=0.25 | R X X.value=1/3",
		optional("Real X", "X", "X > 0.1 & X < 0.11"):                  "R X X.value=0.101 | R X X.value=0.109",
		optional("Real X\nInteger N", "X + N == 10.5", "X - N == 2.5"): "R X X.value=6.5 N N.value=4",
		optional("Integer N\nA {w 3}\nB {w 4}", "N == sum(w)", "A"):    "R N N.value=3 A | R N N.value=7 A B",
		optional("String S {values ['', 'ab']}", "S", "len(S) < 2"):    "R S S.value=''",
		optional("String S\nA {city 'Oslo'}", "S == A.city"):           "R S S.value=Oslo A",
	})
}

func TestChainsOfTypedFeaturesStaySatisfiable(t *testing.T) {
	m := read.Must(t, "features\n R\n  mandatory\n   Integer A\n   Integer B\n   Integer C\n   Integer D\nconstraints\n 10 < D & D < B & B < A & A < C & C < 15")
	if got := modeltest.Products(m); got != "R A A.value=13 B B.value=12 C C.value=14 D D.value=11" {
		t.Errorf("got %q", got)
	}
}

func TestFaults(t *testing.T) {
	read.Refuses(t, map[string]string{
		"namespace N":                                   "m:1:1: the model has no features",
		"features\nR":                                   `m:2:1: did not expect "R" here`,
		"features\n R\n S":                              `m:3:2: the model already has the root "R"`,
		"features\n R\n  A":                             "m:3:3: did not expect \"A\" here\n  the lines directly under a feature are groups",
		"features\n R\n  or\n  optional\n   A":          "m:3:3: this group has no features",
		"features\n R\n  or\n\tA":                       "m:4:2: this line's indentation matches none",
		"features\n R\n  [3..2]\n   A":                  "m:3:3: this cardinality asks for at least 3 but at most 2",
		"features\n R {a 1\n":                           "m:2:4: this { is never closed",
		"features\n R /* a":                             "m:2:4: this comment is never closed",
		"include\n Bolean":                              "m:2:2: unknown language level \"Bolean\"\n  did you mean \"Boolean\"?",
		optional("Front brake"):                         `m:4:4: "Front" is not Boolean, Integer, Real or String`,
		optional("2XL"):                                 "m:4:4: a name must start with a letter",
		optional("A\nA"):                                `m:5:4: the feature "A" is already declared on line 4`,
		optional("A {w 1, w 2}"):                        `m:4:12: the attribute "w" is given twice`,
		optional("Rack", "Rock"):                        "m:6:2: no feature is named \"Rock\"\n  did you mean \"Rack\"?",
		optional("A", "A && R"):                         `m:6:5: expected a name or a value, found "&"`,
		optional("A", "A R"):                            `m:6:4: did not expect "R" here`,
		optional("A {cost 1}", "sum(cots) > 1"):         "m:6:6: no feature has the attribute \"cots\"\n  did you mean \"cost\"?",
		optional("A {cost 1}", "A.x > 1"):               `m:6:2: no feature has the attribute "x"`,
		optional("A {c 'x'}", "sum(c) > 1"):             `m:6:6: cannot add up "c"`,
		optional("A {c 'x'}", "A.c == 1"):               "m:6:6: cannot compare text with a number",
		optional("Integer N {values [1.5]}"):            `m:4:4: "1.5" is not a value for the integer feature "N"`,
		optional("String S {values ['a']}", "S == 'b'"): `m:6:2: 'b' is not among the values listed for "S"`,
		"imports\n gone\nfeatures\n R":                  "m:2:2: cannot import gone.uvl",
		"imports\n \"/etc/x\"\nfeatures\n R":            "m:2:2: an import names a file at or below",
		"imports\n loop\nfeatures\n R":                  "m.uvl:2:2: the imports form a cycle: loop.uvl imports m.uvl imports loop.uvl",
		"imports\n broken as b\nfeatures\n b.B":         "broken.uvl:4:2: no feature is named \"b.Missing\"\n     Missing",
		"imports\n parts.Lamp as l\nfeatures\n l.Bulb":  "m:4:2: only the root of an import can stand in the tree",
	})
}

func TestLimits(t *testing.T) {
	var imports strings.Builder
	for i := range model.MaxImports + 1 {
		fmt.Fprintf(&imports, " parts.Bulb as b%d\n", i)
	}
	read.Refuses(t, map[string]string{
		"imports\n" + imports.String() + "features\n R":                                      "m:1002:2: the model makes more than 1000 imports",
		optional("A cardinality [1..2000000000]"):                                            "m:4:4: the model has more than",
		optional("A " + strings.Repeat("{a ", 200)):                                          "m:4:306: attributes nest more than",
		optional("A", "A"+strings.Repeat("*A", 99)+" > 0"):                                   "m:6:2: this comparison multiplies or divides more than",
		optional("String S", "len(S) > 99999"):                                               "m:4:4: the constraints on \"S\" call for text of more than",
		optional("A\nB", strings.Repeat("floor(", 20)+"A"+strings.Repeat("/-B)", 20)+" > 0"): "m:7:2: imports, cardinalities and arithmetic expand",
	})
}

func FuzzRead(f *testing.F) {
	f.Setenv("PATH", "") // Z3 may rightly take longer than the fuzzer waits
	read.Fuzz(f,
		"namespace N\ninclude\n Type\nimports\n parts.Lamp as l\n"+optional("l.Lamp\nA cardinality [1..2] {w 1.5, constraint A}\n [1..*]\n  B", "avg(w) / A.w > ceil(B) | !l.b.Bulb"),
		optional("Integer N\nReal X {values [1, 2.5]}\nString S\nString T {a {b 'c'}}", "N * X <= len(S) - 2 => S != T & T == T.a.b", "floor(N / 3) == sum(X, N)"),
	)
}
