package modeltest

import (
	"os/exec"
	"testing"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// NeedZ3 skips a test where z3 is not installed.
func NeedZ3(t *testing.T) {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
}

// Lapsing returns a random model in which some numbers repeat or do not apply.
func Lapsing(seed int) *model.Model {
	m, r := Random(seed), rng.Rand(seed)
	for _, p := range m.Params {
		switch choice := r.Intn(8); {
		case p.Kind == model.Int && choice == 0:
			p.Values[0].Role = model.NotApplicable
		case p.Kind == model.Int && choice == 1:
			p.Values[0].Int = p.Values[len(p.Values)-1].Int
		}
	}
	return m
}
