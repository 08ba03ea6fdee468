package lang

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/covary/covary/lang/acts"
	"github.com/covary/covary/lang/ctwedge"
	"github.com/covary/covary/lang/pict"
	"github.com/covary/covary/lang/uvl"
	"github.com/covary/covary/model"
)

type target struct {
	name       string
	extensions []string
	write      func(*model.Model) (text string, warnings []model.Diagnostic, err error)
}

var targets = []target{
	{"acts", []string{".txt", ".acts"}, acts.Write},
	{"acts-extended", nil, acts.WriteExtended},
	{"acts-xml", []string{".xml"}, acts.WriteXML},
	{"pict", []string{".pict"}, writePICT},
	{"ctwedge", []string{".ctw"}, ctwedge.Write},
	{"uvl", []string{".uvl"}, uvl.Write},
	{"dimacs", []string{".dimacs", ".cnf"}, writeDIMACS},
	{"smt-lib", []string{".smt2"}, writeSMTLIB},
}

// Targets returns the names of the formats that Write takes.
func Targets() []string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.name
	}
	return names
}

// TargetFor returns the format that a file's extension stands for.
func TargetFor(path string) (string, error) {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	for _, t := range targets {
		if slices.Contains(t.extensions, extension) {
			return t.name, nil
		}
	}
	return "", noTarget(model.Pos{File: path}, "the name does not say which format to write")
}

// Write returns m in another format, with the same valid rows, and warnings about
// what has no place there. A model whose meaning would change is refused with a *model.Diagnostic.
func Write(m *model.Model, format string) (text string, warnings []model.Diagnostic, err error) {
	for _, t := range targets {
		if strings.EqualFold(t.name, format) {
			return t.write(withoutWitnesses(m))
		}
	}
	return "", nil, noTarget(model.Pos{}, "cannot write models in the format %q", format)
}

// writePICT warns of a first name such as "size (int)", since PICT's files have no sign of their own.
func writePICT(m *model.Model) (string, []model.Diagnostic, error) {
	text, warnings, err := pict.Write(m)
	if err == nil && Detect(text) != "pict" {
		warnings = append(warnings, *model.Errorf(m.Params[0].Pos, "with this name the result looks like another format; read it with --from pict"))
	}
	return text, warnings, err
}

// withoutWitnesses makes ordinary values of witnesses, which no format can mark.
func withoutWitnesses(m *model.Model) *model.Model {
	plain := *m
	plain.Params = slices.Clone(m.Params)
	for i := range plain.Params {
		if p := &plain.Params[i]; p.Drawn {
			p.Values = slices.Clone(p.Values)
			for v := range p.Values {
				if p.Values[v].Role == model.Witness {
					p.Values[v].Role = model.Valid
				}
			}
		}
	}
	return &plain
}

func noTarget(pos model.Pos, format string, args ...any) error {
	d := model.Errorf(pos, format, args...)
	d.Hint = "give --format one of " + strings.Join(Targets(), ", ")
	return d
}
