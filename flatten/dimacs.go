package flatten

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// DIMACS writes m as a formula with exactly one solution for each valid row. Comments
// name the variables that stand for values: a boolean by its name, others as name=value.
func DIMACS(m *model.Model) (string, error) {
	cnf, err := Exact(m)
	if err != nil {
		return "", err
	}
	cnf = cnf.Plain()
	var out []byte
	oneLine := strings.NewReplacer("\n", " ", "\r", " ")
	for p, lits := range cnf.Values {
		for v, l := range lits {
			if l.Negative() {
				continue
			}
			name := m.Params[p].Name
			if m.Params[p].Kind != model.Bool {
				name += "=" + m.Params[p].Values[v].Text
			}
			out = fmt.Appendf(out, "c %d %s\n", l.Var(), oneLine.Replace(name))
		}
	}
	out = fmt.Appendf(out, "p cnf %d %d\n", cnf.Vars, cnf.Clauses.Len())
	for i := range cnf.Clauses.Len() {
		for _, l := range cnf.Clauses.At(i) {
			if l.Negative() {
				out = append(out, '-')
			}
			out = append(strconv.AppendInt(out, int64(l.Var()), 10), ' ')
		}
		out = append(out, "0\n"...)
	}
	return string(out), nil
}
