package acts

import (
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// relationLine lists parameters, and last the strength.
type relationLine struct {
	Entries []expr.Atom `parser:"'(' @@ (',' @@)* ')'"`
}

var relationGrammar = expr.Grammar[relationLine]{Form: "a relation lists parameters and then a strength: R1 : (a, b, c, 3)"}

func (r *reader) relations(lines []text.Span) error {
	for _, line := range lines {
		label, body := cutLabel(line)
		r.scanner.Reset(body)
		parsed, err := relationGrammar.Parse(&r.scanner)
		if err != nil {
			return err
		}
		entries := make([]text.Span, len(parsed.Entries))
		for i := range entries {
			entries[i] = parsed.Entries[i].Span()
		}
		last := len(entries) - 1
		if err := r.relation(label, line.Offset, entries[:last], entries[last]); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) relation(label string, offset int, names []text.Span, strength text.Span) error {
	t, ok := expr.Integer(strength.Text)
	if !ok {
		return r.hinted(strength.Offset, relationGrammar.Form, "expected the strength, found %q", strength.Text)
	}
	params, err := r.Params(names)
	if err != nil {
		return err
	}
	if t < 1 || t > int64(len(params)) {
		return r.Source.Errorf(strength.Offset, "the strength must be from 1 to the number of parameters listed, %d", len(params))
	}
	r.Model.Relations = append(r.Model.Relations, model.Relation{Name: label, Params: params, Strength: int(t), Pos: r.Source.Pos(offset)})
	return nil
}
