package faults

import (
	"strings"
	"testing"

	"github.com/covary/covary/locate"
)

func TestCompare(t *testing.T) {
	var table strings.Builder
	o := Options{Strength: 2, Trials: 2, Budget: 100, Methods: []locate.Method{locate.MaLT, locate.Tree}}
	if err := Compare(t.Context(), &table, []string{"../../examples/backup/model.txt"}, o); err != nil {
		t.Fatal(err)
	}
	if got := table.String(); strings.Count(got, "| tree | 0.0 |") != 4 || !strings.Contains(got, "| one, of up to t values | malt |") {
		t.Errorf("the table is:\n%s", got)
	}
}
