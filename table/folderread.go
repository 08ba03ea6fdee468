package table

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/internal/xmltree"
	"github.com/covary/covary/model"
)

// readFolder reads a row from each .xml and .config file, shorter names first so that 2 precedes 10.
func (r *Reader) readFolder() error {
	entries, err := os.ReadDir(r.Name)
	if err != nil {
		return err
	}
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(r.Name, entry.Name())
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case strings.HasPrefix(entry.Name(), "."):
		case !entry.IsDir() && (extension == ".xml" || extension == ".config"):
			paths = append(paths, path)
		default:
			r.Notes = append(r.Notes, *model.Errorf(model.Pos{File: path}, "this is no .xml or .config file, and was skipped"))
		}
	}
	if len(paths) == 0 {
		return model.Errorf(r.HeaderPos, "the folder has no .xml or .config file")
	}
	slices.SortStableFunc(paths, func(a, b string) int { return len(a) - len(b) })
	r.blanks = true
	return r.startNamed(func() (record, error) {
		if len(paths) == 0 {
			return record{}, io.EOF
		}
		f, err := os.Open(paths[0])
		if err != nil {
			return record{}, err
		}
		defer f.Close()
		paths = paths[1:]
		return r.configuration(f.Name(), f)
	})
}

func isConfiguration(head []byte) bool {
	return bytes.HasPrefix(head, []byte("<?xml")) || bytes.HasPrefix(head, []byte("<configuration"))
}

// readConfiguration reads a suite of one row.
func (r *Reader) readConfiguration(stream io.Reader) error {
	row, err := r.configuration(r.Name, stream)
	return cmp.Or(err, r.startNamed(replay([]record{row}, io.EOF, nil)))
}

func (r *Reader) configuration(name string, stream io.Reader) (record, error) {
	row := record{pos: model.Pos{File: name}}
	data, err := text.ReadAll(name, stream)
	if err != nil {
		return row, unreadable(name, err)
	}
	src, err := text.NewSource(name, data)
	switch {
	case err != nil:
		return row, err
	case strings.EqualFold(filepath.Ext(name), ".config"):
		err = r.configLines(&row, src)
	default:
		err = r.configXML(&row, src)
	}
	return row, src.Annotate(err)
}

func (r *Reader) configXML(row *record, src *text.Source) error {
	root, err := xmltree.Parse(src)
	if err != nil {
		return err
	}
	if root.Name != "configuration" && root.Name != "extendedConfiguration" {
		return src.Errorf(root.Offset, "expected a FeatureIDE <configuration>, not <%s>", root.Name)
	}
	for _, feature := range root.Find("feature") {
		name, ok := feature.Attr("name")
		if !ok {
			return src.Errorf(feature.Offset, "this feature has no name")
		}
		cell := "*"
		for _, key := range []string{"manual", "automatic"} { // as in FeatureIDE, the second decides
			switch state, _ := feature.Attr(key); state.Value {
			case "selected":
				cell = "true"
			case "unselected":
				cell = "false"
			case "undefined", "":
			default:
				return src.Errorf(state.Offset, "expected selected, unselected or undefined, not %q", state.Value)
			}
		}
		if err := r.set(row, name.Value, cell); err != nil {
			return err
		}
	}
	return nil
}

// configLines reads Kconfig's settings, or else FeatureIDE's list of selected features.
func (r *Reader) configLines(row *record, src *text.Source) error {
	settings := false
	for span := range src.Lines() {
		name, cell := span.Text, "true"
		if off, ok := strings.CutSuffix(name, notSet); ok && name[0] == '#' {
			name, cell, settings = strings.TrimSpace(off[1:]), "n", true
		} else if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' && !r.isSetting(name) {
			name = name[1 : len(name)-1]
		} else if name[0] == '#' && !r.isSetting(name) {
			continue
		} else if before, value, ok := r.cutSetting(name); ok {
			name, cell, settings = before, unquoteKconfig(value), true
		}
		if bare, ok := strings.CutPrefix(name, "CONFIG_"); ok && r.knows(bare) && !r.knows(name) {
			name = bare
		}
		if err := r.set(row, name, cell); err != nil {
			return err
		}
	}
	if settings {
		return nil
	}
	if r.opts.Model == nil {
		return model.Errorf(row.pos, "a list of selected features can be read only with its model")
	}
	for _, p := range r.opts.Model.Params {
		if column, ok := r.columns[p.Name]; p.Kind == model.Bool && !p.Abstract && (!ok || column >= len(row.cells) || row.cells[column] == "") {
			if err := r.set(row, p.Name, "false"); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Reader) knows(name string) bool {
	if r.matcher == nil {
		return false
	}
	_, ok := r.matcher.Param(name)
	return ok
}

// isSetting reports whether a line gives a parameter a value, however odd its name.
func (r *Reader) isSetting(line string) bool {
	name, _, ok := r.cutSetting(line)
	return ok && r.knows(name)
}

func unquoteKconfig(value string) string {
	if len(value) < 2 || value[0] != '"' || value[len(value)-1] != '"' {
		return value
	}
	if value = value[1 : len(value)-1]; !strings.Contains(value, `\`) {
		return value // a Replacer is slow to make
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(value)
}
