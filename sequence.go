package covary

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/covary/covary/cover/orderings"
	"github.com/covary/covary/gen/sequence"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

type (
	// Events are what a sequence test puts in order, with the rules on their order.
	// Make them with NewEvents.
	Events = model.Events
	// Ordering lists events by their positions in Events.Names, earliest first.
	Ordering = model.Ordering
	// SequenceProgress is the state of a run of Sequence.
	SequenceProgress = sequence.Progress
	// SequenceVerdict is the result of VerifySequence.
	SequenceVerdict = orderings.Report
)

// OrderRules limit the order of events. Each rule lists two or more events,
// separated by commas as in a line of CSV.
type OrderRules struct {
	Before []string // "a,b,c": every test has a before b, and b before c
	Forbid []string // "a,b,c": no test has all of these in this order, whatever lies between
}

// NewEvents checks the names of some events, and reads the rules on their order.
func NewEvents(names []string, rules OrderRules) (*Events, error) {
	if len(names) > model.MaxEvents {
		return nil, model.Limitf(model.Pos{}, "%d events are more than the limit of %d; list fewer", len(names), model.MaxEvents)
	}
	events, positions := &Events{Names: slices.Clone(names)}, map[string]int{}
	for i, name := range names {
		if strings.TrimSpace(name) == "" || !utf8.ValidString(name) || strings.ContainsAny(name, "\x00\r\n") {
			return nil, model.Errorf(model.Pos{}, "%q cannot name an event: a name is one line of UTF-8 text", name)
		}
		if _, ok := positions[name]; ok {
			return nil, model.Errorf(model.Pos{}, "the event %q is listed twice", name)
		}
		positions[name] = i
	}
	for _, rule := range rules.Before {
		order, err := readOrder(events, positions, rule)
		if err != nil {
			return nil, err
		}
		for i := 1; i < len(order); i++ {
			events.Bans = append(events.Bans, model.Ban{Order: Ordering{order[i], order[i-1]}, Text: names[order[i-1]] + " before " + names[order[i]]})
		}
	}
	for _, rule := range rules.Forbid {
		order, err := readOrder(events, positions, rule)
		if err != nil {
			return nil, err
		}
		events.Bans = append(events.Bans, model.Ban{Order: order, Text: "never " + strings.Join(events.Named(order), " then ")})
	}
	return events, nil
}

func readOrder(events *Events, positions map[string]int, rule string) (Ordering, error) {
	reader := csv.NewReader(strings.NewReader(rule))
	reader.TrimLeadingSpace = true
	lines, err := reader.ReadAll()
	if err != nil || len(lines) != 1 || len(lines[0]) < 2 {
		d := model.Errorf(model.Pos{}, "the rule %q is not a list of two or more events", rule)
		d.Hint = `separate them with commas, and quote a name that holds one: open,"save, then close"`
		return nil, d
	}
	var order Ordering
	for _, name := range lines[0] {
		event, ok := positions[name]
		if !ok {
			event, ok = positions[strings.TrimSpace(name)]
		}
		if !ok {
			d := table.UnknownEvent(events, name)
			d.Message = fmt.Sprintf("in the rule %q, %s", rule, d.Message)
			return nil, d
		}
		if slices.Contains(order, event) {
			return nil, model.Errorf(model.Pos{}, "the rule %q names %q twice, and a test holds each event once", rule, name)
		}
		order = append(order, event)
	}
	return order, nil
}

// SequenceOptions configures Sequence. Strength, Effort, Time and Seed are as in Options.
type SequenceOptions struct {
	Strength int
	Effort   Effort
	Time     time.Duration
	Seed     uint64
	Progress func(SequenceProgress) // called often
}

// SequenceResult is a sequence covering array.
type SequenceResult = sequence.Result

// Sequence makes tests that each hold every event once and keep the rules, and
// that between them hold every order of any t events that the rules allow.
// It returns a *VoidError when the rules allow no test. If ctx ends while the
// array is being shrunk, the result is the best until then.
func Sequence(ctx context.Context, events *Events, opt SequenceOptions) (*SequenceResult, error) {
	t, err := sequenceStrength(events, opt.Strength)
	if err != nil {
		return nil, err
	}
	engine := sequence.Options{Work: opt.Effort.Scale() * sequence.NormalWork(len(events.Names), t), Seed: opt.Seed, Progress: opt.Progress}
	if opt.Time > 0 {
		engine.Work, engine.Deadline = math.MaxInt64, time.Now().Add(opt.Time)
	}
	result, err := sequence.Generate(ctx, events, t, engine)
	if err != nil {
		return nil, err
	}
	for i, test := range result.Tests {
		if reason := orderings.Invalid(events, test); reason != "" {
			return nil, fmt.Errorf("internal error: generated test %d %s", i+1, reason)
		}
	}
	return &result, nil
}

// VerifySequence checks that tests are valid, and hold every order of strength
// events that the rules allow. It lists up to maxMissing orders that they lack.
// Zeros stand for DefaultStrength and DefaultMaxMissing.
func VerifySequence(ctx context.Context, events *Events, tests []Ordering, strength, maxMissing int) (*SequenceVerdict, error) {
	t, err := sequenceStrength(events, strength)
	if err != nil {
		return nil, err
	}
	return orderings.Verify(ctx, events, tests, t, cmp.Or(maxMissing, DefaultMaxMissing))
}

func sequenceStrength(events *Events, strength int) (int, error) {
	t := cmp.Or(strength, DefaultStrength)
	const span = "the strength of a sequence array is from 2 to %d, not %d"
	if t < 2 {
		return 0, model.Errorf(model.Pos{}, span, model.MaxSequenceStrength, t)
	}
	if t > model.MaxSequenceStrength {
		return 0, model.Limitf(model.Pos{}, span+"; lower the strength", model.MaxSequenceStrength, t)
	}
	if n := len(events.Names); n < t {
		d := model.Errorf(model.Pos{}, "strength %d needs at least %d events, and got %s", t, t, text.Counted(n, "event"))
		if n == 1 && strings.ContainsAny(events.Names[0], ", ") {
			d.Hint = "give each event as an argument of its own"
		}
		return 0, d
	}
	return t, nil
}
