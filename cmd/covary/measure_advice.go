package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/runner"
)

// advise gives a measurement the commands that close its gap, or a note on why there are none.
func advise(found *covary.Measurement, tests *covary.Tests, in *testsInput, cover covary.Cover, savedModel string) {
	switch {
	case found.Complete():
		return
	case tests.Model.FirstWithClasses() != nil:
		found.Notes = append(found.Notes, "covary generate needs single values, not classes; --missing lists all that further tests must hold.")
		return
	case in.NoHeader:
		found.Notes = append(found.Notes, "covary generate --extend needs the suite to have a header.")
	}
	var narrowing []string
	for _, flag := range []struct {
		name   string
		values []string
	}{
		{"--from", []string{in.from}}, {"--component", []string{in.component}},
		{"--constraints", in.constraints}, {"--assume", in.assume}, {"--ignore", in.Ignore},
	} {
		for _, value := range flag.values {
			if value != "" {
				narrowing = append(narrowing, flag.name, value)
			}
		}
	}
	stem := "tests"
	if path := cmp.Or(in.testsPath, in.modelPath); path != "-" {
		stem = strings.TrimSuffix(filepath.Clean(path), filepath.Ext(path))
	}
	generate := slices.Concat([]string{"generate", in.modelPath}, narrowing)
	if tests.Inferred || tests.Constraints > 0 { // generate needs a file that holds the whole model
		if savedModel == "" {
			savedModel = stem + "-model.txt"
			operands := slices.DeleteFunc([]string{"measure", in.modelPath, in.testsPath}, func(word string) bool { return word == "" })
			found.Commands = append(found.Commands, commandLine(slices.Concat(operands, narrowing, []string{"--save-model", savedModel})))
		}
		generate = []string{"generate", savedModel}
	}
	generate = append(generate, "-t", strconv.Itoa(found.Strengths[len(found.Strengths)-1].Strength))
	if cover != covary.CoverConcrete {
		generate = append(generate, "--cover", string(cover))
	}
	if in.testsPath != "" {
		generate = append(generate, "--extend", in.testsPath)
	} else {
		generate = append(generate, "--test-set")
	}
	strays := covary.ForeignColumns(tests.Bound) != nil || tests.Inferred && tests.Sheet.Width() > len(tests.Model.Params)
	if _, invalid := found.InvalidRows(0); invalid > 0 || strays {
		generate = append(generate, "--repair")
	}
	found.Commands = append(found.Commands, commandLine(append(generate, "-o", stem+"-extended.csv")))
}

func commandLine(words []string) string {
	line := "covary"
	for _, word := range words {
		line += " " + runner.Quote(word)
	}
	return line
}
