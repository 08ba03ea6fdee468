package model

// UnknownCell is a cell that is no value of its parameter.
type UnknownCell struct {
	Row, Param int
	Text       string
}

// Listing is what a model file says of its own tests beyond their values. Edits to
// the parameters may have left them stale, which matters only to a job that uses them.
type Listing struct {
	Places  []Pos         // of each row
	Unknown []UnknownCell // these are Free in the rows
	Gone    []string      // columns that name no parameter
}
