package lint

import (
	"slices"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// redundancy goes from the last constraint to the first, and drops each that
// follows from those still there. So all that it reports can be deleted together,
// and of two equal constraints it reports the later.
func (l *linter) redundancy() (dropped []int32) {
	firstLike := make(map[uint64]int32, len(l.m.Constraints))
	for i, c := range slices.Backward(l.m.Constraints) {
		firstLike[fingerprint(c.Expr)] = int32(i)
	}
	on := slices.Clone(l.anyTest)
	for i, c := range slices.Backward(l.m.Constraints) {
		if c.Origin != model.Stated || onDrawnValues(l.m, c.Expr) {
			continue
		}
		at, ways := int32(i), l.prover.ways(int32(i))
		on.set(at, false)
		minimal, follows := l.prove(on, ways...)
		if !follows {
			on.set(at, true)
			continue
		}
		// The proof may have gone round a twin that is written alike.
		if twin := firstLike[fingerprint(c.Expr)]; len(minimal) > 0 && twin != at && l.refutes(ways, twin) {
			minimal = []int32{twin}
		}
		kind, message := Redundant, "this constraint follows from others"
		switch {
		case len(minimal) == 0:
			kind, message = Tautology, "this constraint is always true, so it forbids nothing"
		case len(minimal) == 1 && l.refutes(l.prover.ways(minimal[0]), at):
			kind, message = Duplicate, "this constraint says the same as another"
		}
		f := newFinding(kind, l.quote(at), message, c.Pos)
		f.Because = l.reasons(minimal)
		l.add(f)
		dropped = append(dropped, at)
	}
	return dropped
}

// onDrawnValues reports whether e reads a parameter whose values were drawn from the
// constraints. They meet its bounds because those are written, which is no redundancy.
func onDrawnValues(m *model.Model, e *model.Expr) bool {
	if e.Op == model.OpIs || e.Op == model.OpParam {
		return m.Params[e.Param].Drawn
	}
	return slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return onDrawnValues(m, arg) })
}

// fingerprint is equal for expressions that differ only in the order of their conjuncts or disjuncts.
func fingerprint(e *model.Expr) uint64 {
	hash := rng.Mix(rng.Mix(uint64(e.Op)<<32|uint64(e.Param)) + uint64(e.Int))
	for _, arg := range e.Args {
		if hash += fingerprint(arg); e.Op != model.OpAnd && e.Op != model.OpOr {
			hash = rng.Mix(hash)
		}
	}
	return rng.Mix(hash)
}
