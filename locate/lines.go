package locate

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Block is a run of source lines that execute together.
type Block struct {
	File        string
	First, Last int
	column      int // tells apart blocks that start on one line
}

func (b Block) String() string {
	place := b.File + ":" + strconv.Itoa(b.First)
	if b.Last > b.First {
		place += "-" + strconv.Itoa(b.Last)
	}
	return place
}

// Profile is the code that one test executed.
type Profile map[Block]bool

// LoadProfile reads a file for ParseProfile.
func LoadProfile(path string) (Profile, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := text.ReadAll(path, f)
	if err != nil {
		return nil, err
	}
	return ParseProfile(path, data)
}

// ParseProfile reads a Go cover profile or an LCOV tracefile.
func ParseProfile(name string, data []byte) (Profile, error) {
	src, err := text.NewSource(name, data)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(strings.TrimSpace(src.Text), "mode:") {
		return parseLCOV(src)
	}
	var lines strings.Builder
	for line := range src.Lines() {
		// Profiles of several packages are often joined, each with its heading.
		if lines.Len() == 0 || !strings.HasPrefix(line.Text, "mode: ") {
			lines.WriteString(line.Text + "\n")
		}
	}
	files, err := cover.ParseProfilesFromReader(strings.NewReader(lines.String()))
	if err != nil {
		return nil, model.Errorf(model.Pos{File: name}, "this Go cover profile is damaged: %v", err)
	}
	profile := Profile{}
	for _, f := range files {
		for _, b := range f.Blocks {
			if b.Count > 0 && b.NumStmt > 0 {
				profile[Block{f.FileName, b.StartLine, b.EndLine, b.StartCol}] = true
			}
		}
	}
	return profile, nil
}

// parseLCOV needs two kinds of record: "SF:file", and "DA:line,count" with an optional checksum.
func parseLCOV(src *text.Source) (Profile, error) {
	profile, file, records := Profile{}, "", 0
	for line := range src.Lines() {
		switch kind, rest, _ := line.Cut(":"); kind.Text {
		case "SF":
			file = rest.Text
		case "end_of_record":
			file = ""
		case "DA":
			where, rest, _ := rest.Cut(",")
			times, _, _ := rest.Cut(",")
			number, err := strconv.Atoi(where.Text)
			count, err2 := strconv.ParseFloat(times.Text, 64)
			if err != nil || err2 != nil || number < 0 {
				return nil, src.Errorf(line.Offset, "expected DA:LINE,COUNT")
			}
			if file == "" {
				return nil, src.Errorf(line.Offset, "no SF: line says which source file this is about")
			}
			if records++; count > 0 {
				profile[Block{File: file, First: number, Last: number}] = true
			}
		}
	}
	if records == 0 {
		return nil, model.Errorf(model.Pos{File: src.Name}, "this is neither a Go cover profile nor an LCOV file with line counts")
	}
	return profile, nil
}

// SuspectLines is code that the core test ran and some passing neighbour did not.
type SuspectLines struct {
	Block
	Suspiciousness float64 // the share of the neighbours that did not run it
}

// RankLines compares the profile of a failing core test with those of its passing neighbours.
func RankLines(core Profile, neighbours []Profile) []SuspectLines {
	ranked := []SuspectLines{}
	for _, b := range slices.SortedFunc(maps.Keys(core), func(a, b Block) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.First, b.First), cmp.Compare(a.column, b.column), cmp.Compare(a.Last, b.Last))
	}) {
		missing := 0
		for _, n := range neighbours {
			if !n[b] {
				missing++
			}
		}
		if missing == 0 {
			continue
		}
		lines := SuspectLines{b, float64(missing) / float64(len(neighbours))}
		if n := len(ranked) - 1; n >= 0 && ranked[n].File == b.File && ranked[n].Suspiciousness == lines.Suspiciousness && b.First-1 <= ranked[n].Last {
			ranked[n].Last = max(ranked[n].Last, b.Last)
		} else {
			ranked = append(ranked, lines)
		}
	}
	slices.SortStableFunc(ranked, func(a, b SuspectLines) int { return cmp.Compare(b.Suspiciousness, a.Suspiciousness) })
	return ranked
}
