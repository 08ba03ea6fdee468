package covary

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/covary/covary/compose"
	"github.com/covary/covary/cover"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

type (
	// Loops says how far the loops of a structure are unfolded.
	Loops = compose.Loops
	// Integration says how a child's suite is covered as a parameter of its parent.
	Integration = model.Integration
	// NestedSuite is a suite of a structured model; compose.Read reads what its Write writes.
	NestedSuite = compose.Suite
)

const (
	RoundTrip = compose.RoundTrip // each loop once, from each component on it
	EdgePair  = compose.EdgePair  // each child within each child
	PrimePath = compose.PrimePath // each longest chain that repeats no component, and each round trip

	OneWay = model.OneWay // each of a child's tests occurs
	TWay   = model.TWay   // each occurs with every combination of the parent's other parameters
)

// ComposeOptions configures Compose. The zero value gives a pairwise integration suite.
type ComposeOptions struct {
	// Options applies to each component, with Time shared among them. Cover, MaxRows, Extend and DontCare must be unset.
	Options
	Unit        string      // if set, cover only this component, with defaults elsewhere
	Integration Integration // for the children that name none; OneWay by default
	Loops       Loops
}

// Composition is the suite of a structured model.
type Composition struct {
	*NestedSuite
	LowerBound  int // no suite built in this way has fewer tests
	SolverCalls int // in covering the components
	Warnings    []Diagnostic
}

// Compose makes a suite of a structured model: one that has components.
func Compose(ctx context.Context, m *Model, opt ComposeOptions) (*Composition, error) {
	if opt.MaxRows > 0 || opt.Extend != nil || opt.DontCare {
		return nil, model.Errorf(model.Pos{}, "a row budget, rows to extend and free cells apply to one component's flat suite, not to a nested one")
	}
	if err := checkWhole(m, opt.Cover); err != nil {
		return nil, err
	}
	if opt.Unit == "" && opt.Time > 0 {
		opt.Time = max(opt.Time/time.Duration(len(m.Components)), 1)
	}
	var c Composition
	nest := compose.Options{Integration: opt.Integration, Loops: opt.Loops, Generate: func(flat *Model) ([]Row, error) {
		own := opt.Options
		own.Strength = strengthWithin(flat, own.Strength)
		result, err := Generate(ctx, flat, own)
		if err != nil {
			return nil, err
		}
		c.SolverCalls, c.Warnings = c.SolverCalls+result.SolverCalls, append(c.Warnings, result.Warnings...)
		if flat.Name == m.Components[0].Model.Name || opt.Unit != "" {
			c.LowerBound = result.LowerBound
		}
		return result.Rows, nil
	}}
	unit, err := findComponent(m, cmp.Or(opt.Unit, m.Components[0].Model.Name))
	switch {
	case err != nil:
	case opt.Unit != "":
		c.NestedSuite, err = compose.Unit(ctx, m, unit, nest)
	default:
		c.NestedSuite, err = compose.Integrate(ctx, m, nest)
	}
	if err != nil {
		return nil, err
	}
	return &c, nil
}

// checkWhole refuses what would be lost on the way from a structure to its components.
func checkWhole(m *Model, cover Cover) error {
	own := 0
	for _, c := range m.Components {
		own += len(c.Model.Constraints)
	}
	switch {
	case len(m.Components) == 0:
		return model.Errorf(model.Pos{}, "the model has no components")
	case len(m.Constraints) > own, cover != "" && cover != CoverConcrete && cover != CoverAll && cover != CoverLeaves:
		return needsComponent(m, "assumptions, added constraints and a choice of parameters apply to one component at a time")
	}
	return nil
}

func needsComponent(m *Model, why string) error {
	return &Diagnostic{Pos: m.Components[0].Pos, Message: why, Hint: "choose one with --component: " + strings.Join(componentNames(m), ", ")}
}

// CheckFlat returns an error for a structured model, whose tests are no rows.
func CheckFlat(m *Model) error {
	if len(m.Components) == 0 {
		return nil
	}
	return needsComponent(m, "this needs a flat model, and the model has components")
}

// strengthWithin lowers a strength to the number of parameters that a component has to cover.
func strengthWithin(m *Model, strength int) int {
	inputs := 0
	for _, p := range m.Params {
		if !p.Output {
			inputs++
		}
	}
	return min(strength, inputs)
}

func componentNames(m *Model) (names []string) {
	for _, c := range m.Components {
		names = append(names, c.Model.Name)
	}
	return names
}

func findComponent(m *Model, name string) (int, error) {
	names := componentNames(m)
	i := slices.Index(names, name)
	if i >= 0 {
		return i, nil
	}
	d := model.Errorf(model.Pos{}, "the model has no component %q", name)
	if d.Hint = text.DidYouMean(name, names); d.Hint == "" && names != nil {
		d.Hint = "its components are " + strings.Join(names, ", ")
	}
	return i, d
}

// Component returns the flat model of one component: its attributes, and the number of each child.
func Component(m *Model, name string) (*Model, error) {
	i, err := findComponent(m, name)
	if err != nil {
		return nil, err
	}
	if c := m.Components[i]; len(c.Model.Params) == 0 {
		return nil, model.Errorf(c.Pos, "%q has neither attributes nor children", name)
	}
	return m.Components[i].Model, nil
}

// NestedVerdict is what VerifyNested found.
type NestedVerdict struct {
	Components   []SuiteVerdict
	Paths        int      // that the loop criterion asks for
	MissingPaths []string // such as "path > fileset > path"
}

// OK reports whether every component and path is covered, by valid elements.
func (v *NestedVerdict) OK() bool {
	return v.MissingPaths == nil && !slices.ContainsFunc(v.Components, func(c SuiteVerdict) bool { return !c.OK() })
}

// VerifyNested is Verify for each component of a structured suite, and a check that its loops are unfolded.
func VerifyNested(ctx context.Context, s *NestedSuite, loops Loops, opts VerifyOptions) (v *NestedVerdict, err error) {
	if err := checkWhole(s.Model, opts.Cover); err != nil {
		return nil, err
	}
	v = new(NestedVerdict)
	for _, flat := range s.Flatten() {
		c, own := SuiteVerdict{Verdict: new(Verdict), Suite: flat}, opts
		if own.Strength = strengthWithin(flat.Model, opts.Strength); strengthWithin(flat.Model, 1) > 0 {
			c, err = VerifySuite(ctx, flat, own)
		} else if c.Faults, err = cover.Invalid(ctx, flat.Model, flat.Rows, opts.Jobs); err == nil {
			c.Wrong, err = wrongSubstitutions(ctx, flat, c.Faults)
		}
		if err != nil {
			return nil, err
		}
		v.Components = append(v.Components, c)
	}
	v.MissingPaths, v.Paths, err = s.MissingPaths(ctx, loops)
	return v, err
}

// ReadComponentSuite reads rows of one component of a structured model, which may have been
// narrowed: those of a flat suite, or all its elements in a nested one. The name appears in messages.
func ReadComponentSuite(ctx context.Context, whole, component *Model, name string, data []byte, opts table.BindOptions) (*table.Bound, error) {
	if !compose.IsNested(data) {
		return table.Read(ctx, name, bytes.NewReader(data), component, opts)
	}
	i, err := findComponent(whole, component.Name)
	if err != nil {
		return nil, err
	}
	nested, err := compose.Read(name, data, whole)
	if err != nil {
		return nil, err
	}
	flat := nested.Flatten()[i]
	flat.Model = component
	return flat, nil
}
