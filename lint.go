package covary

import (
	"context"

	"github.com/covary/covary/lint"
)

type (
	// LintOptions configures Lint. The zero value is the default.
	LintOptions = lint.Options
	// LintReport is what Lint found. Package report writes it as text, JSON, SARIF or HTML.
	LintReport = lint.Report
	// Finding is one thing that a modeller should know. Package lint names the kinds and severities.
	Finding = lint.Finding
	// Explanation is what Explain found.
	Explanation = lint.Explanation
)

// Lint says what a model's constraints really mean, and why. A model that no
// row satisfies gives a finding, not an error.
func Lint(ctx context.Context, m *Model, opts LintOptions) (*LintReport, error) {
	return lint.Run(ctx, m, opts)
}

// Explain completes a partial test, or names the values and constraints that make it impossible.
func Explain(ctx context.Context, m *Model, partial Tuple) (*Explanation, error) {
	return lint.Explain(ctx, m, partial)
}
