package lint

import (
	"errors"
	"slices"

	"github.com/covary/covary/mft"
	"github.com/covary/covary/model"
)

// impliedTuples picks, among minimum forbidden tuples, those that come as a
// surprise: neither one constraint nor the feature tree alone forbids them.
type impliedTuples struct {
	*linter
	room     int       // for more findings
	full     bool      // one was found that there was no room for
	tree     subset    // all but the user's constraints; nil if that leaves nothing
	given    subset    // what goes without saying: the root, and the effects of declarations
	mentions [][]int32 // by parameter: the user's constraints on it
}

func isUsers(c model.Constraint) bool { return c.Origin == model.Stated || c.Origin == model.Assumed }

func (l *linter) newImpliedTuples(room int) *impliedTuples {
	t := &impliedTuples{linter: l, room: room, tree: slices.Clone(l.positive), mentions: make([][]int32, len(l.m.Params))}
	t.given = slices.Clone(l.positive)
	for i, c := range l.m.Constraints {
		if t.given.set(int32(i), c.Origin == model.Root || c.Origin == model.Implicit); !isUsers(c) {
			continue
		}
		t.tree.set(int32(i), false)
		c.Expr.Walk(func(e *model.Expr) {
			if e.Op == model.OpIs || e.Op == model.OpParam {
				if list := &t.mentions[e.Param]; len(*list) == 0 || (*list)[len(*list)-1] != int32(i) {
					*list = append(*list, int32(i))
				}
			}
		})
	}
	if !slices.Contains(t.tree[1:], true) {
		t.tree = nil
	}
	return t
}

// consider reports whether more tuples are wanted.
func (t *impliedTuples) consider(tuple model.Tuple) bool {
	q := question{tuple: tuple}
	if t.tree != nil {
		if result, _ := t.ask(q, t.tree); result != satisfied {
			return !t.cut
		}
	}
	minimal, _ := t.prove(t.positive, q)
	written := slices.DeleteFunc(slices.Clone(minimal), t.given.has)
	if len(written) < 2 || t.stated(q) || t.cut {
		return !t.cut
	}
	if t.full = t.room == 0; t.full {
		return false
	}
	t.room--
	subject := t.m.Describe(tuple)
	f := newFinding(Implied, subject, "no valid row has "+subject+", though no one constraint says so", t.place(written))
	f.Values, f.Because = tuple, t.reasons(minimal)
	t.add(f)
	return true
}

// place returns where the last of the user's constraints among these stands.
func (t *impliedTuples) place(constraints []int32) (pos model.Pos) {
	for _, i := range constraints {
		if c := t.m.Constraints[i]; c.Origin == model.Stated || pos.Line == 0 {
			pos = c.Pos
		}
	}
	return pos
}

// stated reports whether one constraint forbids the tuple. Since the tuple is
// minimal, only those that mention each of its parameters are tried.
func (t *impliedTuples) stated(q question) bool {
	rarest := slices.MinFunc(q.tuple, func(a, b model.Setting) int { return len(t.mentions[a.Param]) - len(t.mentions[b.Param]) })
	return slices.ContainsFunc(t.mentions[rarest.Param], func(c int32) bool {
		lacks := func(s model.Setting) bool { _, has := slices.BinarySearch(t.mentions[s.Param], c); return !has }
		if slices.ContainsFunc(q.tuple, lacks) {
			return false
		}
		t.given.set(c, true)
		defer t.given.set(c, false)
		result, _ := t.ask(q, t.given)
		return result == refuted
	})
}

// longer considers the tuples of three or more values. It returns how many
// parameters lie in groups that have too many tuples to derive.
func (t *impliedTuples) longer(budget int) (skipped int) {
	const mostFailures = 8 // each costs a whole budget
	positive, failures := t.m.Positive(), 0
	unowed := func(s model.Setting) bool { return !earnsCoverage(t.m, s) }
	var tuples []model.Tuple
	for _, part := range positive.Parts() {
		if len(part.Params) < 3 || len(part.Constraints) < 2 || !slices.ContainsFunc(part.Constraints, func(c int) bool { return isUsers(positive.Constraints[c]) }) {
			continue
		}
		if failures == mostFailures {
			skipped += len(part.Params)
			continue
		}
		all, err := mft.Derive(t.ctx, positive, part, budget)
		if _, tooMany := errors.AsType[*model.LimitError](err); tooMany {
			skipped, failures = skipped+len(part.Params), failures+1
		} else if err != nil {
			t.err = err
			return 0
		}
		tuples = append(tuples, slices.DeleteFunc(all, func(tuple model.Tuple) bool { return len(tuple) < 3 || slices.ContainsFunc(tuple, unowed) })...)
	}
	slices.SortStableFunc(tuples, func(a, b model.Tuple) int { return len(a) - len(b) })
	for _, tuple := range tuples {
		if !t.consider(tuple) {
			break
		}
	}
	return skipped
}
