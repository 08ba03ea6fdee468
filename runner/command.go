package runner

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// ProfilePlaceholder stands, in a command, for the file to which a test writes its code coverage.
const ProfilePlaceholder = "{@profile}"

// command is a program and its arguments, with places for a row's values.
type command struct {
	model     *model.Model
	words     [][]piece
	columns   []string // the parameters, then the substitutions
	variables []string // for each column, its name in the environment
	profiles  bool     // some word holds ProfilePlaceholder
	warnings  []model.Diagnostic
}

// piece is a parameter's value or, when param is negative, something else.
type piece struct {
	param int
	text  string
}

const (
	literalPiece = -1 - iota
	profilePiece
)

func newCommand(m *model.Model, words []string) (*command, error) {
	if len(words) == 0 || words[0] == "" {
		return nil, model.Errorf(model.Pos{}, "there is no command to run")
	}
	c := &command{model: m}
	for _, p := range m.Params {
		c.columns = append(c.columns, p.Name)
	}
	c.columns = append(c.columns, m.Substitutions.Columns()...)
	c.variables = variables(c.columns)
	for _, word := range words {
		c.words = append(c.words, c.parse(word))
	}
	for _, p := range m.Params {
		for _, v := range p.Values {
			if strings.ContainsRune(v.Text, 0) {
				return nil, model.Errorf(p.Pos, "a value of %s holds a zero byte, which cannot be passed to a program", p.Name)
			}
		}
	}
	return c, nil
}

// parse finds {name} in a word. Other braces stay, since programs have uses for them.
func (c *command) parse(word string) []piece {
	var pieces []piece
	literal := func(s string) { pieces = append(pieces, piece{literalPiece, s}) }
	for {
		at := strings.IndexByte(word, '{')
		if at < 0 {
			literal(word)
			return pieces
		}
		before, rest := word[:at], word[at:]
		literal(before)
		if _, n := c.placeholder(rest[1:]); n > 0 && strings.HasPrefix(rest[1+n:], "}") {
			literal(rest[1 : 1+n])
			word = rest[n+2:]
		} else if param, n := c.placeholder(rest); n > 0 {
			pieces, word = append(pieces, piece{param: param}), rest[n:]
			c.profiles = c.profiles || param == profilePiece
		} else {
			if name, _, closed := strings.Cut(rest[1:], "}"); closed && !strings.HasSuffix(before, "$") {
				c.doubt(name)
			}
			literal("{")
			word = rest[1:]
		}
	}
}

// placeholder returns what the text starts with and its length, which is zero for anything else.
func (c *command) placeholder(s string) (param, length int) {
	if !strings.HasPrefix(s, "{") {
		return 0, 0
	}
	for p, name := range c.columns {
		if rest, ok := strings.CutPrefix(s[1:], name); ok && strings.HasPrefix(rest, "}") && len(name)+2 > length {
			param, length = p, len(name)+2
		}
	}
	if length == 0 && strings.HasPrefix(s, ProfilePlaceholder) {
		return profilePiece, len(ProfilePlaceholder)
	}
	return param, length
}

// doubt warns of a word in braces that may have been meant for a parameter.
func (c *command) doubt(name string) {
	if hint := text.DidYouMean(name, c.columns); name != "" && (hint != "" || !strings.ContainsFunc(name, isPunctuation)) {
		c.warnings = append(c.warnings, model.Diagnostic{Message: fmt.Sprintf("{%s} names no parameter, and is passed on as it stands", name), Hint: hint})
	}
}

func isPunctuation(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// variables gives each parameter a name that any shell can read. The prefix
// keeps a parameter called PATH or HOME from changing how the program starts.
func variables(columns []string) []string {
	names := make([]string, len(columns))
	taken := map[string]bool{}
	for p := range names {
		names[p] = "COVARY_" + strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII || isPunctuation(r) {
				return '_'
			}
			return unicode.ToUpper(r)
		}, columns[p])
		taken[names[p]] = true
	}
	seen := map[string]int{}
	for p, name := range names {
		if seen[name]++; seen[name] > 1 {
			for n := seen[name]; taken[names[p]]; n++ {
				names[p] = fmt.Sprint(name, "_", n)
			}
			taken[names[p]] = true
		}
	}
	return names
}

// values returns a test's text for each column. Only a substitution function can fail.
func (c *command) values(row model.Row) ([]string, error) {
	values := make([]string, len(c.columns))
	for p, v := range row {
		values[p] = c.model.Params[p].Values[v].Text
	}
	if c.model.Substitutions == nil {
		return values, nil
	}
	cells, err := c.model.Substitutions.Eval(row)
	copy(values[len(row):], cells)
	return values, err
}

func (c *command) arguments(values []string, profile string) []string {
	args := make([]string, len(c.words))
	for i, pieces := range c.words {
		for _, p := range pieces {
			switch p.param {
			case literalPiece:
				args[i] += p.text
			case profilePiece:
				args[i] += profile
			default:
				args[i] += values[p.param]
			}
		}
	}
	return args
}

// environment returns base with a test's values added.
func (c *command) environment(base, values []string) []string {
	env := slices.Grow(slices.Clip(base), len(values))
	for p, name := range c.variables {
		env = append(env, name+"="+values[p])
	}
	return env
}

// line writes a test for a POSIX shell or, on Windows, for PowerShell.
func (c *command) line(row model.Row, profile string) string {
	assign, call, quote := "%s=%s", "", quotePOSIX
	if runtime.GOOS == "windows" {
		assign, call, quote = "$env:%s=%s;", "& ", quotePowerShell
	}
	values, _ := c.values(row) // it has worked before, or the test would not have run
	var words []string
	for p, name := range c.variables {
		words = append(words, fmt.Sprintf(assign, name, quote(values[p])))
	}
	for i, arg := range c.arguments(values, profile) {
		switch {
		case i > 0:
			words = append(words, quote(arg))
		case quote(arg) == arg && strings.Contains(arg, "="): // or it would be one more assignment
			words = append(words, "'"+arg+"'")
		default:
			words = append(words, call+quote(arg))
		}
	}
	return strings.Join(words, " ")
}
