package lint

import (
	"slices"

	"github.com/covary/covary/flatten"
)

type lit = flatten.Lit

// searcher answers questions under any subset of the constraints, and names
// those that a refutation used.
//
// It is a clause-learning search that starts from a known solution and reads only
// the clauses that a changed variable breaks. A question then costs as much as the
// change it needs, where a solver with a switch on each constraint would pay for
// the whole model each time. The solution meets every subset, so constraints
// can be switched off between questions for nothing.
type searcher struct {
	clauses flatten.Lists // the model's, then those learned for this question
	given   int           // how many are the model's
	weakens [][]occurrence
	cost    []int32 // by literal: a guess at the harm in making it true

	isTrue  []bool  // by literal: always a complete assignment
	level   []int32 // by variable; zero while it is free to change
	reason  []int32 // by variable: the clause that holds it, or noClause
	held    []lit
	flipped []lit   // the held literals that the known solution lacks
	visited int     // flipped[:visited] have had their clauses read
	broken  []int32 // clauses that were found false with several ways to mend them
	mended  int     // broken[:mended] have been dealt with
	guesses []guess

	premises [][]int32 // for each learned clause, those it was resolved from
	seen     []bool    // by variable, while learning
	used     []bool    // by clause, while blaming
	steps    int64
}

// An occurrence carries a literal that last satisfied its clause, which often saves reading it.
type occurrence struct {
	clause, origin int32
	blocker        lit
}

// guess records the state to go back to.
type guess struct{ held, flipped, broken, mended int }

const (
	noClause  = -1
	baseLevel = 1 // of the question's own literals and all that follows from them
)

// newSearcher takes a CNF without at-most-one lists. Every variable starts false; see adopt.
func newSearcher(cnf *flatten.CNF) *searcher {
	literals := 2*cnf.Vars + 2
	s := &searcher{
		clauses: cnf.Clauses, given: cnf.Clauses.Len(), weakens: make([][]occurrence, literals), cost: make([]int32, literals),
		isTrue: make([]bool, literals), level: make([]int32, cnf.Vars+1), reason: make([]int32, cnf.Vars+1), seen: make([]bool, cnf.Vars+1),
	}
	for _, l := range s.clauses.Lits {
		s.cost[l.Not()]++
	}
	for l, n := range s.cost {
		s.weakens[l], s.isTrue[l] = make([]occurrence, 0, n), lit(l).Negative()
		if s.cost[l] = min(n, 1<<10); lit(l).Var() > cnf.ValueVars {
			s.cost[l] = -1 // a helper should follow the values, not lead them
		}
	}
	for c := range s.given {
		s.attach(int32(c))
	}
	return s
}

func (s *searcher) attach(clause int32) {
	for _, l := range s.clauses.At(int(clause)) {
		s.weakens[l.Not()] = append(s.weakens[l.Not()], occurrence{clause, s.clauses.Origin[clause], l})
	}
}

// adopt makes the known solution the one with these values; helper variables follow from them.
func (s *searcher) adopt(values []lit, on subset) bool {
	for c := range int32(s.given) {
		if on.has(s.clauses.Origin[c]) && s.holder(c) == flatten.False {
			s.broken = append(s.broken, c)
		}
	}
	s.define(values)
	answer, _ := s.search(values, on, len(s.level))
	s.flipped = s.flipped[:0]
	return answer == satisfied
}

// define holds the values, and the helpers that they imply. The search alone would
// guess at those that start out right, and lose its way in a network of adders.
func (s *searcher) define(values []lit) {
	for _, l := range values {
		s.hold(l, noClause)
	}
	settled := make([]bool, s.given)
	for i := 0; i < len(s.held); i++ {
		for _, o := range s.weakens[s.held[i]] {
			if o.origin != flatten.Structural || settled[o.clause] {
				continue
			}
			settled[o.clause] = slices.ContainsFunc(s.clauses.At(int(o.clause)), func(l lit) bool { return s.isTrue[l] && s.level[l.Var()] != 0 })
			if way, ways := s.ways(o.clause); ways == 1 && !settled[o.clause] {
				s.hold(way, o.clause)
			}
		}
	}
}

// solve looks for a solution with these literals, and leaves it in isTrue until
// the next question. After a refutation, conflict is what blame needs.
func (s *searcher) solve(assume []lit, on subset, conflicts int) (_ answer, conflict int32) {
	s.restore(guess{})
	s.guesses, s.premises = s.guesses[:0], s.premises[:0]
	for c := s.clauses.Len() - 1; c >= s.given; c-- {
		lits := s.clauses.At(c)
		for _, l := range lits {
			s.weakens[l.Not()] = s.weakens[l.Not()][:len(s.weakens[l.Not()])-1]
		}
		s.clauses = flatten.Lists{Lits: s.clauses.Lits[:len(s.clauses.Lits)-len(lits)], Ends: s.clauses.Ends[:c], Origin: s.clauses.Origin[:c]}
	}
	return s.search(assume, on, conflicts)
}

func (s *searcher) search(assume []lit, on subset, conflicts int) (_ answer, conflict int32) {
	s.steps += 20
	for _, l := range assume {
		if s.level[l.Var()] == 0 {
			s.hold(l, noClause)
		} else if !s.isTrue[l] {
			return refuted, noClause
		}
	}
	for {
		if s.visited < len(s.flipped) {
			s.visited++
			conflict = s.visit(s.flipped[s.visited-1], on)
		} else if s.mended < len(s.broken) {
			conflict = s.mend(s.broken[s.mended])
		} else {
			return satisfied, noClause
		}
		if conflict == noClause {
			continue
		}
		if !s.learn(conflict) {
			return refuted, conflict
		}
		if conflicts--; conflicts < 0 {
			return undecided, noClause
		}
	}
}

func (s *searcher) hold(l lit, reason int32) {
	s.level[l.Var()], s.reason[l.Var()] = baseLevel+int32(len(s.guesses)), reason
	if s.held = append(s.held, l); !s.isTrue[l] {
		s.isTrue[l], s.isTrue[l.Not()] = true, false
		s.flipped = append(s.flipped, l)
	}
}

func (s *searcher) restore(to guess) {
	s.steps += int64(8 * (len(s.held) - to.held))
	for _, l := range s.held[to.held:] {
		s.level[l.Var()] = 0
	}
	for _, l := range s.flipped[to.flipped:] {
		s.isTrue[l], s.isTrue[l.Not()] = false, true
	}
	s.held, s.flipped, s.visited = s.held[:to.held], s.flipped[:to.flipped], to.flipped
	s.broken, s.mended = s.broken[:to.broken], to.mended
}

// visit reads the clauses that l may have broken, and returns one that cannot be mended, if any.
func (s *searcher) visit(l lit, on subset) (conflict int32) {
	weakens := s.weakens[l]
	s.steps += int64(len(weakens))
	for i := range weakens {
		o := &weakens[i]
		if !on.has(o.origin) || s.isTrue[o.blocker] {
			continue
		}
		if holder := s.holder(o.clause); holder != flatten.False {
			o.blocker = holder
			continue
		}
		switch way, ways := s.ways(o.clause); ways {
		case 0:
			return o.clause
		case 1:
			s.hold(way, o.clause)
		default:
			s.broken = append(s.broken, o.clause)
		}
	}
	return noClause
}

// holder returns a true literal of the clause, or False.
func (s *searcher) holder(clause int32) lit {
	lits := s.clauses.At(int(clause))
	s.steps += int64(6 + len(lits))
	for _, l := range lits {
		if s.isTrue[l] {
			return l
		}
	}
	return flatten.False
}

// ways counts the literals of a false clause that could become true, and picks the cheapest.
func (s *searcher) ways(clause int32) (cheapest lit, ways int) {
	for _, l := range s.clauses.At(int(clause)) {
		if s.level[l.Var()] == 0 {
			if ways++; ways == 1 || s.cost[l] < s.cost[cheapest] {
				cheapest = l
			}
		}
	}
	return cheapest, ways
}

// mend makes a broken clause true, by a guess if need be, or returns it as a conflict.
func (s *searcher) mend(clause int32) (conflict int32) {
	if s.holder(clause) != flatten.False {
		s.mended++
		return noClause
	}
	switch way, ways := s.ways(clause); ways {
	case 0:
		return clause
	case 1:
		s.hold(way, clause)
	default:
		s.guesses = append(s.guesses, guess{len(s.held), len(s.flipped), len(s.broken), s.mended})
		s.hold(way, noClause)
	}
	return noClause
}

// learn resolves a conflict back to its first unique implication point, and jumps
// back. It reports false if the conflict rests on no guess.
func (s *searcher) learn(conflict int32) bool {
	var top int32
	for _, l := range s.clauses.At(int(conflict)) {
		top = max(top, s.level[l.Var()])
	}
	if top <= baseLevel {
		return false
	}
	learned, jump := []lit{flatten.False}, int32(baseLevel)
	var premises []int32
	var pivot lit
	for clause, at, pending := conflict, len(s.held), 0; ; clause = s.reason[pivot.Var()] {
		premises = append(premises, clause)
		for _, l := range s.clauses.At(int(clause)) {
			switch v := l.Var(); {
			case l == pivot || s.seen[v] || s.level[v] == baseLevel:
			case s.level[v] == top:
				s.seen[v] = true
				pending++
			default:
				s.seen[v], learned, jump = true, append(learned, l), max(jump, s.level[v])
			}
		}
		for at--; !s.seen[s.held[at].Var()]; at-- {
		}
		pivot = s.held[at]
		s.seen[pivot.Var()] = false
		if pending--; pending == 0 {
			break
		}
	}
	learned[0] = pivot.Not()
	for _, l := range learned {
		s.seen[l.Var()] = false
	}
	// A guess that failed is tried later next time, in other questions too.
	failed := s.held[s.guesses[top-baseLevel-1].held]
	s.cost[failed] = min(s.cost[failed]+16, 1<<20)
	s.steps += int64(50 + 20*len(premises))

	s.restore(s.guesses[jump-baseLevel])
	s.guesses, s.premises = s.guesses[:jump-baseLevel], append(s.premises, premises)
	s.clauses.Add(flatten.Structural, learned...)
	s.attach(int32(s.clauses.Len() - 1))
	s.hold(learned[0], int32(s.clauses.Len()-1))
	return true
}

// blame returns the constraints behind a refutation, ascending.
func (s *searcher) blame(conflict int32) (origins []int32) {
	s.used = append(s.used, make([]bool, max(s.clauses.Len()-len(s.used), 0))...)
	var queue []int32
	use := func(clause int32) {
		if clause != noClause && !s.used[clause] {
			s.used[clause], queue = true, append(queue, clause)
		}
	}
	use(conflict)
	for at := 0; at < len(queue); at++ {
		clause := int(queue[at])
		if clause >= s.given {
			for _, premise := range s.premises[clause-s.given] {
				use(premise)
			}
		} else if origin := s.clauses.Origin[clause]; origin != flatten.Structural {
			origins = append(origins, origin)
		}
		for _, l := range s.clauses.At(clause) {
			if s.level[l.Var()] == baseLevel {
				use(s.reason[l.Var()])
			}
		}
	}
	for _, clause := range queue {
		s.used[clause] = false
	}
	s.steps += int64(50 * len(queue))
	slices.Sort(origins)
	return slices.Compact(origins)
}
