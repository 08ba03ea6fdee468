// Package hush silences the standard logger while a program starts.
//
// Starlark reserves 4 GB of address space as it initializes, and under "ulimit -v"
// logs that it could not, although it then works well without. Go initializes
// packages in the order of their import paths, so this one runs first.
package hush

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End gives the logger its voice back.
func End() { log.SetOutput(os.Stderr) }
