package covary

import "github.com/covary/covary/lang"

// Convert returns m as a file in one of the formats of ConvertFormats. The file
// allows exactly the rows that m does. The warnings name hints, such as weights,
// that the format has no place for; anything more that it lacks is an error.
func Convert(m *Model, format string) (text string, warnings []Diagnostic, err error) {
	return lang.Write(m, format)
}

// ConvertFormats returns the names of the formats that Convert writes.
func ConvertFormats() []string { return lang.Targets() }

// ConvertFormatFor returns the format that a file's extension stands for.
func ConvertFormatFor(path string) (string, error) { return lang.TargetFor(path) }
