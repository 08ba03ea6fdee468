package featureide

import (
	"fmt"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
)

var read = modeltest.Reader(Read)

const bike = `<?xml version="1.0"?>
<extendedFeatureModel>
<properties><graphics key="a" value="b"/></properties>
<struct>
<and name="Bike" abstract="true">
<description>any <b>text</b></description>
<alt name="Frame" mandatory="true">
<feature name="Steel" mandatory="true"/>
<feature name='Carbon &amp; Co'><attribute name="grams"/></feature>
</alt>
<feature name="Rack"/>
</and>
</struct>
<constraints>
<rule><description>too heavy</description><imp><var>Rack</var><not><var> Carbon &#38; <![CDATA[Co]]></var></not></imp></rule>
</constraints>
<featureOrder><feature name="Rack"/></featureOrder>
</extendedFeatureModel>`

func TestTree(t *testing.T) {
	if !Detect(bike) || Detect("<feature_model>") {
		t.Error("the root element must decide the format")
	}
	m := read.Must(t, bike)
	if got, want := modeltest.Products(m), "Bike Frame Carbon & Co | Bike Frame Steel | Bike Frame Steel Rack"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !m.Params[0].Abstract || m.Params[1].Abstract {
		t.Error("only the root is abstract")
	}
	var got strings.Builder
	for _, c := range m.Constraints {
		fmt.Fprintf(&got, "%d %d %s\n", c.Pos.Line, c.Origin, m.Quote(c))
	}
	const want = `5 1 Bike
7 2 Frame => Bike
7 3 Bike => Frame
8 2 Steel => Frame
9 2 Carbon & Co => Frame
7 4 Frame => Steel || Carbon & Co
7 4 count(Steel, Carbon & Co) <= 1
11 2 Rack => Bike
15 0 Rack => !Carbon & Co
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func withRule(rule string) string {
	return `<featureModel><struct><or name="r"><feature name="a"/><feature name="b"/><feature name="c"/></or></struct>` +
		"<constraints>\n<rule>" + rule + "</rule></constraints></featureModel>"
}

func TestRules(t *testing.T) {
	const a, b, c = "<var>a</var>", "<var>b</var>", "<var>c</var>"
	for rule, want := range map[string]string{
		"<atmost1>" + a + b + c + "</atmost1>":                        "r a | r b | r c",
		"<eq>" + a + b + "</eq>":                                      "r a b | r a b c | r c",
		"<conj><conj>" + a + b + "</conj><not>" + c + "</not></conj>": "r a b",
		"<conj><disj>" + a + b + "</disj>" + c + "</conj>":            "r a b c | r a c | r b c",
		"<not><not><not><disj>" + a + b + "</disj></not></not></not>": "r c",
		"<conj><not><not>" + a + "</not></not>" + b + "</conj>":       "r a b | r a b c",
	} {
		if got := modeltest.Products(read.Must(t, withRule(rule))); got != want {
			t.Errorf("%s gives %s, want %s", rule, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	read.Refuses(t, map[string]string{
		withRule("<var>A</var>"):                      "m:2:7: no feature is named \"A\"\n  did you mean \"a\"?",
		withRule("<imp><var>a</var></imp>"):           "m:2:7: <imp> holds 1 formulas, and must hold 2",
		withRule("<var>a</var><var>b</var>"):          "m:2:1: <rule> holds 2 formulas",
		withRule("<disj/>"):                           "m:2:7: <disj> is empty",
		withRule("<xor><var>a</var></xor>"):           "m:2:7: expected <var>",
		withRule("<disj>a<var>b</var></disj>"):        "m:2:13: expected an XML element, found text",
		withRule("<not><var>a</not></var>"):           "m:2:18: expected </var> to close line 2, found </not>",
		withRule(strings.Repeat("<not>", 20_000)):     "m:2:49992: elements nest more than",
		strings.Replace(bike, `"Rack"`, `"Steel"`, 1): `m:11:1: the feature "Steel" is already declared on line 8`,
		strings.Replace(bike, `"true"`, `"yes"`, 1):   "m:5:28: expected abstract to be true or false",
		strings.Replace(bike, ` name="Rack"`, "", 1):  "m:11:1: this feature has no name",
		bike + "\n<featureModel/>":                    "m:19:1: <featureModel> comes after the end",
	})
}

func TestEveryTruncationIsRefused(t *testing.T) {
	faults := map[string]string{}
	for end := range len(bike) {
		faults[bike[:end]] = "m:"
	}
	read.Refuses(t, faults)
}

func FuzzRead(f *testing.F) {
	read.Fuzz(f, bike, withRule("<eq><atmost1><var>a</var></atmost1><conj><var>b</var><!-- --></conj></eq>"))
}
