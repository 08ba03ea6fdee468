package covary_test

import (
	"fmt"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
)

func TestGoalsSelectParameters(t *testing.T) {
	m := &covary.Model{
		Params:    []covary.Param{{Name: "root"}, {Name: "idea", Abstract: true}, {Name: "leaf"}, {Name: "result", Output: true}},
		Groups:    []model.Group{{Parent: 0, Children: []int{1, 2}}},
		Relations: []model.Relation{{Params: []int{3, 2, 0}, Strength: 3}},
	}
	for _, c := range []struct {
		strength int
		cover    covary.Cover
		want     string
	}{
		{0, "", "[{[0 2] 2} {[0 2] 2}]"},
		{1, covary.CoverLeaves, "[{[1 2] 1} {[0 2] 2}]"},
		{3, covary.CoverAll, "[{[0 1 2] 3} {[0 2] 2}]"},
		{0, "leaf, leaf", "[{[2] 1} {[0 2] 2}]"},
		{covary.RelationsOnly, "", "[{[0 2] 2}]"},
		{2, "leaf", "[]"},
		{2, "leaf,stem", "[]"},
	} {
		goals, err := covary.Goals(m, c.strength, c.cover)
		if got := fmt.Sprint(goals); got != c.want || (err != nil) != (c.want == "[]") {
			t.Errorf("strength %d over %q: got %s (%v), want %s", c.strength, c.cover, got, err, c.want)
		}
	}
}
