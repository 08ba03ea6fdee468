package locate

import (
	"slices"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// confirmations returns a test for each cause whose failures also share some
// other value. The posterior knows no combination beyond its order and thinks
// little of large ones, so it can be sure of what is only part of the cause.
// The test keeps the cause and changes the rest.
func (a *Analysis) confirmations() []model.Row {
	l, e := a.locator, a.evidence
	var wanted wishlist
	for _, s := range a.Causes() {
		cause := s.Combination
		own, others := a.alone(cause)
		if own.Count() == 0 {
			continue
		}
		near := slices.Clone(e.failed[first(own)])
		var changes model.Tuple
		for _, s := range a.shared(own, l.inputs) {
			if mentions(cause, s.Param) {
				continue
			}
			for _, v := range l.alternatives(s.Param, uint16(s.Value)) {
				if near[s.Param] = uint16(v); !slices.ContainsFunc(others, near.Holds) {
					changes = append(changes, model.Setting{Param: s.Param, Value: v})
					break
				}
				near[s.Param] = uint16(s.Value)
			}
		}
		for _, change := range changes {
			if row := l.complete(append(slices.Clip(cause), change), near); row != nil {
				if _, known := wanted.ask(e, row); !known {
					break
				}
			}
		}
	}
	return wanted.rows
}

// hopeless is how many tests must fail, with none passing, before the search for one that passes ends.
const hopeless = 10

// seekPass returns up to n random tests: a very small suite can fail throughout for a few ordinary causes.
func (a *Analysis) seekPass(n int) []model.Row {
	l, e := a.locator, a.evidence
	random := rng.Rand(l.options.Seed)
	var wanted wishlist
	for try := 0; try < 10*hopeless && len(wanted.rows) < min(n, hopeless-len(e.results)); try++ {
		near := slices.Clone(e.failed[0])
		for _, p := range l.inputs {
			if values := l.alternatives(p, model.Free); len(values) > 0 {
				near[p] = uint16(values[random.Intn(len(values))])
			}
		}
		wanted.ask(e, l.complete(nil, near))
	}
	return wanted.rows
}
