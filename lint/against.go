package lint

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/model"
)

const (
	maxChanges       = 200 // combinations reported in each direction
	maxPerConstraint = 10
	maxRounds        = 12 // of the search for rows that the other version's own parameters cannot complete
)

// compare reports what an edit allows and forbids.
func (l *linter) compare(ctx context.Context, old, edited *model.Model) error {
	for _, d := range []*difference{
		{from: old, to: edited, lost: NowForbidden, only: Removed, verb: "now forbidden"},
		{from: edited, to: old, lost: NowAllowed, only: Added, verb: "now allowed"},
	} {
		d.linter, d.context, d.mapping = l, ctx, match(d.to, d.from)
		if err := d.find(); err != nil {
			return err
		}
	}
	return nil
}

// difference finds the rows of one version that the other has no match for. Two rows
// match when they agree on the parameters that the versions share.
type difference struct {
	linter     *linter
	context    context.Context
	from, to   *model.Model
	lost, only Kind
	verb       string
	*mapping

	narrowed *model.Model // from, without the values that to lacks
	target   *analysis    // of to
	found    map[string]bool
}

func (d *difference) find() error {
	d.found = map[string]bool{}
	d.listOwn()
	var shared []*model.Expr
	var sharedParams [][]int
	var private []model.Constraint
	for _, c := range d.to.Constraints {
		if params := c.Expr.Params(); slices.ContainsFunc(params, d.isPrivate) {
			private = append(private, c)
		} else {
			shared, sharedParams = append(shared, d.translate(c.Expr, nil)), append(sharedParams, params)
		}
	}
	source, err := analyse(d.context, d.narrowed, shared)
	if _, isVoid := conflictOf(err); isVoid {
		return nil // it has no row to lose
	} else if err != nil {
		return err
	}
	defer source.close()
	d.target, err = analyse(d.context, d.to, nil)
	if conflict, isVoid := conflictOf(err); isVoid {
		d.report(nil, conflict, source.valid)
		return nil
	} else if err != nil {
		return err
	}
	defer d.target.close()
	source.limit, d.target.limit = d.linter.budget(proofSteps(d.to)), d.linter.budget(proofSteps(d.to))
	complete := true
	for i := range shared {
		before := len(d.found)
		for _, q := range source.prover.ways(source.firstProbe + int32(i)) {
			if result, _ := source.ask(q, source.anyTest); result != satisfied {
				continue
			}
			if len(d.found) == maxChanges || len(d.found)-before == maxPerConstraint {
				complete = false
				break
			}
			d.explain(source.example(), sharedParams[i])
		}
	}
	if len(private) > 0 {
		settled, err := d.searchPrivate(shared, private)
		if complete = complete && settled; err != nil {
			return err
		}
	}
	if !complete || source.cut || d.target.cut {
		d.linter.notef("More combinations may be %s than are reported.", d.verb)
	}
	return cmp.Or(source.err, d.target.err)
}

// listOwn reports the parameters and values that only this version has, and bans those values.
func (d *difference) listOwn() {
	var bans []model.Constraint
	for p, param := range d.from.Params {
		own := func(subject, what string) {
			d.linter.add(newFinding(d.only, subject, "the "+what+" "+subject+" is "+string(d.only), param.Pos))
		}
		if d.back[p] == nil {
			own(param.Name, "parameter")
			continue
		}
		for v, s := range d.back[p] {
			if s.Param == absent {
				own(d.from.Describe(model.Tuple{{Param: p, Value: v}}), "value")
				bans = append(bans, model.Constraint{Expr: model.Not(model.Is(p, v)), Origin: model.Implicit})
			}
		}
	}
	d.narrowed = d.from.With(bans...)
}

// explain reports a row whose values for these parameters of the other version
// are impossible there, and returns the part of it that is to blame.
func (d *difference) explain(row model.Row, params []int) model.Tuple {
	tuple, because := d.target.conflict(d.carry(row, params))
	d.report(tuple, because, row)
	return tuple
}

func (d *difference) report(tuple model.Tuple, because []Reason, row model.Row) {
	subject := cmp.Or(d.to.Describe(tuple), "every row")
	if d.found[subject] {
		return
	}
	d.found[subject] = true
	f := newFinding(d.lost, subject, subject+" is "+d.verb, model.Pos{})
	f.Because, f.Example = because, &Example{d.from, row}
	// The finding stands in the new file, also when its causes are in the old one.
	if d.lost == NowForbidden && len(because) > 0 {
		f.Pos = because[len(because)-1].Pos
	} else if d.lost == NowAllowed && len(tuple) > 0 {
		f.Pos = d.from.Params[d.param[tuple[0].Param]].Pos
	}
	d.linter.add(f)
}

// searchPrivate looks for rows that meet the shared constraints, but that no values
// of the other version's own parameters complete. Each completion that it comes
// across rules out all the rows that it fits (Janota and Marques-Silva's refinement).
// It reports whether it has ruled out or reported every row.
func (d *difference) searchPrivate(shared []*model.Expr, private []model.Constraint) (settled bool, err error) {
	candidates := d.narrowed.Positive().With(model.Constraint{Expr: model.Call(model.OpAnd, shared...)})
	var common []int
	for p := range d.to.Params {
		if !d.isPrivate(p) {
			common = append(common, p)
		}
	}
	for range max(d.linter.budget(maxRounds), 1) {
		row, err := firstRow(d.context, candidates)
		if _, isVoid := conflictOf(err); isVoid {
			return true, nil
		} else if err != nil || len(d.found) >= maxChanges {
			return false, err
		}
		covered, tuple := model.Call(model.OpAnd), d.carry(row, common)
		switch result, _ := d.target.ask(question{tuple: tuple}, d.target.rowsFor(tuple)); result {
		case undecided:
			return false, nil
		case refuted:
			covered = d.translate(allOf(d.explain(row, common)), nil)
		case satisfied:
			completion := d.target.example()
			for _, c := range private {
				covered.Args = append(covered.Args, d.translate(c.Expr, completion))
			}
		}
		candidates = candidates.With(model.Constraint{Expr: model.Not(covered)})
	}
	return false, nil
}
