package locate

import (
	"context"
	"math"
	"slices"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

const (
	climbs = 16 // local searches for each test
	// maxMoves bounds the changes that one search tries singly; wider models change several values a move.
	maxMoves = 200
	// leastFall is the share of the risk that a test must remove for risk to
	// decide. Among many equal suspects the risk falls only for a test that
	// singles out a few, and such tests would go through them all in turn.
	leastFall = 0.1
)

// planner judges candidate tests on a sample. Tests of one batch run before any
// result is known, so the guesses are sorted into cells by what they predict
// for the tests already chosen, and a candidate is judged within each cell.
type planner struct {
	*sample
	weight  float64
	cellOf  []int32   // for each guess
	sizes   []int32   // for each cell, its guesses
	slotsOf [][]int32 // for each guess
	slots   []slot
	held    []bool  // for each combination, whether the candidate holds it
	failing []int32 // for each cell, the guesses under which the candidate fails
}

// slot is one combination in one cell.
type slot struct{ cell, guesses, failing int32 }

// merit is what is expected after a test.
type merit struct {
	risk        float64 // of the best verdicts on all combinations, times the number of guesses
	information float64 // the entropy of the test's result, likewise
}

func (m merit) safer(n merit) bool {
	return m.risk < n.risk || m.risk == n.risk && m.information > n.information
}

func (m merit) moreTelling(n merit) bool {
	return m.information > n.information || m.information == n.information && m.risk < n.risk
}

// maltNext chooses up to n tests, each for the greatest expected fall in Bayes
// risk or, where the risk hardly falls, for the most information.
func (a *Analysis) maltNext(ctx context.Context, n int) ([]model.Row, error) {
	random := rng.Rand(rng.Mix(a.locator.options.Seed) + uint64(len(a.evidence.results)))
	s, err := a.draw(ctx, &random)
	if err != nil {
		return nil, err
	}
	p := &planner{sample: s, weight: a.locator.options.Weight, cellOf: make([]int32, maxDraws), held: make([]bool, len(s.combinations))}
	var rows []model.Row
	for len(rows) < n {
		p.divide()
		row, err := a.choose(ctx, p, &random)
		if row == nil || err != nil {
			return rows, err
		}
		rows = append(rows, row)
		p.judge(row)
	}
	return rows, nil
}

// choose returns the best test that local search finds, or nil when none tells anything.
func (a *Analysis) choose(ctx context.Context, p *planner, random *rng.Rand) (model.Row, error) {
	doubts := p.doubts()
	if len(doubts) == 0 {
		return nil, nil
	}
	now := p.judge(nil)
	var safest, mostTelling model.Row
	least, most := now, now
	judge := func(row model.Row) merit {
		m := p.judge(row)
		if m.information > 0 && (!least.safer(m) || !most.moreTelling(m)) && !a.evidence.tested(row) {
			if !least.safer(m) {
				safest, least = row, m
			}
			if !most.moreTelling(m) {
				mostTelling, most = row, m
			}
		}
		return m
	}
	for i := range climbs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		better := merit.moreTelling
		if i%2 == 1 {
			better = merit.safer
		}
		a.climb(p, doubts, random, judge, better)
	}
	if least.risk <= (1-leastFall)*now.risk && safest != nil {
		return safest, nil
	}
	return mostTelling, nil
}

// climb starts from a failing test and keeps one doubtful combination of it. It
// changes each other value unless that is worse, so the test also differs from
// the failure wherever the sample is silent. Then it tries adding other suspects.
func (a *Analysis) climb(p *planner, doubts []int32, random *rng.Rand, judge func(model.Row) merit, better func(m, n merit) bool) {
	l := a.locator
	first := doubts[random.Intn(len(doubts))]
	kept := p.combinations[first]
	row := l.complete(kept, a.evidence.failed[p.origin[first]])
	if row == nil {
		return
	}
	score := judge(row)
	try := func(fixed, wished model.Tuple) {
		if next := l.complete(fixed, with(row, wished)); next != nil {
			if m := judge(next); !better(score, m) {
				row, score = next, m
			}
		}
	}
	others := slices.DeleteFunc(slices.Clone(l.inputs), func(param int) bool { return mentions(kept, param) })
	rng.Shuffle(random, others)
	for params := range slices.Chunk(others, len(others)/maxMoves+1) {
		var changes model.Tuple
		for _, param := range params {
			values := l.alternatives(param, row[param])
			rng.Shuffle(random, values)
			for _, v := range values {
				change := model.Setting{Param: param, Value: v}
				if len(changes) > 0 || !l.oracle.Constrained(param) || l.oracle.Possible(append(slices.Clip(kept), change)) {
					changes = append(changes, change)
					break
				}
			}
		}
		if len(changes) > 0 {
			try(append(slices.Clip(kept), changes[0]), changes)
		}
	}
	for range climbs {
		if other := p.combinations[doubts[random.Intn(len(doubts))]]; !row.Holds(other) {
			try(other, nil)
		}
	}
}

// divide splits each cell by what its guesses predict for the test last judged.
func (p *planner) divide() {
	cells, slots := map[[2]int32]int32{}, map[[2]int32]int32{}
	p.sizes, p.slots, p.slotsOf = nil, nil, make([][]int32, len(p.guesses))
	for g, guess := range p.guesses {
		key := [2]int32{p.cellOf[g], 0}
		if p.fails(guess) {
			key[1] = 1
		}
		cell, ok := cells[key]
		if !ok {
			cell = int32(len(p.sizes))
			cells[key], p.sizes = cell, append(p.sizes, 0)
		}
		p.cellOf[g] = cell
		p.sizes[cell]++
		for _, c := range guess {
			at, ok := slots[[2]int32{cell, c}]
			if !ok {
				at = int32(len(p.slots))
				slots[[2]int32{cell, c}], p.slots = at, append(p.slots, slot{cell: cell})
			}
			p.slots[at].guesses++
			p.slotsOf[g] = append(p.slotsOf[g], at)
		}
	}
	p.failing = make([]int32, len(p.sizes))
}

func (p *planner) fails(guess []int32) bool {
	for _, c := range guess {
		if p.held[c] {
			return true
		}
	}
	return false
}

// doubts lists each combination about as often as there are guesses on the rarer side of it.
func (p *planner) doubts() []int32 {
	var doubts []int32
	listed := make([]int32, len(p.slots))
	for g, guess := range p.guesses {
		for i, c := range guess {
			at := p.slotsOf[g][i]
			if s := p.slots[at]; listed[at] < p.sizes[s.cell]-s.guesses {
				listed[at]++
				doubts = append(doubts, c)
			}
		}
	}
	return doubts
}

// judge gives the merit of a test; for nil, that of running none.
func (p *planner) judge(row model.Row) merit {
	for c, t := range p.combinations {
		p.held[c] = row != nil && row.Holds(t)
	}
	clear(p.failing)
	for g, guess := range p.guesses {
		if p.fails(guess) {
			p.failing[p.cellOf[g]]++
			for _, at := range p.slotsOf[g] {
				p.slots[at].failing++
			}
		}
	}
	// Missing a cause costs W and a false alarm 1; the Bayes verdict takes the cheaper.
	loss := func(causes, guesses int32) float64 {
		if missed := p.weight * float64(causes); missed < float64(guesses-causes) {
			return missed
		}
		return float64(guesses - causes)
	}
	var m merit
	for i := range p.slots {
		s := &p.slots[i]
		m.risk += loss(s.failing, p.failing[s.cell]) + loss(s.guesses-s.failing, p.sizes[s.cell]-p.failing[s.cell])
		s.failing = 0
	}
	for cell, failing := range p.failing {
		if n, f := float64(p.sizes[cell]), float64(failing); 0 < f && f < n {
			m.information += math.Round(1e3 * (f*math.Log2(n/f) + (n-f)*math.Log2(n/(n-f))))
		}
	}
	return m
}
