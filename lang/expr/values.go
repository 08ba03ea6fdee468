package expr

import (
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// Truth reads "true" or "false" in any letter case.
func Truth(s string) (truth, ok bool) {
	truth = strings.EqualFold(s, "true")
	return truth, truth || strings.EqualFold(s, "false")
}

// Float reads a number in decimal, exponent or hexadecimal notation.
func Float(s string) (float64, bool) {
	if len(s) == 1 && startsWithDigit(s) {
		return float64(s[0] - '0'), true
	}
	digits := strings.TrimLeft(s, "+-.")
	if !startsWithDigit(digits) || strings.Contains(s, "_") {
		return 0, false
	}
	if len(digits) > 2 && digits[1]|0x20 == 'x' {
		s += "p0"
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil
}

// Integer reads a whole number in decimal.
func Integer(s string) (int64, bool) {
	if !startsWithDigit(strings.TrimLeft(s, "+-")) {
		return 0, false // spares ParseInt's error value
	}
	n, err := strconv.ParseInt(s, 10, 64)
	return n, err == nil && n != model.NaN
}

// Range appends the integers from first to last, step apart, to a parameter's values.
func Range(p *model.Param, first, last, step int64) error {
	if first > last || step <= 0 {
		return model.Errorf(p.Pos, "the range from %d to %d of %q holds no value", first, last, p.Name)
	}
	steps := uint64(last-first) / uint64(step)
	if steps >= uint64(max(model.MaxValues-len(p.Values), 0)) {
		return model.Limitf(p.Pos, "%q has more than %d values; list those that matter", p.Name, model.MaxValues)
	}
	for i := range int64(steps) + 1 {
		n := first + i*step
		p.Values = append(p.Values, model.Value{Text: strconv.FormatInt(n, 10), Int: n})
	}
	return nil
}

// Repeated returns the position of the first value that equals an earlier one, or -1.
func Repeated(p *model.Param, rules Rules) int {
	type key struct {
		text   string
		number int64
	}
	seen := map[key]bool{}
	for v := range p.Values {
		k := key{number: p.Values[v].Int}
		if p.Kind != model.Int {
			if k.text = p.Values[v].Text; !rules.ExactValues {
				k.text = strings.ToLower(k.text)
			}
		}
		if seen[k] {
			return v
		}
		seen[k] = true
	}
	return -1
}
