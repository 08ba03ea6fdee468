package lang

import (
	"github.com/covary/covary/flatten"
	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/model"
)

func writeDIMACS(m *model.Model) (string, []model.Diagnostic, error) {
	text, err := flatten.DIMACS(m)
	return text, leftOutOfFormula("DIMACS", m), err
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
