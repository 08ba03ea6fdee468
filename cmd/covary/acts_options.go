package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/table"
)

// actsLine is a command line of ACTS.
type actsLine struct {
	input, output string
	properties    map[string]string
	strength      int
	ignored       []covary.Diagnostic
	help          bool
}

// actsChoices lists the values of each property but doi. The first is the default.
func actsChoices() map[string][]string {
	return map[string][]string{
		"algo":       {"ipog", "ipog_d", "ipof", "ipof2", "paintball", "basechoice", "null"},
		"mode":       {"scratch", "extend"},
		"output":     {"nist", "csv", "excel", "numeric"},
		"chandler":   {"forbiddentuples", "solver", "no"},
		"constraint": {"tuples", "solver", "no"}, // chandler's name before ACTS 2.92
		"check":      {"off", "on"},
		"progress":   {"off", "on"},
		"debug":      {"off", "on"},
		"randstar":   {"on", "off"},
		"combine":    {"off", "all"},
	}
}

// parseACTS takes the options anywhere, and passes over what was meant for Java.
func parseACTS(args []string) (*actsLine, error) {
	line := &actsLine{strength: covary.DefaultStrength, properties: map[string]string{}}
	for name, values := range actsChoices() {
		line.properties[name] = values[0]
	}
	var files []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-h" || arg == "--help":
			line.help = true
			return line, nil
		case arg == "-jar":
			i++
		case strings.HasPrefix(arg, "-X"), arg == "cmd" && files == nil && i+1 < len(args):
		case strings.HasPrefix(arg, "-D"):
			name, value, _ := strings.Cut(arg[2:], "=")
			if err := line.set(name, strings.ToLower(value)); err != nil {
				return nil, err
			}
		case strings.HasPrefix(arg, "-") && arg != "-":
			return nil, usagef("unknown option %s; ACTS's options are written as -Ddoi=3", arg)
		default:
			files = append(files, arg)
		}
	}
	if len(files) < 1 || len(files) > 2 {
		return nil, usagef("usage: covary acts [-Dname=value...] INPUT [OUTPUT]")
	}
	line.input, line.output = files[0], append(files, "output.txt")[1]
	if line.is("constraint", "no") {
		line.properties["chandler"] = "no"
	}
	return line, nil
}

func (l *actsLine) set(name, value string) (err error) {
	choices := actsChoices()
	switch values, known := choices[name]; {
	case name == "doi":
		if l.strength, err = strconv.Atoi(value); err != nil || l.strength < 1 && l.strength != covary.RelationsOnly {
			return usagef("-Ddoi takes a strength of at least 1, or -1 for the model's relations")
		}
	case !known:
		l.ignored = append(l.ignored, covary.Diagnostic{
			Message: "-D" + name + " has no effect",
			Hint:    text.DidYouMean(name, append(slices.Sorted(maps.Keys(choices)), "doi")),
		})
	case !slices.Contains(values, value):
		return usagef("-D%s takes %s, not %q", name, strings.Join(values, ", "), value)
	default:
		l.properties[name] = value
	}
	return nil
}

func (l *actsLine) is(name, value string) bool { return l.properties[name] == value }

func (l *actsLine) format() table.Format { return table.Format("acts-" + l.properties["output"]) }

func (l *actsLine) options() covary.Options {
	opt := covary.Options{Strength: l.strength, Algorithm: map[string]covary.Algorithm{
		"ipog_d": covary.IPOGD, "ipof": covary.IPOGF, "ipof2": covary.IPOGF2, "paintball": covary.PaintBall, "basechoice": covary.BaseChoice,
	}[l.properties["algo"]]}
	if l.is("combine", "all") {
		opt.Algorithm = covary.AllRows
	}
	if opt.Algorithm == covary.BaseChoice {
		opt.Strength = 1
	}
	opt.DontCare = l.is("randstar", "off") && !opt.Algorithm.KeepsRows()
	return opt
}
