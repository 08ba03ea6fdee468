package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// trial is a model at a strength, with what other tools are known to make of it.
type trial struct {
	name, path string
	strength   int
	peers      map[string]figure
}

// figure is one tool's result. Zero means unknown.
type figure struct {
	rows int
	cost
	failure string // why there are no rows, such as "over 40 s"
}

// findTrials returns the models in some files, folders and patterns, at each strength.
func findTrials(patterns []string, strengths []int) ([]*trial, error) {
	var trials []*trial
	for _, pattern := range patterns {
		if info, err := os.Stat(pattern); err == nil && info.IsDir() {
			pattern = filepath.Join(pattern, "*")
		}
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			return nil, fmt.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err != nil || info.IsDir() || slices.Contains([]string{".md", ".csv", ".tsv", ".constraints", ".go", ".tmpl"}, filepath.Ext(path)) {
				continue
			}
			name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
			for _, t := range strengths {
				trials = append(trials, &trial{name, path, t, map[string]figure{}})
			}
		}
	}
	return trials, nil
}

// readPeers reads a tab-separated table with the columns "model", relative to the
// corpus, and "t". A column X_rows, X_seconds or X_mb holds a figure of the peer X.
// Plain "rows" and "seconds" are those of the peer in the column "tool", or else of "record".
func readPeers(path, corpus string) ([]*trial, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := csv.NewReader(f)
	r.Comma, r.LazyQuotes = '\t', true
	lines, err := r.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(lines) == 0 || !slices.Contains(lines[0], "model") || !slices.Contains(lines[0], "t") {
		return nil, fmt.Errorf(`%s: a table of peers needs the columns "model" and "t"`, path)
	}
	var trials []*trial
	for i, line := range lines[1:] {
		cells := map[string]string{}
		for column, name := range lines[0] {
			cells[name] = line[column]
		}
		t := &trial{name: cells["model"], path: filepath.Join(corpus, cells["model"]), peers: peersIn(cells)}
		if t.strength, err = strconv.Atoi(cells["t"]); err != nil {
			return nil, fmt.Errorf("%s:%d: %q is no strength", path, i+2, cells["t"])
		}
		if !annotate(trials, t) {
			trials = append(trials, t)
		}
	}
	return trials, nil
}

func peersIn(cells map[string]string) map[string]figure {
	peers := map[string]figure{}
	for name, cell := range cells {
		prefix, ok := strings.CutSuffix(name, "rows")
		if !ok || cell == "" {
			continue
		}
		var f figure
		if f.rows, _ = strconv.Atoi(cell); f.rows == 0 {
			f.failure = cell
		}
		// A time such as "<1" says too little for a ratio, and stays unknown.
		f.seconds, _ = strconv.ParseFloat(cells[prefix+"seconds"], 64)
		f.megabytes, _ = strconv.ParseFloat(cells[prefix+"mb"], 64)
		peers[cmp.Or(strings.TrimSuffix(prefix, "_"), cells["tool"], "record")] = f
	}
	return peers
}

// annotate gives other's figures to the trial of the same file and strength, if there is one.
// A peer that the trial has already keeps its figure.
func annotate(trials []*trial, other *trial) bool {
	for _, t := range trials {
		if t.strength == other.strength && filepath.Base(t.path) == filepath.Base(other.path) && absolute(t.path) == absolute(other.path) {
			for name, f := range other.peers {
				if _, known := t.peers[name]; !known {
					t.peers[name] = f
				}
			}
			return true
		}
	}
	return false
}

func absolute(path string) string {
	full, _ := filepath.Abs(path)
	return cmp.Or(full, path)
}
