// Package dimacs reads formulas in DIMACS CNF, with variables named in comments.
package dimacs

import (
	"strconv"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

// Detect reports whether the first line that is no comment starts with "p cnf".
func Detect(content string) bool {
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); line != "" && !isComment(line[0]) {
			return isHeader(strings.Fields(line[:min(len(line), 80)]))
		}
	}
	return false
}

func isComment(first byte) bool { return first == 'c' || first == 'C' }

func isHeader(words []string) bool {
	return len(words) >= 2 && strings.EqualFold(words[0], "p") && strings.EqualFold(words[1], "cnf")
}

type reader struct {
	*featuretree.Builder // nil before the header
	src                  *text.Source
	header               model.Pos
	variables, clauses   int // as the header states
	names                []naming
	literals             []model.Expr  // of variable 1, its negation, variable 2...
	clause               []*model.Expr // so far
	clausePos            model.Pos
}

// Read makes a boolean parameter of each variable, and a constraint of each clause.
func Read(src *text.Source) (*model.Model, error) {
	r := reader{src: src}
	pos, offset := model.Pos{File: src.Name}, 0
	for whole := range strings.Lines(src.Text) {
		pos.Line++
		offset += len(whole)
		line := text.Span{Text: whole, Offset: offset - len(whole)}
		for line.Text != "" && line.Text[0] <= ' ' {
			line = text.Span{Text: line.Text[1:], Offset: line.Offset + 1}
		}
		var err error
		switch {
		case line.Text == "":
		case isComment(line.Text[0]):
			r.comment(line.Text[1:], pos)
		case r.Builder == nil:
			err = r.readHeader(line, pos)
		case line.Text[0] == '%' && strings.Trim(src.Text[line.Offset+1:], "0 \t\n") == "":
			return r.finish() // as the SATLIB collection ends its files
		default:
			err = r.readClauses(line, pos)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.finish()
}

func (r *reader) readHeader(line text.Span, pos model.Pos) error {
	words := strings.Fields(line.Text)
	malformed := r.src.Errorf(line.Offset, `expected the header "p cnf VARIABLES CLAUSES"`)
	if !isHeader(words) || len(words) != 4 {
		return malformed
	}
	for i, count := range []*int{&r.variables, &r.clauses} {
		if strings.Trim(words[2+i], "0123456789") != "" {
			return malformed
		}
		*count, _ = strconv.Atoi(words[2+i]) // saturates, and then is past a limit
	}
	if r.variables > model.MaxParams {
		return model.Limitf(pos, "the formula has more than %d variables; slice it to those under test", model.MaxParams)
	}
	if r.clauses > model.MaxClauses {
		return model.Limitf(pos, "the formula has more than %d clauses; simplify it first", model.MaxClauses)
	}
	r.header = pos
	r.Builder = featuretree.New(r.variables, min(r.clauses, len(r.src.Text)/len("1 0\n")))
	// Names may come later, so the literals are made before the parameters.
	r.literals = make([]model.Expr, 0, 2*r.variables)
	for p := range r.variables {
		r.literals = append(r.literals, *model.Is(p, model.True), *model.Is(p, model.False))
	}
	return nil
}

// readClauses takes the numbers on a line. Clauses may span or share lines.
func (r *reader) readClauses(line text.Span, pos model.Pos) error {
	s := line.Text
	for i := 0; i < len(s); i++ {
		if s[i] <= ' ' {
			continue
		}
		start, negated, n := i, 0, 0
		if s[i] == '-' {
			negated = 1
			i++
		}
		for ; i < len(s) && s[i]-'0' <= 9 && n <= r.variables; i++ {
			n = 10*n + int(s[i]-'0')
		}
		if n > r.variables || i < len(s) && s[i] > ' ' || n == 0 && negated == 1 {
			return r.badLiteral(line.From(start))
		}
		if len(r.clause) == 0 {
			r.clausePos = pos
		}
		if n == 0 {
			r.endClause()
		} else {
			r.clause = append(r.clause, &r.literals[2*(n-1)+negated])
		}
	}
	return nil
}

func (r *reader) badLiteral(rest text.Span) error {
	word := rest.Text
	if end := strings.IndexAny(word, " \t"); end >= 0 {
		word = word[:end]
	}
	if n, err := strconv.Atoi(word); err == nil && max(n, -n) > r.variables {
		return r.src.Errorf(rest.Offset, "there is no variable %d: the header on line %d declares %d", max(n, -n), r.header.Line, r.variables)
	}
	return r.src.Errorf(rest.Offset, "expected a variable's number or 0, found %.40q", word)
}

func (r *reader) endClause() {
	r.Require(r.Call(model.OpOr, r.clause...), model.Stated, r.clausePos)
	r.clause = r.clause[:0]
}

func (r *reader) finish() (*model.Model, error) {
	if r.Builder == nil {
		return nil, r.src.Errorf(0, `the file has no header "p cnf VARIABLES CLAUSES"`)
	}
	if len(r.clause) > 0 {
		r.Warn(r.clausePos, "the last clause does not end with 0; is the file cut short?")
		r.endClause()
	}
	if found := len(r.Model.Constraints); found != r.clauses {
		d := model.Errorf(r.header, "the header declares %d clauses, but the file has %d", r.clauses, found)
		d.Hint = "if the file is whole, correct the header"
		return nil, d
	}
	if err := r.declare(); err != nil {
		return nil, err
	}
	return r.Finish(), nil
}
