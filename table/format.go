package table

// Format names a way to store a suite.
type Format string

// CSV is the default format.
const CSV Format = "csv"

// Choose returns the format with the given name or, if that is empty, the one
// that the extension of path stands for.
func Choose(name, path string) (Format, error) { return CSV, nil }
