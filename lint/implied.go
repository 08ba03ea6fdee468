package lint

import (
	"errors"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/mft"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// impliedTuples picks, among minimum forbidden tuples, those that come as a
// surprise: neither one constraint nor the feature tree alone forbids them.
type impliedTuples struct {
	*linter
	room     int         // for more findings
	full     bool        // one was found that there was no room for
	tree     subset      // all but the user's constraints; nil if that leaves nothing
	given    subset      // what goes without saying: the root, and the effects of declarations
	mentions mentions    // of the user's constraints
	row      model.Row   // for evaluating a constraint on a tuple
	pair     model.Tuple // reused, since there may be millions

	// A large tree forbids millions of pairs. Once it has refuted many, propagation on the tree alone sifts them.
	treeRefuted int
	treeOracle  *solver.Oracle
	first       model.Setting // the first value of the last pair
	beside      bitset.Set    // the literals that the tree makes true with it
}

func isUsers(c model.Constraint) bool { return c.Origin == model.Stated || c.Origin == model.Assumed }

func (l *linter) newImpliedTuples(room int) *impliedTuples {
	t := &impliedTuples{linter: l, room: room, tree: slices.Clone(l.positive), given: slices.Clone(l.positive)}
	t.mentions, t.row = mentionsOf(l.m, isUsers), model.FreeRow(len(l.m.Params))
	for i, c := range l.m.Constraints {
		t.given.set(int32(i), c.Origin == model.Root || c.Origin == model.Implicit)
		t.tree.set(int32(i), !isUsers(c))
	}
	if !slices.Contains(t.tree[1:], true) {
		t.tree = nil
	}
	return t
}

// considerPair is consider for pairs that come in runs with the same first value.
func (t *impliedTuples) considerPair(a, b model.Setting) bool {
	const worthAnOracle = 1000
	if t.pair = append(t.pair[:0], a, b); t.treeRefuted < worthAnOracle {
		return t.consider(t.pair)
	}
	if t.treeOracle == nil {
		tree := &model.Model{Params: t.m.Params, Constraints: slices.DeleteFunc(slices.Clone(t.m.Constraints), func(c model.Constraint) bool { return isUsers(c) || c.Origin == model.Implicit })}
		o, err := solver.New(t.ctx, tree, solver.Options{})
		if err != nil {
			t.err = err
			return false
		}
		t.treeOracle, t.first, t.beside = o, model.Setting{Param: -1}, bitset.New(o.Literals())
	}
	if a != t.first {
		t.first = a
		clear(t.beside)
		t.treeOracle.Implied(t.treeOracle.Lit(a), func(implied []lit) {
			for _, l := range implied {
				t.beside.Add(int(l))
			}
		})
	}
	return t.beside.Has(int(t.treeOracle.Lit(b).Not())) || t.consider(t.pair)
}

// consider reports whether more tuples are wanted.
func (t *impliedTuples) consider(tuple model.Tuple) bool {
	if t.plainlyStated(tuple) {
		return true
	}
	q := question{tuple: tuple}
	if t.tree != nil {
		if result, _ := t.ask(q, t.tree); result != satisfied {
			t.treeRefuted++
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
	f.Values, f.Because = slices.Clone(tuple), t.reasons(minimal)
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

// anyOn reports whether a constraint that mentions each of the tuple's parameters passes the test.
// No other can forbid a minimal tuple alone.
func (t *impliedTuples) anyOn(tuple model.Tuple, test func(constraint int32) bool) bool {
	rarest := slices.MinFunc(tuple, func(a, b model.Setting) int { return len(t.mentions.on[a.Param]) - len(t.mentions.on[b.Param]) })
	return slices.ContainsFunc(t.mentions.on[rarest.Param], func(c int32) bool {
		lacks := func(s model.Setting) bool { _, has := slices.BinarySearch(t.mentions.on[s.Param], c); return !has }
		return !slices.ContainsFunc(tuple, lacks) && test(c)
	})
}

// plainlyStated evaluates a few of the constraints that read nothing but the tuple. That is far cheaper than a proof.
func (t *impliedTuples) plainlyStated(tuple model.Tuple) bool {
	const few = 64
	if !slices.ContainsFunc(tuple, func(s model.Setting) bool { return len(t.mentions.on[s.Param]) <= few }) {
		return false
	}
	for _, s := range tuple {
		t.row[s.Param] = uint16(s.Value)
	}
	return t.anyOn(tuple, func(c int32) bool {
		return len(t.mentions.reaches[c].params) == len(tuple) && !t.m.Holds(t.m.Constraints[c].Expr, t.row)
	})
}

// stated reports whether one constraint forbids the tuple.
func (t *impliedTuples) stated(q question) bool {
	return t.anyOn(q.tuple, func(c int32) bool {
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
		if failures == mostFailures || t.isWide() && tooWide(positive.Only(part)) {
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
