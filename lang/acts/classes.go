package acts

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

const classForm = "classes are intervals, as in (*,0], (0,2.5), [2.5,*), or groups, as in {red, pink}, {blue}"

// ReadClasses reads one parameter, written NAME=CLASSES. Plain numbers are
// boundaries, each of which belongs to the class above it.
func ReadClasses(src *text.Source) (model.Param, error) {
	r := newReader(src, &model.Model{})
	name, list, _ := text.Span{Text: src.Text}.Cut("=")
	if list.Text == "" {
		return model.Param{}, r.hinted(list.Offset, "write NAME=0,2.5 for boundaries; "+classForm, "expected the classes of %s", name.Text)
	}
	p := model.Param{Name: name.Text, Pos: src.Pos(name.Offset)}
	classes := splitClasses(list)
	if !strings.ContainsAny(list.Text, "([{") {
		low := "(*"
		for i, boundary := range classes {
			classes[i].Text, low = low+","+boundary.Text+")", "["+boundary.Text
		}
		classes = append(classes, text.Span{Text: low + ",*)", Offset: list.End()})
	}
	if err := r.declareClasses(p, classes); err != nil {
		return model.Param{}, err
	}
	return r.Model.Params[0], nil
}

// splitClasses cuts a list at the commas that are outside brackets and quotes.
func splitClasses(list text.Span) (classes []text.Span) {
	start, closers, quoted := 0, "", false
	for i := 0; i <= len(list.Text); i++ {
		switch {
		case i == len(list.Text), list.Text[i] == ',' && closers == "":
			if class := list.Slice(start, i); class.Text != "" {
				classes = append(classes, class)
			}
			start = i + 1
		case list.Text[i] == '"':
			quoted = !quoted
		case quoted:
		case closers == "" && list.Text[i] == '{':
			closers = "}"
		case closers == "" && (list.Text[i] == '(' || list.Text[i] == '['):
			closers = ")]"
		case strings.IndexByte(closers, list.Text[i]) >= 0:
			closers = ""
		}
	}
	return classes
}

// declareClasses adds a parameter whose values are CCM's classes. As in CCM,
// constraints see each as its position.
func (r *reader) declareClasses(p model.Param, written []text.Span) error {
	if len(written) > model.MaxValues {
		return model.Limitf(p.Pos, "%q has more than %d classes", p.Name, model.MaxValues)
	}
	p.Kind = model.Int
	members := map[string]bool{}
	for v, span := range written {
		if strings.HasPrefix(span.Text, "{") != strings.HasPrefix(written[0].Text, "{") {
			return r.hinted(span.Offset, classForm, "the classes of %s must be all intervals or all groups", p.Name)
		}
		class, name, err := r.class(span, members)
		if err != nil {
			return err
		}
		p.Classes, p.Values = append(p.Classes, class), append(p.Values, model.Value{Text: name, Int: int64(v)})
	}
	if len(members) == 0 {
		if err := r.separate(&p, written); err != nil {
			return err
		}
	}
	return r.Declare(p)
}

// class reads one class, and gives it a name. It adds a group's members to those seen.
func (r *reader) class(span text.Span, seen map[string]bool) (class model.Class, name string, err error) {
	group := item{Span: span}
	if !group.strip('{', '}') {
		return r.interval(span)
	}
	items, err := r.items(nil, group.Span)
	if err != nil {
		return class, "", err
	}
	if len(items) == 0 {
		return class, "", r.hinted(span.Offset, classForm, "this group is empty")
	}
	for _, it := range items {
		key := strings.ToLower(it.Text)
		if it.base || it.invalid {
			return class, "", r.hinted(it.Offset, "put a value with brackets or a semicolon in double quotes", "a group cannot hold base choices or invalid values")
		} else if seen[key] {
			return class, "", r.Source.Errorf(it.Offset, "%q is listed twice (letter case does not count)", it.Text)
		}
		class.Members, seen[key] = append(class.Members, it.Text), true
	}
	return class, "{" + strings.Join(class.Members, ",") + "}", nil
}

// interval also takes a number, for the interval that holds just that.
func (r *reader) interval(span text.Span) (class model.Class, name string, err error) {
	written := span.Text
	if _, single := expr.Float(written); single {
		written = "[" + written + "," + written + "]"
	}
	last := len(written) - 1
	if last < 1 || !strings.Contains("([", written[:1]) || !strings.Contains(")]", written[last:]) {
		return class, "", r.hinted(span.Offset, classForm, "%q is no class", span.Text)
	}
	low, high, _ := strings.Cut(written[1:last], ",")
	low, high = strings.TrimSpace(low), strings.TrimSpace(high)
	class = model.Class{Low: math.Inf(-1), High: math.Inf(1), OpenLow: written[0] == '(', OpenHigh: written[last] == ')'}
	for i, bound := range []*float64{&class.Low, &class.High} {
		if number := [...]string{low, high}[i]; number != "*" {
			var ok bool
			if *bound, ok = expr.Float(number); !ok {
				return class, "", r.hinted(span.Offset, classForm, "a bound is a number or *, not %q", number)
			}
		}
	}
	if class.Low >= class.High && !class.Has(class.Low) {
		return class, "", r.hinted(span.Offset, "the lower bound comes first", "the interval %s holds no number", written)
	}
	return class, written[:1] + low + "," + high + written[last:], nil
}

// separate gives a boundary that two intervals claim to the upper one, and refuses any other overlap.
func (r *reader) separate(p *model.Param, written []text.Span) error {
	ascending := make([]int, len(p.Classes))
	for v := range ascending {
		ascending[v] = v
	}
	slices.SortStableFunc(ascending, func(a, b int) int {
		return cmp.Or(cmp.Compare(p.Classes[a].Low, p.Classes[b].Low), cmp.Compare(p.Classes[a].High, p.Classes[b].High))
	})
	for i, above := range ascending[min(1, len(ascending)):] {
		below := ascending[i]
		lower, upper := &p.Classes[below], &p.Classes[above]
		shared := lower.Has(upper.Low) && upper.Has(upper.Low)
		if lower.High > upper.Low || shared && lower.Low == lower.High {
			return r.Source.Errorf(written[above].Offset, "the intervals %s and %s overlap", p.Values[below].Text, p.Values[above].Text)
		}
		if shared {
			lower.OpenHigh, p.Values[below].Text = true, strings.TrimSuffix(p.Values[below].Text, "]")+")"
		}
	}
	return nil
}
