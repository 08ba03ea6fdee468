package locate

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Report is an analysis with what else is known about its suspects.
type Report struct {
	*Analysis
	Reproduce func(model.Row) string // gives a command that runs a test; may be nil
	Lines     []SuspectLines         // for the first suspect; nil when no profiles were compared
}

// maxShown bounds the lists of tests and of equivalent combinations in the text.
const maxShown = 5

// WriteText says in plain words what the results show.
func (r Report) WriteText(w io.Writer) error {
	var b strings.Builder
	b.WriteString(r.Verdict() + "\n")
	var causes, others []Suspect
	for _, s := range r.Suspects {
		if s.Cause {
			causes = append(causes, s)
		} else if r.Status != Clear || s.Probability >= 0.01 {
			others = append(others, s)
		}
	}
	r.writeSuspects(&b, "", causes, len(causes))
	if len(causes) > 0 {
		r.writeSuspects(&b, "Other suspects:\n", others, 0)
	} else {
		r.writeSuspects(&b, "", others, 1)
	}
	if r.Status == AllFailed && r.Reproduce != nil {
		fmt.Fprintf(&b, "  reproduce: %s\n", r.Reproduce(r.evidence.failed[0]))
	}
	r.writeTests(&b, r.Flaky, "both passed and failed, so something outside the model decides the result; left out as flaky:")
	r.writeTests(&b, r.Unexplained, fmt.Sprintf("failed though each combination of up to %d values there is also in a passing test.\n"+
		"The cause has more values (--method fic finds any number), or the results contradict each other, as with a flaky test:", r.Order))
	r.writeTests(&b, r.Invalid, "broke the model's constraints, and counted as evidence all the same:")
	if len(causes) > maxShown {
		b.WriteString("\nFailures at random also look like many separate causes; --retries tells them apart.\n")
	}
	if r.Reduced {
		fmt.Fprintf(&b, "\nOnly combinations of up to %s were weighed; larger ones are too many.\n", text.Counted(r.Order, "value"))
	}
	if !r.Exact {
		b.WriteString("\nProbabilities are approximate: with so many linked failures, only the likeliest explanations are summed.\n")
	}
	r.writeLines(&b)
	_, err := io.WriteString(w, b.String())
	return err
}

// Verdict sums the analysis up in a sentence or two.
func (a *Analysis) Verdict() string {
	tally := fmt.Sprintf("%d of %s failed.", a.Failed, text.Counted(a.Failed+a.Passed+len(a.Flaky), "test"))
	causes := len(a.Causes())
	switch {
	case a.Status == NoFailure && a.Passed == 0:
		return "No test has a clear result, so there is nothing to locate."
	case a.Status == NoFailure && len(a.Flaky) > 0:
		return "No test failed consistently, so there is nothing to locate."
	case a.Status == NoFailure:
		return fmt.Sprintf("No test failed (%d passed), so there is nothing to locate.", a.Passed)
	case a.Status == AllFailed:
		return tally + " Every value was tried and no test passed, so no combination stands out.\n" +
			"The fault is likely in what all tests share, such as the command or its set-up."
	case a.Status == Clear && causes == 1:
		return tally + " One cause explains every failure:"
	case a.Status == Clear:
		return fmt.Sprintf("%s %d separate causes together explain every failure:", tally, causes)
	case len(a.Suspects) == 0:
		return tally + " No combination explains that."
	case a.Status == Stalled && a.Method != Tree:
		return tally + " No further test was found that tells the remaining suspects apart. Best first:"
	case causes > 0:
		return fmt.Sprintf("%s %s found, but more tests are needed to be sure of the whole:", tally, text.Counted(causes, "cause"))
	case a.Passed == 0:
		return tally + " None passed, so the fault may lie in what all tests share. If not, the suspects are:"
	}
	return tally + " No cause is sure yet. The suspects, best first:"
}

// writeSuspects gives a command for the first few.
func (r Report) writeSuspects(b *strings.Builder, heading string, suspects []Suspect, commands int) {
	if len(suspects) == 0 {
		return
	}
	m := r.locator.model
	b.WriteString("\n" + heading)
	for i, s := range suspects {
		fmt.Fprintf(b, "%7s  %s  (in %s", percent(s.Probability), m.Describe(s.Combination), text.Counted(s.Failed, "failing test"))
		if s.Passed > 0 {
			fmt.Fprintf(b, " and %d passing", s.Passed)
		}
		b.WriteString(")\n")
		for _, t := range s.Same[:min(len(s.Same), maxShown)] {
			fmt.Fprintf(b, "         or %s, which the constraints make indistinguishable\n", m.Describe(t))
		}
		if len(s.Same) > maxShown {
			fmt.Fprintf(b, "         or %d more like those\n", len(s.Same)-maxShown)
		}
		if r.Reproduce != nil && i < commands {
			fmt.Fprintf(b, "         reproduce: %s\n", r.Reproduce(s.Example))
		}
	}
}

func (r Report) writeTests(b *strings.Builder, rows []model.Row, what string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(b, "\n%s %s\n", text.Counted(len(rows), "test"), what)
	for _, row := range rows[:min(len(rows), maxShown)] {
		fmt.Fprintf(b, "  %s\n", r.locator.model.Describe(row.Settings()))
	}
	if len(rows) > maxShown {
		fmt.Fprintf(b, "  and %d more\n", len(rows)-maxShown)
	}
}

func (r Report) writeLines(b *strings.Builder) {
	switch {
	case r.Lines == nil:
		return
	case len(r.Lines) == 0:
		b.WriteString("\nThe failing test ran no code that its passing neighbours did not.\n")
		return
	}
	b.WriteString("\nCode that the failing test ran, by the share of its passing neighbours that did not:\n")
	for _, l := range r.Lines[:min(len(r.Lines), r.locator.options.Top)] {
		fmt.Fprintf(b, "%6.0f%%  %s\n", 100*l.Suspiciousness, l.Block)
	}
}

// percent never rounds a doubt away.
func percent(p float64) string {
	switch {
	case 0.999 < p && p < 1:
		return ">99.9%"
	case 0 < p && p < 0.001:
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*p)
}

// WriteJSON writes the report as one object. Values are strings, as in the model.
func (r Report) WriteJSON(w io.Writer) error {
	type combination map[string]string
	type suspect struct {
		Combination combination   `json:"combination"`
		Probability float64       `json:"probability"`
		Cause       bool          `json:"cause"`
		Same        []combination `json:"indistinguishable,omitempty"`
		Failed      int           `json:"failed"`
		Passed      int           `json:"passed"`
		Reproduce   string        `json:"reproduce,omitempty"`
	}
	type lines struct {
		File           string  `json:"file"`
		First          int     `json:"first"`
		Last           int     `json:"last"`
		Suspiciousness float64 `json:"suspiciousness"`
	}
	named := func(t model.Tuple) combination {
		c := combination{}
		for _, s := range t {
			p := &r.locator.model.Params[s.Param]
			c[p.Name] = p.Values[s.Value].Text
		}
		return c
	}
	test := func(row model.Row) combination { return named(row.Settings()) }
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(struct {
		Status      Status        `json:"status"`
		Verdict     string        `json:"verdict"`
		Method      Method        `json:"method"`
		Passed      int           `json:"passed"`
		Failed      int           `json:"failed"`
		Order       int           `json:"order"`
		Suspicious  int           `json:"suspicious"`
		Exact       bool          `json:"exact"`
		Suspects    []suspect     `json:"suspects"`
		Flaky       []combination `json:"flaky"`
		Unexplained []combination `json:"unexplained"`
		Invalid     []combination `json:"invalid"`
		Lines       []lines       `json:"lines,omitempty"`
	}{
		r.Status, r.Verdict(), r.Method, r.Passed, r.Failed, r.Order, r.Suspicious, r.Exact,
		each(r.Suspects, func(s Suspect) suspect {
			j := suspect{named(s.Combination), s.Probability, s.Cause, each(s.Same, named), s.Failed, s.Passed, ""}
			if r.Reproduce != nil {
				j.Reproduce = r.Reproduce(s.Example)
			}
			return j
		}),
		each(r.Flaky, test), each(r.Unexplained, test), each(r.Invalid, test),
		each(r.Lines, func(l SuspectLines) lines { return lines{l.File, l.First, l.Last, l.Suspiciousness} }),
	})
}

// each never returns nil, which JSON would write as null.
func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, x := range list {
		converted[i] = convert(x)
	}
	return converted
}
