package locate

import (
	"context"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// maxDraws resolves probabilities down to a twentieth of the doubt that DefaultConfidence leaves.
const maxDraws = 2000

// sample stands for the posterior when tests are chosen: equally likely guesses at all the causes.
type sample struct {
	combinations []model.Tuple
	origin       []int     // for each combination, a failing test that holds it
	guesses      [][]int32 // positions in combinations
}

// draw picks an explanation of each part and a combination from each of its
// classes, many times over. Picks are evenly spaced, which is steadier than at random.
func (a *Analysis) draw(ctx context.Context, random *rng.Rand) (*sample, error) {
	// queue is the guesses that wait for a combination from one class.
	type queue struct {
		guesses []int
		served  int
		passed  float64 // the priors of the combinations scanned so far
	}
	queues := map[*class]*queue{}
	turns := make([]int, maxDraws)
	for i := range turns {
		turns[i] = i
	}
	for _, p := range a.parts {
		explanations, err := p.explain(ctx)
		if err != nil {
			return nil, err
		}
		rng.Shuffle(random, turns)
		x, passed := 0, explanations[0].share
		for i, guess := range turns {
			for passed < (float64(i)+0.5)/maxDraws && x+1 < len(explanations) {
				x++
				passed += explanations[x].share
			}
			for _, c := range explanations[x].classes {
				if queues[c] == nil {
					queues[c] = &queue{}
				}
				queues[c].guesses = append(queues[c].guesses, guess)
			}
		}
	}
	needed := make([]bool, a.Failed) // failing tests under which the scan meets a class with a queue
	for _, c := range a.classes.list {
		if q := queues[c]; q != nil {
			needed[first(c.failures)] = true
			rng.Shuffle(random, q.guesses) // or the picks from two classes would rise together
		}
	}
	s := &sample{guesses: make([][]int32, maxDraws)}
	err := a.locator.scan(ctx, a.evidence, a.Order, func(at *scan) {
		c := a.classes.of(at.failures)
		q := queues[c]
		if q == nil {
			return
		}
		q.passed += at.prior
		due := min(int(q.passed/c.sum*float64(len(q.guesses))+0.5), len(q.guesses))
		if due == q.served {
			return
		}
		for _, guess := range q.guesses[q.served:due] {
			s.guesses[guess] = append(s.guesses[guess], int32(len(s.combinations)))
		}
		q.served = due
		s.combinations = append(s.combinations, pick(a.evidence.failed[at.failure], at.params))
		s.origin = append(s.origin, at.failure)
	}, func(f int) bool { return !needed[f] })
	return s, err
}
