package main

import (
	"strings"
	"testing"
)

// TestHelpExamples runs the examples in each command's help, among the files that they name.
func TestHelpExamples(t *testing.T) {
	const files = `cp model.txt old.txt; cp model.txt new.txt; cp examples/camera.uvl .; cp camera.uvl model.uvl
		printf 'features\n\tA\n\t\toptional\n\t\t\tB\n\t\t\tC\n' >product-line.uvl
		printf '#!/bin/sh\n' >check; chmod +x check`
	more := map[string]string{
		"measure":  "covary generate model.txt --format json | sed 's/{/{\"id\":1,\"result\":\"pass\",/' | covary prioritize - -o tests.xlsx",
		"run":      "rm results.csv",
		"explain":  "sed s/firefox/edge/g old.txt >model.txt",
		"sequence": "covary sequence -t 3 a b c d -o tests.csv",
	}
	for _, cmd := range (&app{}).root().Commands() {
		if cmd.Name() == "serve" { // which does not end
			continue
		}
		t.Run(cmd.Name(), func(t *testing.T) {
			t.Parallel()
			p := newPage(t)
			if said, status := shell(t, p.folder, "set -e; "+files+"\n"+more[cmd.Name()]); status != exitDone {
				t.Fatal(said)
			}
			p.script(strings.NewReplacer("  covary", "covary", "  pict", "covary pict").Replace(cmd.Example))
		})
	}
}
