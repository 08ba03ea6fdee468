package acts

import (
	"math"
	"strconv"
	"strings"

	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// writer holds what the text and XML writers share.
type writer struct {
	export.Target
	strings.Builder
	model       *model.Model
	extended    bool            // Covary's additions may be used
	starts      map[string]bool // the first words of longer names, which a reader would go on from
	constraints []model.Constraint
	warnings    []model.Diagnostic
}

// newWriter checks that the format can express m, and lowers its constraints.
func newWriter(m *model.Model, name string, holds export.Parts, extended bool) (w *writer, err error) {
	w = &writer{model: m, extended: extended, starts: map[string]bool{}}
	w.Target = export.Target{
		Name:  name,
		Holds: holds | export.InvalidValues | export.Relations | export.Tests | export.BaseChoices,
		Signs: export.CSigns, Param: w.spellName, Setting: w.setting,
	}
	w.Signs[model.OpNeg] = "-"
	if extended {
		w.Signs[model.OpIff], w.Signs[model.OpCount] = "<=>", "count"
	} else {
		w.Computes = fitsJavaInt
	}
	if w.warnings, err = w.Check(m); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for i := range m.Params {
		p := &m.Params[i]
		if err := w.checkParam(p); err != nil {
			return nil, err
		}
		if end := strings.IndexFunc(p.Name, func(c rune) bool { return !export.IsIdentifier("_" + string(c)) }); end > 0 {
			w.starts[p.Name[:end]] = true
		}
		key := strings.ToLower(p.Name)
		if seen[key] && !extended {
			return nil, w.refusef(p.Pos, "the name %q, which differs from another only in letter case", p.Name)
		}
		seen[key] = true
	}
	w.constraints, err = w.Lower(m, m.Constraints)
	return w, err
}

// fitsJavaInt reports whether ACTS can compute a term in 32 bits. Sums and
// products wrap around without harm until they are compared or divided.
func fitsJavaInt(m *model.Model, term *model.Expr) bool {
	if !term.IsComparison() && term.Op != model.OpDiv && term.Op != model.OpMod {
		return true
	}
	fits := true
	for _, side := range term.Args {
		lo, hi, _ := m.Range(side)
		fits = fits && math.MinInt32 < lo && hi <= math.MaxInt32
	}
	return fits
}

func (w *writer) refusef(pos model.Pos, format string, args ...any) error {
	d := w.Refusef(pos, format, args...)
	if !w.extended {
		d.Hint = "the format acts-extended, which only Covary reads, takes more"
	}
	return d
}

func (w *writer) checkParam(p *model.Param) error {
	_, isTruth := expr.Truth(p.Name)
	if !export.IsTrimmedLine(p.Name) || strings.ContainsAny(p.Name, "`\"") || !w.extended && (isTruth || !export.IsIdentifier(p.Name)) {
		return w.refusef(p.Pos, "the name %q", p.Name)
	}
	if v := expr.Repeated(p, expr.Rules{}); v >= 0 {
		return w.Refusef(p.Pos, "the value %q of %q, which differs from another only in letter case", p.Values[v].Text, p.Name)
	}
	for _, v := range p.Values {
		ok := isPlain(v.Text) && (p.Kind != model.Int || v.Text == strconv.Itoa(int(int32(v.Int))))
		if w.extended {
			// An empty cell or a star would no longer be free in a test set.
			ok = export.IsTrimmedLine("."+v.Text+".") && !strings.Contains(v.Text, `"`) &&
				(len(w.model.Tests) == 0 || strings.Trim(v.Text, "* \t") != "")
		}
		if !ok {
			return w.refusef(p.Pos, "the value %q of %q", v.Text, p.Name)
		}
	}
	return nil
}

// isPlain reports whether a value can stand in a list without quotes.
func isPlain(value string) bool {
	return export.IsTrimmedLine(value) && value != "*" && !strings.ContainsAny(value, `,;"\`) &&
		!strings.ContainsAny(value[:1], "[{") && !strings.Contains(value, " -- ")
}

func (w *writer) spellName(p *model.Param) string {
	if export.IsIdentifier(p.Name) && !w.starts[p.Name] {
		return p.Name
	}
	return export.Quote(p.Name, "`", "`")
}

func (w *writer) setting(p *model.Param, value int, holds bool) string {
	switch p.Kind {
	case model.Bool:
		return w.Literal(p, value, holds)
	case model.Int:
		return w.Equality(p, p.Values[value].Text, holds)
	}
	return w.Equality(p, export.Quote(p.Values[value].Text, `"`, `"`), holds)
}

// spellValue returns a value, a boolean's in the spelling of its source.
func spellValue(p *model.Param, v int) string {
	for _, written := range p.Written {
		if strings.EqualFold(written, p.Values[v].Text) {
			return written
		}
	}
	return p.Values[v].Text
}
