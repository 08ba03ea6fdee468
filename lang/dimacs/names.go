package dimacs

import (
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// naming is a comment of the form "c 7 Name".
type naming struct {
	variable int
	name     string
	pos      model.Pos
}

func (r *reader) comment(rest string, pos model.Pos) {
	rest = strings.TrimSpace(rest)
	end := strings.IndexAny(rest, " \t")
	if end < 0 {
		return
	}
	// Kconfig exports mark their helper variables with "$".
	if n, err := strconv.Atoi(strings.TrimSuffix(rest[:end], "$")); err == nil && n > 0 {
		r.names = append(r.names, naming{n, withoutType(strings.TrimSpace(rest[end:])), pos})
	}
}

// withoutType drops the type, and the default value, that Kconfig exports write after a name.
func withoutType(name string) string {
	name, _, _ = strings.Cut(name, " nonbool ")
	if before, last, _ := strings.CutLast(name, " "); before != "" {
		switch last {
		case "bool", "choice_bool", "hidden_bool", "nonbool", "tristate":
			return strings.TrimSpace(before)
		}
	}
	return name
}

// KeepsName reports whether a name in a comment is read back as it is.
func KeepsName(name string) bool {
	return !strings.ContainsAny(name, "\r\n") && withoutType(strings.TrimSpace(name)) == name
}

// declare adds the parameters. A variable keeps the first name given to it, and
// a name stays with the first variable that has it.
func (r *reader) declare() error {
	named := make([]naming, r.variables)
	owner := make(map[string]int, len(r.names))
	for _, n := range r.names {
		if n.variable <= r.variables && named[n.variable-1].name == "" {
			named[n.variable-1] = n
			if owner[n.name] == 0 {
				owner[n.name] = n.variable
			}
		}
	}
	for p, n := range named {
		name := n.name
		if name == "" {
			name, n.pos = "x"+strconv.Itoa(p+1), r.header
		}
		for owner[name] != 0 && owner[name] != p+1 {
			name += "_" + strconv.Itoa(p+1)
		}
		if name != n.name {
			owner[name] = p + 1
			if n.name != "" {
				r.Warn(n.pos, "variable %d is also named %q, so variable %d is called %q", owner[n.name], n.name, p+1, name)
			}
		}
		if _, err := r.Add(name, false, n.pos); err != nil {
			return err
		}
	}
	return nil
}
