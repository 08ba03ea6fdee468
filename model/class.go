package model

// Class is an equivalence class of raw values: a group of texts or, if it has no
// members, an interval of numbers, whose bounds may be infinite.
type Class struct {
	Members           []string
	Low, High         float64
	OpenLow, OpenHigh bool // that bound is left out
}

// Has reports whether an interval holds x.
func (c *Class) Has(x float64) bool {
	return c.Members == nil && (c.Low < x || c.Low == x && !c.OpenLow) && (x < c.High || x == c.High && !c.OpenHigh)
}

// FirstWithClasses returns the first parameter whose values are classes, or nil.
func (m *Model) FirstWithClasses() *Param {
	for p := range m.Params {
		if m.Params[p].Classes != nil {
			return &m.Params[p]
		}
	}
	return nil
}

// CheckClasses finds a constraint that compares classes with a number that is no
// position of one. Its writer meant a raw value, and it would silently mean something else.
func (m *Model) CheckClasses() error {
	if m.FirstWithClasses() == nil {
		return nil
	}
	for _, c := range m.Constraints {
		var fault *Diagnostic
		c.Expr.Walk(func(e *Expr) {
			for side := 0; side < 2 && e.IsComparison(); side++ {
				name, number := e.Args[side], e.Args[1-side]
				if name.Op != OpParam || number.Op != OpInt {
					continue
				}
				if p := &m.Params[name.Param]; p.Classes != nil && (number.Int < 0 || number.Int >= int64(len(p.Classes))) {
					fault = Errorf(c.Pos, "%s has no class %d", p.Name, number.Int)
					fault.Hint = "a constraint names a class by its position: 0 stands for " + p.Values[0].Text
				}
			}
		})
		if fault != nil {
			return fault
		}
	}
	return nil
}
