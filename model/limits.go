package model

import "fmt"

// Limits on input. Each lies well above the largest public model known.
const (
	MaxFileBytes   = 1 << 28   // a model file; the Linux kernel's is 15 MB
	MaxDepth       = 10_000    // nesting of an expression or feature tree; bounds recursion
	MaxParams      = 200_000   // the largest product line known has 18,616 features
	MaxValues      = 65_000    // of one parameter, so that a cell fits in 16 bits
	MaxImports     = 1_000     // files that one model reads
	MaxTokens      = 1_000_000 // words and symbols of one constraint
	MaxAllValues   = 1_000_000 // of all parameters together, which ranges make cheap to write
	MaxExpansion   = 8_000_000 // terms that sets, comparisons of text and conversions add to a model
	MaxAttributes  = 1_000     // of an XML element, which keeps the search for repeats cheap
	MaxListedCells = 1 << 28   // of the tests in a model file
	MaxRows        = 50_000_000
	MaxTuples      = 1 << 42    // combinations to cover; hours of work at a billion a second
	MaxClauses     = 20_000_000 // of a flattened model, about 1 GB
)

// Limits on the validity engines, for each group of constraints.
const (
	MaxDerivation  = 50_000_000 // steps spent deriving minimum forbidden tuples; about a second
	MaxZ3Seconds   = 60         // for one question
	MaxZ3Megabytes = 2048
)

// Limits on sub-models and base choices, whose combinations multiply.
const (
	MaxGoals    = 5_000   // sets of parameters to cover, when sub-models have an order below the strength
	MaxBaseRows = 100_000 // combinations of base choices
)

// Limits on UVL.
const (
	MaxAttributeDepth = 100    // nesting of attributes; real models have two levels
	MaxFactors        = 64     // multiplied or divided in one comparison, which keeps exact numbers small
	MaxTextLength     = 10_000 // of a value drawn for a String feature
)

// Limits on reading and checking a suite.
const (
	MaxCells         = 1 << 32 // at two bytes each; the largest sample known has 760 million
	MaxLineBytes     = 1 << 26 // of a table; a header of MaxParams long names takes 20 MB
	MaxWorkbookBytes = 1 << 30 // unpacked
	MaxIndexBytes    = 1 << 32 // a bit for each row and value; the largest sample known takes 190 MB
	MaxPrefixes      = 1 << 23 // possible combinations of any t-2 parameters
)

// MaxSessionStrength bounds the strength for an access log, which has no number of parameters to do so.
const MaxSessionStrength = 6

// The sizes that other programs take.
const (
	MaxGitHubJobs   = 256
	MaxSheetRows    = 1 << 20
	MaxSheetColumns = 1 << 14
)

// Limits on event sequences.
const (
	MaxEvents           = 2_000
	MaxSequenceStrength = 5
	MaxOrderings        = 1 << 28 // events to the power of the strength, for the greedy builder; minutes of work
	MaxCheckedOrderings = 1 << 33 // the same for checking, which keeps nothing for each
)

// Limits on functions and on structured inputs.
const (
	MaxCodeBytes  = 1 << 19     // of Starlark, whose compiler recurses once for each operator of a chain
	MaxCallSteps  = 10_000_000  // of Starlark in one call; about a tenth of a second
	MaxAllSteps   = 200_000_000 // in all the calls that reading a model takes
	MaxCalls      = 2_000_000   // combinations of arguments of all combination functions
	MaxComponents = 2_000
	MaxPaths      = 20_000    // through the components, to unfold loops
	MaxElements   = 2_000_000 // in all the tests of a structured suite; about 100 MB of JSON
)

// Limits on the workbench.
const (
	MaxRequestBytes = 1 << 28 // a model's text, or a file of tests in base 64
	MaxHeldBytes    = 1 << 29 // of suites kept for open pages; the one used last is always kept
)

// LimitError says that the input is past a stated limit, and what to lower.
type LimitError struct {
	Pos     Pos
	Message string
}

// Limitf returns a LimitError.
func Limitf(pos Pos, format string, args ...any) *LimitError {
	return &LimitError{pos, fmt.Sprintf(format, args...)}
}

func (e *LimitError) Error() string {
	return (&Diagnostic{Pos: e.Pos, Message: e.Message}).Error()
}
