package witness

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/covary/covary/model"
)

func call(op string, args ...string) string { return "(" + op + " " + strings.Join(args, " ") + ")" }

func relate(op string, v int, x *big.Rat) string { return call(op, name(v), smtNumber(x)) }

func among(v int, values []*big.Rat) string {
	choices := []string{"false"}
	for _, x := range values {
		choices = append(choices, relate("=", v, x))
	}
	return call("or", choices...)
}

func wishName(i int) string { return fmt.Sprint("w", i) }

func (c *comparison) smt(holds bool) string {
	op, conditions := c.Op, []string{"true"}
	if op == model.OpNe {
		op, holds = model.OpEq, !holds
	}
	left, right := c.Left.smt(&conditions), c.Right.smt(&conditions)
	all := call("and", append(conditions, call(smtSigns[op], left, right))...)
	if !holds {
		return call("not", all)
	}
	return all
}

// describe writes the group as SMT-LIB: its variables, what is required, and a name for each wish.
func (s *search) describe() string {
	var b strings.Builder
	for _, v := range s.members {
		if s.vars[v].Whole {
			fmt.Fprintf(&b, "(declare-const n%[1]d Int)(define-fun %[2]s () Real (to_real n%[1]d))", v, name(v))
		} else {
			fmt.Fprintf(&b, "(declare-const %s Real)", name(v))
		}
		if s.vars[v].Closed {
			b.WriteString(call("assert", among(v, s.vars[v].Values)))
		}
	}
	for _, c := range s.comparisons {
		if c.Required {
			b.WriteString(call("assert", c.smt(true)))
		}
	}
	for i, w := range s.wishes {
		fmt.Fprintf(&b, "(define-fun %s () Bool %s)", wishName(i), w.smt(w.holds))
	}
	return b.String()
}

// ask reports whether some conditions can hold at a point that has the values chosen so far.
// Z3 is asked only yes or no, so the values do not depend on its version.
func (s *search) ask(conditions ...string) (bool, error) {
	if s.questions--; s.questions < 0 {
		return false, errSpent
	}
	if s.script == "" {
		s.script = s.describe()
	}
	conditions = append(slices.Clip(conditions), "true")
	for _, v := range s.members {
		if s.point[v] != nil {
			conditions = append(conditions, relate("=", v, s.point[v]))
		}
	}
	return s.z3.Check(s.script, call("assert", call("and", conditions...)), s.comparisons[0].Pos)
}

func (g grants) names(granted bool) (names []string) {
	for i := range g {
		if g[i] == granted {
			names = append(names, wishName(i))
		}
	}
	return names
}

// outdo returns as many wishes as one point can grant, of which each known point denies some.
func (s *search) outdo(known []grants) (granted grants, ok bool, err error) {
	var novel []string
	for _, g := range known {
		novel = append(novel, call("or", append(g.names(false), "false")...))
	}
	if ok, err = s.ask(novel...); !ok {
		return nil, false, err
	}
	granted = make(grants, len(s.wishes))
	var add func(from, to int) // by halves, since most wishes go together
	add = func(from, to int) {
		if from == to || err != nil {
			return
		}
		trial := slices.Concat(granted[:from], slices.Repeat(grants{true}, to-from), granted[to:])
		var fits bool
		if fits, err = s.ask(slices.Concat(novel, trial.names(true))...); fits {
			granted = trial
		} else if to-from > 1 {
			add(from, (from+to)/2)
			add((from+to)/2, to)
		}
	}
	add(0, len(granted))
	return granted, err == nil, err
}

// realize finds a point that grants some wishes, and keeps its new values as witnesses.
func (s *search) realize(free []int, granted grants) error {
	goal := granted.names(true)
	err := s.place(free, goal)
	// On a curve, one choice can leave only irrational values to the next. A grid rules those out.
	for _, cells := range [...]string{"1.0", "10.0"} {
		if err != errNoNumber || len(free) < 2 {
			break
		}
		onGrid := slices.Clone(goal)
		for _, v := range free {
			onGrid = append(onGrid, call("is_int", call("*", cells, name(v))))
		}
		if ok, failure := s.ask(onGrid...); ok {
			err = s.place(free, onGrid)
		} else if failure != nil {
			return failure
		}
	}
	return err
}

func (s *search) place(free []int, goal []string) (err error) {
	defer s.free(free)
	for _, v := range free {
		if s.point[v], err = s.choose(v, goal); err != nil {
			return err
		}
	}
	for _, v := range free {
		if x := s.point[v]; !slices.ContainsFunc(s.sample(v), func(y *big.Rat) bool { return x.Cmp(y) == 0 }) {
			s.vars[v].Witnesses = append(s.vars[v].Witnesses, x)
		}
	}
	return nil
}
