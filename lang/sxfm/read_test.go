package sxfm

import (
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
)

var read = modeltest.Reader(Read)

const bike = `<!-- made by hand -->
<feature_model name="Town bike">
<meta><data name="creator">R & D</data></meta>
<feature_tree>
:r Bike (b)
	:m Frame(f)
		:g (g1) [1,1]
			: Steel
			<!-- light -->
			: Carbon fibre (c)
	:o Rack &amp; bag (r)
		:g [2,*]
			: Steel (s)
			: Net
</feature_tree>
<constraints>
C1: ~r or ~c
</constraints>
</feature_model>`

func TestMeaning(t *testing.T) {
	if !Detect(bike) {
		t.Error("not recognised")
	}
	m := read.Must(t, bike)
	want := "Bike Frame Carbon fibre | Bike Frame Steel | Bike Frame Steel Rack & bag Steel (s) Net"
	if got := modeltest.Products(m); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	last := m.Constraints[len(m.Constraints)-1]
	if m.Name != "Town bike" || m.Params[3].Pos.Line != 10 || last.Pos.Line != 17 || last.Label != "C1" || last.Text != "~r or ~c" {
		t.Errorf("name %q, feature at %v, clause %+v", m.Name, m.Params[3].Pos, last)
	}
}

func TestFaults(t *testing.T) {
	with := func(old, new string) string { return strings.Replace(bike, old, new, 1) }
	read.Refuses(t, map[string]string{
		with("~c", "~net"):               "m:17: no feature has the id or name \"net\"\n  did you mean \"Net\"?",
		with("~c", "Steel"):              `m:17: "Steel" may mean the feature on line 8 or the one on line 13`,
		with("~c", ""):                   "m:17: expected a clause",
		with(":r Bike", ":m Bike"):       "m:5: expected the root feature",
		with("\t:o", ":o"):               "m:11: this line must be indented under the root",
		with("\t:o", "    :o"):           "m:11: this line's indentation matches none",
		with(": Net", ":o Net"):          "m:14: expected a member of the group",
		with(":m", ":x"):                 `m:6: expected ":m", ":o" or ":g"`,
		with("[1,1]", "[2,1]"):           "m:7: this cardinality asks for at least 2 but at most 1",
		with("[1,1]", ""):                "m:7: expected the group's bounds",
		with("\t:o", "\t:g [1,1]\n\t:o"): "m:11: this group has no members",
		with("</constraints>", ""):       "m:19:1: expected </constraints>",
	})
}

func FuzzRead(f *testing.F) { read.Fuzz(f, bike) }
