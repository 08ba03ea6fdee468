package table

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/covary/covary/internal/outfile"
	"github.com/covary/covary/model"
)

// saveFolder writes a file for each row, named by its number.
func saveFolder(ctx context.Context, path string, format Format, s Suite) error {
	if err := s.Check(format); err != nil {
		return err
	}
	return outfile.Folder(path, isRowFile, func(folder string) error {
		return rowFiles(ctx, format, s, func(name string, content []byte) error {
			return os.WriteFile(filepath.Join(folder, name), content, 0o666)
		})
	})
}

// WriteZip writes a format that is a folder as a zip archive of its files.
func WriteZip(ctx context.Context, w io.Writer, format Format, s Suite) error {
	if err := s.Check(format); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	err := rowFiles(ctx, format, s, func(name string, content []byte) error {
		file, err := archive.Create(name)
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func rowFiles(ctx context.Context, format Format, s Suite, write func(name string, content []byte) error) (err error) {
	l, extension := kconfig(s), ".config"
	switch format {
	case FeatureIDEXML:
		l, extension = configurationXML(s), ".xml"
	case FeatureIDEConfig:
		l = selectedFeatures(s)
	}
	cells, digits := render(l, s.Model), max(5, len(strconv.Itoa(len(s.Rows))))
	var b []byte
	for r, row := range s.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		if b, err = cells.appendRow(append(b[:0], l.head...), row); err != nil {
			return err
		}
		b = append(b, l.tail...)
		if err := write(fmt.Sprintf("%0*d%s", digits, r+1, extension), b); err != nil {
			return err
		}
	}
	return nil
}

// isRowFile reports whether saveFolder may have written a file of this name.
func isRowFile(name string) bool {
	extension := strings.TrimLeft(name, "0123456789")
	return len(name)-len(extension) >= 5 && (extension == ".xml" || extension == ".config")
}

func configurationXML(s Suite) layout {
	feature := func(b []byte, p int, state string) []byte {
		b = appendXML(append(b, "\t<feature name=\""...), s.Model.Params[p].Name)
		return append(b, `" manual="`+state+"\"/>\n"...)
	}
	return layout{
		head: xml.Header + "<configuration>\n",
		tail: "</configuration>\n",
		value: func(b []byte, at model.Setting, _ string) []byte {
			return feature(b, at.Param, [...]string{"unselected", "selected"}[at.Value])
		},
		free: func(b []byte, p int) ([]byte, error) { return feature(b, p, "undefined"), nil },
	}
}

// selectedFeatures is FeatureIDE's list of the concrete features that are on.
func selectedFeatures(s Suite) layout {
	return layout{
		value: func(b []byte, at model.Setting, _ string) []byte {
			switch p := &s.Model.Params[at.Param]; {
			case at.Value == model.False || p.Abstract:
				return b
			case strings.ContainsAny(p.Name, " \t\"#="):
				return append(b, `"`+p.Name+"\"\n"...)
			default:
				return append(b, p.Name+"\n"...)
			}
		},
		free: func(b []byte, p int) ([]byte, error) {
			if param := &s.Model.Params[p]; !param.Abstract {
				return b, model.Errorf(model.Pos{}, "the format %s cannot leave %s undecided; use %s", FeatureIDEConfig, param.Name, FeatureIDEXML)
			}
			return b, nil
		},
	}
}

const notSet = " is not set"

// kconfig leaves a free cell out, which lets the build system choose.
func kconfig(s Suite) layout {
	return layout{
		value: func(b []byte, at model.Setting, name string) []byte {
			p := &s.Model.Params[at.Param]
			switch {
			case p.Kind == model.Bool && at.Value == model.False:
				return append(b, "# "+p.Name+notSet+"\n"...)
			case p.Kind == model.Bool:
				name = "y"
			case p.Kind == model.Int && p.Values[at.Value].Role != model.NotApplicable, name == "y", name == "m", name == "n":
			default:
				name = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`
			}
			return append(b, p.Name+"="+name+"\n"...)
		},
		free: func(b []byte, _ int) ([]byte, error) { return b, nil },
	}
}
