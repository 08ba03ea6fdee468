package lang

// formats lists the readers in the order in which they are asked to recognise a
// file: those with the surest signs come first.
var formats = []format{
	// {"name", pkg.Detect, plain(pkg.Read)},
}
