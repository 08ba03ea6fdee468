package uvl

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

// module is one use of a file. A file imported twice is two modules.
type module struct {
	*file
	path     string // from the main file's folder
	alias    string
	prefix   string // of its features' names: the aliases that lead to it, each with a dot
	importer *module
	imported []*module
	pos      model.Pos // of the import
	feature  *feature  // its root, once that is in the tree
}

// load reads the files that m imports, and theirs.
func (r *reader) load(m *module) error {
	r.modules = append(r.modules, m)
	for _, line := range m.imports {
		sub := &module{alias: line.Name.Text, importer: m, pos: m.src.Pos(line.Name.Offset)}
		if line.Alias != nil {
			sub.alias = line.Alias.Text
		}
		if len(r.modules) > model.MaxImports {
			return model.Limitf(sub.pos, "the model makes more than %d imports; merge some of the files", model.MaxImports)
		}
		if slices.ContainsFunc(m.imported, func(other *module) bool { return other.alias == sub.alias }) {
			return model.Errorf(sub.pos, "another import is already called %q", sub.alias)
		}
		relative := strings.ReplaceAll(line.Name.Text, ".", "/") + ".uvl"
		if !fs.ValidPath(relative) || strings.ContainsAny(line.Name.Text, `/\:`) {
			return model.Errorf(sub.pos, "an import names a file at or below this one's folder, with dots between the parts: parts.Lamp")
		}
		sub.path, sub.prefix = path.Join(path.Dir(m.path), relative), m.prefix+sub.alias+"."
		if err := r.fetch(sub); err != nil {
			return err
		}
		m.imported = append(m.imported, sub)
		if err := r.load(sub); err != nil {
			return err
		}
	}
	return nil
}

// fetch gives m its parsed file.
func (r *reader) fetch(m *module) error {
	chain := m.path
	for up := m.importer; up != nil; up = up.importer {
		if chain = up.path + " imports " + chain; up.path == m.path {
			return model.Errorf(m.pos, "the imports form a cycle: %s", chain)
		}
	}
	if m.file = r.files[m.path]; m.file != nil {
		return r.expand(len(m.src.Text)/4, m.pos)
	}
	if r.open == nil {
		return model.Errorf(m.pos, "cannot import %s: this model was not read from a folder", m.path)
	}
	data, err := r.open(m.path)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return model.Errorf(m.pos, "cannot import %s: %v", m.path, err)
	}
	src, err := text.NewSource(filepath.Join(r.folder, filepath.FromSlash(m.path)), data)
	if err != nil {
		return err
	}
	if m.file, err = parse(src); err != nil {
		return src.Annotate(err)
	}
	r.files[m.path] = m.file
	return nil
}

// feature is a declaration at its place in the linked tree.
type feature struct {
	declaration              // with its full name
	children    [][]*feature // of each group
	repeats     []*feature   // those at or above it that have several instances, outermost first
	copies      int          // of it under one instance of its parent
	instances   []*instance  // in the order of the tree
}

// link makes the feature for a declaration of m, and all below it.
func (r *reader) link(m *module, d *declaration, repeats []*feature) (*feature, error) {
	f := &feature{declaration: *d, repeats: repeats}
	owners := slices.Repeat([]*module{m}, len(d.groups))
	for {
		sub, err := m.importOf(f.name, f.pos)
		if err != nil {
			return nil, err
		}
		if sub == nil {
			break
		}
		m, sub.feature = sub, f
		owners = append(slices.Repeat([]*module{m}, len(m.root.groups)), owners...)
		f.graft(m.root)
	}
	f.name = m.prefix + f.name
	if first := r.features[f.name]; first != nil {
		return nil, model.Errorf(d.pos, "the feature %q is already declared on line %d", f.name, first.pos.Line)
	}
	r.features[f.name] = f
	for key := range f.attributes {
		r.attributes[key] = true
	}
	if f.copies = max(f.most, 1); f.most == featuretree.Unbounded {
		f.copies = max(f.least+1, 3)
	}
	if f.copies > 1 {
		f.repeats = append(slices.Clip(repeats), f)
	}
	f.children = make([][]*feature, len(f.groups))
	for i, g := range f.groups {
		for _, member := range g.members {
			child, err := r.link(owners[i], member, f.repeats)
			if err != nil {
				return nil, err
			}
			f.children[i] = append(f.children[i], child)
		}
	}
	return f, nil
}

// importOf returns the import whose root a feature's name stands for, if it names one.
func (m *module) importOf(name string, pos model.Pos) (*module, error) {
	var near *module
	for _, sub := range m.imported {
		rest, ok := strings.CutPrefix(name, sub.alias+".")
		switch {
		case !ok:
		case rest != sub.root.name:
			near = sub
		case sub.feature != nil:
			return nil, model.Errorf(pos, "%q is already in the tree; for a second copy, import its file again under another alias", name)
		default:
			return sub, nil
		}
	}
	if near != nil {
		return nil, model.Errorf(pos, "only the root of an import can stand in the tree, and that is %s.%s", near.alias, near.root.name)
	}
	return nil, nil
}

// graft turns a reference into the imported root. What the reference states comes on top.
func (f *feature) graft(root *declaration) {
	attributes := map[string]*value{}
	maps.Copy(attributes, root.attributes)
	maps.Copy(attributes, f.attributes)
	f.name, f.attributes, f.groups = root.name, attributes, slices.Concat(root.groups, f.groups)
	f.kind = cmp.Or(f.kind, root.kind)
	if f.least == 1 && f.most == 1 {
		f.least, f.most = root.least, root.most
	}
}
