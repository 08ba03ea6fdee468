package lint

import (
	"fmt"
	"math"
	"strings"

	"github.com/covary/covary/model"
)

// wording finds what shows in the text of a model, with no reasoning about rows.
func wording(m *model.Model) (findings []Finding) {
	for _, w := range m.Warnings {
		message := w.Message
		if w.Hint != "" {
			message += "; " + w.Hint
		}
		findings = append(findings, newFinding(Reading, w.Pos.String(), message, w.Pos))
	}
	for _, c := range m.Constraints {
		if c.Origin != model.Stated {
			continue
		}
		add := func(kind Kind, message string) {
			findings = append(findings, newFinding(kind, m.Quote(c), message, c.Pos))
		}
		nested := false
		c.Expr.Walk(func(e *model.Expr) {
			nested = nested || e.Op == model.OpImplies && e.Args[0].Op == model.OpImplies
			if message := outsideDomain(m, e); message != "" {
				add(OutOfDomain, message)
			}
		})
		if nested && hasBareChain(c.Text) {
			add(Chain, "a => b => c is read as (a => b) => c, not as a => (b => c); add parentheses")
		}
	}
	return findings
}

// constant returns the number that e spells out, if it does.
func constant(e *model.Expr) (int64, bool) {
	if e.Op == model.OpNeg {
		n, ok := constant(e.Args[0])
		return -n, ok
	}
	return e.Int, e.Op == model.OpInt
}

// outsideDomain describes a test of a parameter for equality with a number that it
// never has, or for order against one beyond its range. For anything else it is "".
func outsideDomain(m *model.Model, e *model.Expr) string {
	if !e.IsComparison() {
		return ""
	}
	subject, other := e.Args[0], e.Args[1]
	below, above := e.Op == model.OpLt, e.Op == model.OpGt
	if subject.Op != model.OpParam {
		subject, other, below, above = other, subject, above, below
	}
	n, isConstant := constant(other)
	if subject.Op != model.OpParam || !isConstant || m.Params[subject.Param].Drawn {
		return ""
	}
	param := &m.Params[subject.Param]
	least, most, listed := int64(math.MaxInt64), int64(math.MinInt64), false
	for i := range param.Values {
		if value := param.Values[i].Number(); value != model.NaN {
			least, most, listed = min(least, value), max(most, value), listed || value == n
		}
	}
	switch {
	case n < least || n > most:
		return fmt.Sprintf("%s is compared with %d, but its values run from %d to %d", param.Name, n, least, most)
	case below && n == least:
		return fmt.Sprintf("%s has no value below %d", param.Name, n)
	case above && n == most:
		return fmt.Sprintf("%s has no value above %d", param.Name, n)
	case !listed && (e.Op == model.OpEq || e.Op == model.OpNe):
		return fmt.Sprintf("%s is compared with %d, which is not one of its values", param.Name, n)
	}
	return ""
}

// hasBareChain reports whether two arrows stand in the same parentheses. It reads
// the text, because an expression does not remember its parentheses.
func hasBareChain(text string) bool {
	arrow := []bool{false} // for each open parenthesis
	var closer byte
	for i := 0; i < len(text); i++ {
		switch c, top := text[i], len(arrow)-1; {
		case closer != 0 && c == '\\':
			i++
		case closer != 0:
			if c == closer {
				closer = 0
			}
		case c == '"' || c == '\'' || c == '`':
			closer = c
		case c == '(':
			arrow = append(arrow, false)
		case c == ')' && top > 0:
			arrow = arrow[:top]
		case c == ',':
			arrow[top] = false
		case strings.HasPrefix(text[i:], "<=>"), strings.HasPrefix(text[i:], "<->"):
			arrow[top] = false
			i += 2
		case strings.HasPrefix(text[i:], "=>"), strings.HasPrefix(text[i:], "->"):
			if arrow[top] {
				return true
			}
			arrow[top] = true
		}
	}
	return false
}
