package acts

import (
	"fmt"
	"strings"
	"testing"
)

const outlined = `[Parameters]
-- a comment

pay (enum) : [card], "a;b" ; expired, "c;d"
` + "`#qty`" + ` : 1..3;
on (Bool)
broken (int) : "1 ; 2
[Function]
  [x]
[Relation]
R1 : (pay, on, 2)
[Constraint]
c: pay =>`

func TestOutline(t *testing.T) {
	var got []string
	for _, l := range Outline(outlined) {
		got = append(got, fmt.Sprintf("%d %s %s %s|%s|%s|%s|%s", l.Number, l.Section, l.Role, l.Name, l.Type, l.Values, l.Invalid, l.Strength))
	}
	const want = `1 Parameter header ||||
2 Parameter comment ||||
4 Parameter statement pay|enum|[card], "a;b"|expired, "c;d"|
5 Parameter statement #qty||1..3||
6 Parameter statement on|boolean|||
7 Parameter statement broken|int|"1 ; 2||
8 Function header ||||
9 Function statement ||||
10 Relation header ||||
11 Relation statement R1||pay, on||2
12 Constraint header ||||
13 Constraint statement ||||`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func FuzzOutline(f *testing.F) {
	f.Add(outlined)
	f.Fuzz(func(t *testing.T, content string) {
		lines := strings.Split(content, "\n")
		for _, l := range Outline(content) {
			if strings.TrimSpace(lines[l.Number-1]) != l.Text {
				t.Errorf("line %d is not %q", l.Number, l.Text)
			}
		}
	})
}
