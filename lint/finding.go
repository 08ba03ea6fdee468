package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/internal/choice"
	"github.com/covary/covary/model"
)

// Kind names a sort of finding. The names are stable, and other tools may rely on them.
type Kind string

const (
	Void           Kind = "void"
	NowForbidden   Kind = "now-forbidden"
	NowAllowed     Kind = "now-allowed"
	Added          Kind = "added"
	Removed        Kind = "removed"
	Reading        Kind = "reading"
	Dead           Kind = "dead"
	FalseOptional  Kind = "false-optional"
	Vacuous        Kind = "vacuous"
	Tautology      Kind = "tautology"
	OutOfDomain    Kind = "out-of-domain"
	Chain          Kind = "implication-chain"
	DivisionByZero Kind = "division-by-zero"
	Duplicate      Kind = "duplicate"
	Core           Kind = "core"
	Implied        Kind = "implied"
	Redundant      Kind = "redundant"
	AtomicSet      Kind = "atomic-set"
)

// Rule describes a kind of finding.
type Rule struct {
	Kind     Kind
	Severity Severity // the usual one
	Meaning  string
}

// Rules lists the kinds in the order that reports show them.
func Rules() []Rule { return slices.Clone(rules) }

var rules = []Rule{
	{Void, Error, "No row satisfies the constraints."},
	{NowForbidden, Warning, "The old model allows a combination, and the new one does not."},
	{NowAllowed, Warning, "The new model allows a combination, and the old one does not."},
	{Added, Info, "A parameter or value is only in the new model."},
	{Removed, Info, "A parameter or value is only in the old model."},
	{Reading, Warning, "The file may not be read as its author meant."},
	{Dead, Warning, "No valid row has this value or feature."},
	{FalseOptional, Warning, "A feature is declared as a choice, but its parent forces it."},
	{Vacuous, Warning, "The condition of an implication holds in no valid row."},
	{Tautology, Warning, "A constraint is true of every row."},
	{OutOfDomain, Warning, "A parameter is compared with a number outside its values."},
	{Chain, Warning, "Implications are chained without parentheses."},
	{DivisionByZero, Warning, "A divisor can be zero, and nothing guards against it."},
	{Duplicate, Warning, "A constraint means the same as another."},
	{Core, Info, "Every valid row has this feature."},
	{Implied, Info, "Several constraints together forbid a combination that none forbids alone."},
	{Redundant, Info, "A constraint follows from the others. All of these can be deleted together."},
	{AtomicSet, Info, "These features are always equal."},
}

// QuotesConstraint reports whether the subject of such a finding is a constraint's text, which its message does not repeat.
func (k Kind) QuotesConstraint() bool {
	return slices.Contains([]Kind{Vacuous, Tautology, OutOfDomain, Chain, DivisionByZero, Duplicate, Redundant}, k)
}

func (k Kind) rank() int { return slices.IndexFunc(rules, func(r Rule) bool { return r.Kind == k }) }

// Severity says how likely a finding is to be a fault.
type Severity int

const (
	Info Severity = iota
	Warning
	Error
	Never // above every finding, for a threshold that nothing reaches
)

var severityNames = [...]string{"info", "warning", "error", "never"}

func (s Severity) String() string { return severityNames[s] }

// Set reads a severity by name. With String and Type it makes *Severity a flag.
func (s *Severity) Set(name string) error { return choice.Set(s, severityNames[:], name) }

// Type names the flag's value in help.
func (s *Severity) Type() string { return "severity" }

// Finding is one thing that a modeller should know.
type Finding struct {
	Kind     Kind
	Severity Severity
	Subject  string // a feature, "name=value", a combination, or a constraint's text
	Message  string
	Pos      model.Pos
	Values   model.Tuple // what no row holds, for the kinds Dead, Core, FalseOptional and Implied
	Because  []Reason    // together they cause it, and none can be left out
	Example  *Example
}

// Reason is a constraint or an edge of the feature tree.
type Reason struct {
	Pos  model.Pos
	Text string
}

// Example is a row that shows a finding.
type Example struct {
	Model *model.Model
	Row   model.Row
}

func newFinding(kind Kind, subject, message string, pos model.Pos) Finding {
	return Finding{Kind: kind, Severity: rules[kind.rank()].Severity, Subject: subject, Message: message, Pos: pos}
}

// quote gives a constraint in the user's words, and a rule of the tree in plain ones.
func quote(m *model.Model, c model.Constraint) string {
	e := c.Expr
	switch {
	case c.Text != "":
		return c.Text
	case c.Origin == model.Root:
		return m.Format(e) + " is the root"
	case c.Origin == model.Parent && e.Op == model.OpImplies:
		return m.Format(e.Args[0]) + " is a child of " + m.Format(e.Args[1])
	case c.Origin == model.Mandatory && e.Op == model.OpImplies:
		return m.Format(e.Args[1]) + " is mandatory in " + m.Format(e.Args[0])
	case c.Origin == model.GroupRule && e.Op == model.OpImplies:
		return m.Format(e.Args[0]) + " needs " + groupBound(m, e.Args[1])
	case c.Origin == model.GroupRule:
		return "a group allows " + groupBound(m, e)
	}
	return m.Format(e)
}

func groupBound(m *model.Model, e *model.Expr) string {
	bound, members := "at least 1", e.Args
	switch e.Op {
	case model.OpOr:
	case model.OpGe:
		bound, members = "at least "+strconv.FormatInt(e.Args[1].Int, 10), e.Args[0].Args
	case model.OpLe:
		bound, members = "at most "+strconv.FormatInt(e.Args[1].Int, 10), e.Args[0].Args
	default:
		return m.Format(e)
	}
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = m.Format(member)
	}
	return bound + " of " + someOf(names)
}

// someOf joins names with commas, and cuts a long list short.
func someOf(names []string) string {
	const shown = 8
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:shown], ", ") + " and " + strconv.Itoa(len(names)-shown) + " more"
}
