// Package witness completes a sample of values for numbers that have no declared domain.
//
// A model sees such a number only through comparisons, and wants each to hold, or to
// fail, or either as the case may be. Call those its wishes. A sample takes nothing from
// the model if, for any point of the endless domain, some point of the sample grants
// every wish that it does. So the search asks Z3 for a point that no known one outdoes,
// adds its values, and repeats until there is none. It does that again with values
// pinned, so that those which need coverage keep all their partners.
package witness

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/covary/covary/internal/z3"
	"github.com/covary/covary/model"
)

// Variable is a number and its sample.
type Variable struct {
	Whole  bool
	Closed bool       // it can have no values but these
	Values []*big.Rat // all different
	Pinned []*big.Rat // those of an open variable that need coverage in pairs
	// List stands in for the values of a closed variable that the samples of the
	// others were drawn around. It gives none if they are too many.
	List func() []*big.Rat

	Witnesses  []*big.Rat // set by Complete: the values that the sample lacked
	Incomplete bool       // set by Complete: it may lack more
}

// Comparison is false after a division by zero, unless Op is model.OpNe.
type Comparison struct {
	Op          model.Op
	Left, Right *Term
	Required    bool // no valid row breaks it
	Holds       bool // the model may need it to hold
	Fails       bool // or to fail
	Pos         model.Pos
}

// Budgets, for one group of tied variables and then for a whole model. Each is a second or so for a group.
const (
	groupQuestions, allQuestions = 4_000, 20_000         // to Z3
	groupSteps, allSteps         = 2_000_000, 10_000_000 // terms evaluated
)

var arithmetic = z3.Dialect{
	// Unlike a timeout, rlimit counts work.
	Options: "(set-option :rlimit 5000000)", Check: "(check-sat)",
	Instead: "list the values of the features in it, as in {values [1, 10, 100]}",
}

// errSpent and errNoNumber end a search that is not complete.
var (
	errSpent    = errors.New("the budget is spent")
	errNoNumber = errors.New("no decimal or fraction was found")
)

// Complete sets the variables' witnesses. Z3 is started only if the sample leaves a question open.
func Complete(ctx context.Context, vars []Variable, comparisons []Comparison) error {
	child := z3.New(ctx, arithmetic)
	defer child.Close()
	questions, steps, point := allQuestions, allSteps, make([]*big.Rat, len(vars))
	for _, tied := range groups(len(vars), comparisons) {
		s := &search{vars: vars, point: point, z3: child, group: tied}
		if s.isPlain() {
			continue
		}
		// However little is left, each group can find its first points.
		s.questions, s.steps = min(max(questions, 300), groupQuestions), min(max(steps, 3_000), groupSteps)
		questions, steps = questions-s.questions, steps-s.steps
		err := s.run()
		questions, steps = questions+s.questions, steps+s.steps
		switch gaveUp := err == errSpent || err == errNoNumber || err == z3.ErrUnknown; {
		case gaveUp && !s.found:
			return model.Limitf(tied.comparisons[0].Pos, "cannot find values that meet this constraint and those tied to it (%v); %s", err, arithmetic.Instead)
		case gaveUp:
			for _, v := range tied.members {
				vars[v].Incomplete = true
			}
		case err != nil:
			return err
		}
	}
	return nil
}

// group is some comparisons that share no variable with the rest.
type group struct {
	members     []int // ascending
	comparisons []*comparison
}

type comparison struct {
	Comparison
	reads []int // ascending
	size  int   // in terms
}

func groups(vars int, comparisons []Comparison) []group {
	// The model's own grouping serves, given a stand-in that mentions the same variables.
	m, all := &model.Model{Params: make([]model.Param, vars)}, make([]*comparison, len(comparisons))
	for i := range comparisons {
		c, mentions := &comparison{Comparison: comparisons[i]}, model.Call(model.OpAnd)
		(&Term{Args: []*Term{c.Left, c.Right}}).walk(func(t *Term) {
			if c.size++; t.Op == model.OpParam {
				c.reads, mentions.Args = append(c.reads, t.Var), append(mentions.Args, model.ValueOf(t.Var))
			}
		})
		slices.Sort(c.reads)
		c.reads = slices.Compact(c.reads)
		all[i], m.Constraints = c, append(m.Constraints, model.Constraint{Expr: mentions})
	}
	var found []group
	for _, part := range m.Parts() {
		g := group{members: part.Params}
		for _, i := range part.Constraints {
			g.comparisons = append(g.comparisons, all[i])
		}
		found = append(found, g)
	}
	return found
}

// search completes the sample of one group.
type search struct {
	group
	vars   []Variable
	wishes []wish
	point  []*big.Rat // by variable; nil where it is free
	found  bool       // some point meets all that is required, or none can
	gaps   error      // why a point was passed over

	z3               *z3.Child
	script           string
	questions, steps int // left
}

// A wish is that a comparison holds, or that it fails.
type wish struct {
	*comparison
	holds bool
}

// isPlain reports whether boundary values are sure to miss nothing: no variable
// is open, or one is, and is compared with linear bounds that they allow for.
func (s *search) isPlain() bool {
	inside := slices.DeleteFunc(slices.Clone(s.members), func(v int) bool { return s.vars[v].List != nil })
	if !slices.ContainsFunc(inside, func(v int) bool { return !s.vars[v].Closed }) {
		return true
	}
	only := func(v int) bool { return v == inside[0] }
	return len(inside) == 1 && !slices.ContainsFunc(s.comparisons, func(c *comparison) bool {
		return max(c.Left.degree(only), c.Right.degree(only)) > 1
	})
}

func (s *search) run() error {
	for _, v := range s.members {
		if x := &s.vars[v]; x.List != nil {
			if x.Values = x.List(); x.Values == nil {
				s.found = true // the sample has values for the least and the greatest
				return errSpent
			}
		}
	}
	s.prepare()
	possible, err := s.grant()
	if err == nil && !possible {
		// With points that meet as much as can be met, the conflict that the user is shown is the true one.
		for _, c := range s.comparisons {
			c.Holds, c.Required = c.Holds || c.Required, false
		}
		s.found = true
		s.prepare()
		_, err = s.grant()
	}
	// Each round pins one more value, beside those that were possible in the round before.
	for pinnings := [][]pin{nil}; err == nil && pinnings != nil; {
		pinnings, err = s.pinMore(pinnings)
	}
	return cmp.Or(err, s.gaps)
}

func (s *search) prepare() {
	s.wishes, s.script = nil, ""
	for _, c := range s.comparisons {
		if c.Holds && !c.Required {
			s.wishes = append(s.wishes, wish{c, true})
		}
		if c.Fails && !c.Required {
			s.wishes = append(s.wishes, wish{c, false})
		}
	}
}

type pin struct {
	v int
	x *big.Rat
}

// pinMore pins any two values, and any number of values of closed variables.
func (s *search) pinMore(pinnings [][]pin) (longer [][]pin, _ error) {
	for _, pins := range pinnings {
		closed := !slices.ContainsFunc(pins, func(p pin) bool { return !s.vars[p.v].Closed })
		for _, v := range s.members {
			values := s.vars[v].Pinned
			if s.vars[v].Closed {
				values = s.vars[v].Values
			}
			if len(pins) > 0 && v <= pins[len(pins)-1].v || len(pins) >= 2 && !(closed && s.vars[v].Closed) {
				continue
			}
			for _, x := range values {
				more := append(slices.Clip(pins), pin{v, x})
				if possible, err := s.grant(more...); err != nil {
					return nil, err
				} else if possible {
					longer = append(longer, more)
				}
			}
		}
	}
	return longer, nil
}

// grant adds points with these pins until no other can grant more, and reports whether there is any.
func (s *search) grant(pins ...pin) (possible bool, _ error) {
	defer s.free(s.members)
	free := slices.Clone(s.members)
	for _, p := range pins {
		s.point[p.v], free = p.x, slices.DeleteFunc(free, func(v int) bool { return v == p.v })
	}
	known, settled := s.survey(free)
	s.found = s.found || known != nil
	for !settled {
		if s.steps < 0 && s.found || s.isCrowded() {
			return false, errSpent
		}
		granted, ok, err := s.outdo(known)
		if err != nil || !ok {
			return known != nil, err
		}
		if err = s.realize(free, granted); err == errNoNumber {
			if s.gaps = err; !s.found { // any point is better than none
				err = s.realize(free, nil)
			}
		}
		if s.found = s.found || err == nil; err != nil && err != errNoNumber {
			return false, err
		}
		known, settled = append(known, granted), s.grantsAll(granted)
	}
	if s.steps < 0 {
		return false, errSpent
	}
	return known != nil, nil
}

func (s *search) free(vars []int) {
	for _, v := range vars {
		s.point[v] = nil
	}
}

// isCrowded reports whether a comparison has as many combinations of reals as its reader can afford to spell out.
func (s *search) isCrowded() bool {
	const most = 20_000
	return s.found && slices.ContainsFunc(s.comparisons, func(c *comparison) bool {
		product := 1
		for _, v := range c.reads {
			if x := &s.vars[v]; !x.Whole && x.List == nil {
				product = min(product*(len(x.Values)+len(x.Witnesses)), most)
			}
		}
		return product == most
	})
}
