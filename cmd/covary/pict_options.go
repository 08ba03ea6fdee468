package main

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/covary/covary"
	"github.com/covary/covary/table"
)

// pictLine is the options of a command line of PICT.
type pictLine struct {
	covary.Options
	syntax            covary.PICTOptions
	seedFile          string
	format            table.Format
	randomized, stats bool
}

func parsePICT(options []string) (*pictLine, error) {
	line := &pictLine{format: table.PICT}
	for _, option := range options {
		name, value, given := strings.Cut(option, ":")
		if len(name) != 2 || name[0] != '/' && name[0] != '-' || !line.set(strings.ToLower(name[1:]), value, given) {
			return nil, usagef("cannot read the option %s\nRun 'covary pict --help' for usage.", option)
		}
	}
	return line, nil
}

// set reports whether PICT has such an option.
func (l *pictLine) set(letter, value string, given bool) bool {
	switch word := strings.ToLower(value); letter {
	case "o":
		if word == "max" {
			l.Strength, l.Algorithm = 0, covary.AllRows
			return true
		}
		l.Algorithm = 0
		return (*positive)(&l.Strength).Set(value) == nil
	case "d":
		return setCharacter(&l.syntax.ValueSeparator, value)
	case "a":
		return setCharacter(&l.syntax.AliasSeparator, value)
	case "n":
		return setCharacter(&l.syntax.NegativePrefix, value)
	case "e":
		l.seedFile = value
		return value != ""
	case "r":
		var err error
		if l.randomized, l.Seed = true, rand.Uint64N(1<<16); given {
			l.Seed, err = strconv.ParseUint(value, 10, 64)
		}
		return err == nil
	case "f":
		l.format = map[string]table.Format{"": table.PICT, "text": table.PICT, "json": table.PICTJSON}[word]
		return l.format != ""
	case "c":
		l.syntax.CaseSensitive = true
		return !given
	case "s":
		l.stats = true
		return !given
	case "v", "p", "x": // undocumented, and only about how PICT itself works
		return true
	}
	return false
}

func setCharacter(to *rune, value string) bool {
	if named, ok := map[string]string{"tab": "\t", "space": " "}[strings.ToLower(value)]; ok {
		value = named
	}
	*to, _ = utf8.DecodeRuneInString(value)
	return utf8.RuneCountInString(value) == 1
}
