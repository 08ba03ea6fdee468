package lint

import (
	"strings"

	"github.com/covary/covary/model"
)

func selected(feature int) model.Setting   { return model.Setting{Param: feature, Value: model.True} }
func deselected(feature int) model.Setting { return model.Setting{Param: feature, Value: model.False} }

// deadValues finds the values that no test can hold. For a boolean, that makes it dead or core.
func (l *linter) deadValues() {
	for p := range l.m.Params {
		param := &l.m.Params[p]
		for v, value := range param.Values {
			tuple := model.Tuple{{Param: p, Value: v}}
			if value.Role == model.NotApplicable || param.Drawn || l.oracle.Live(tuple[0]) {
				continue
			}
			subject := l.m.Describe(tuple)
			f := newFinding(Dead, subject, "no valid row has "+subject, param.Pos)
			switch {
			case value.Role == model.Invalid:
				minimal, dead := l.prove(l.anyTest, question{tuple: tuple})
				if !dead {
					continue
				}
				f.Message, f.Because = "no negative test can have the invalid value "+subject, l.reasons(minimal)
			case param.Kind == model.Bool:
				f = l.fixedBoolean(param, v == model.False)
				fallthrough
			default:
				f.Because = l.because(l.positive, tuple)
			}
			f.Values = tuple
			l.add(f)
		}
	}
}

func (l *linter) fixedBoolean(param *model.Param, always bool) Finding {
	state := "selected"
	if l.m.Groups == nil {
		state = "true"
	}
	if !always {
		return newFinding(Dead, param.Name, param.Name+" can never be "+state, param.Pos)
	}
	f := newFinding(Core, param.Name, param.Name+" is always "+state, param.Pos)
	if l.m.Groups == nil { // a tree is meant to have a core, but a parameter is meant to vary
		f.Severity = Warning
	}
	return f
}

// falseOptionals finds the features that the tree offers as a choice, and that a live parent cannot do without.
func (l *linter) falseOptionals() {
	for _, g := range l.m.Groups {
		if g.Kind == model.MandatoryGroup || !l.oracle.Live(selected(g.Parent)) {
			continue
		}
		for _, child := range g.Children {
			without := model.Tuple{deselected(child), selected(g.Parent)}
			if l.oracle.Possible(without) {
				continue
			}
			param := &l.m.Params[child]
			f := newFinding(FalseOptional, param.Name, param.Name+" is declared as a choice, but "+l.m.Params[g.Parent].Name+" is never selected without it", param.Pos)
			f.Values, f.Because = without, l.because(l.positive, without)
			l.add(f)
		}
	}
}

// atomicSet reports booleans that are equal in every valid row.
func (l *linter) atomicSet(members []int) {
	names, unequal := make([]string, len(members)), make([]model.Tuple, len(members))
	for i, p := range members {
		// All are equal when each implies the next, round a circle.
		names[i], unequal[i] = l.m.Params[p].Name, model.Tuple{selected(p), deselected(members[(i+1)%len(members)])}
	}
	f := newFinding(AtomicSet, strings.Join(names, ", "), someOf(names)+" always go together", l.m.Params[members[0]].Pos)
	f.Because = l.because(l.positive, unequal...)
	l.add(f)
}
