package lang

import (
	"github.com/covary/covary/flatten"
	"github.com/covary/covary/lang/dimacs"
	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/model"
)

func writeDIMACS(m *model.Model) (string, []model.Diagnostic, error) {
	text, err := flatten.DIMACS(m)
	warnings := leftOutOfFormula("DIMACS", m)
	for i := range m.Params {
		if p := &m.Params[i]; p.Kind == model.Bool && !dimacs.KeepsName(p.Name) {
			warnings = append(warnings, *model.Errorf(p.Pos, "the name %q will read back differently from a comment in DIMACS", p.Name))
		}
	}
	return text, warnings, err
}

func writeSMTLIB(m *model.Model) (string, []model.Diagnostic, error) {
	text, err := flatten.SMTLIB(m)
	return text, leftOutOfFormula("SMT-LIB", m), err
}

// leftOutOfFormula refuses nothing, since a formula for a solver is only meant to say which rows are valid.
func leftOutOfFormula(format string, m *model.Model) []model.Diagnostic {
	warnings, err := (&export.Target{Name: format}).Check(m)
	if err != nil {
		return []model.Diagnostic{*model.Errorf(model.Pos{}, "%s says only which rows are valid: relations, sub-models, tests, "+
			"and the marks on invalid, inapplicable and output values are left out", format)}
	}
	return warnings
}
