package main

import (
	"bytes"
	"encoding/xml"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryLayoutOfPeersIsRead(t *testing.T) {
	for content, want := range map[string]map[string]figure{
		"model\tt\tacts_rows\tacts_seconds\tacts_mb\tpict_rows\tpict_seconds\nm\t2\t9\t0.5\t60\tover 40 s\t\n": {
			"acts": {rows: 9, cost: cost{seconds: 0.5, megabytes: 60}}, "pict": {failure: "over 40 s"},
		},
		"model\tt\ttool\trows\tseconds\nm\t2\tone\t7\t1\nm\t2\ttwo\t8\t2\n": {
			"one": {rows: 7, cost: cost{seconds: 1}}, "two": {rows: 8, cost: cost{seconds: 2}},
		},
		"model\tt\trows\tby\tseconds\tfirst_rows\nm\t2\t7\tsomeone\t<1\t9\n": {"record": {rows: 7}, "first": {rows: 9}},
	} {
		path := filepath.Join(t.TempDir(), "peers.tsv")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if trials, err := readPeers(path, "corpus"); err != nil || len(trials) != 1 || !maps.Equal(trials[0].peers, want) {
			t.Errorf("%q: got %+v (%v), want %+v", content, trials, err, want)
		}
	}
}

func TestSummary(t *testing.T) {
	at := func(rows int, seconds float64) figure { return figure{rows: rows, seconds: seconds} }
	results := []result{
		{trial: &trial{name: "a", strength: 2, peers: map[string]figure{"<p>": at(40, 0.5)}}, figure: at(10, 0.25), lowerBound: 10},
		{trial: &trial{name: "b", strength: 2, peers: map[string]figure{"<p>": at(5, 8)}}, figure: at(5, 1)},
	}
	var out bytes.Buffer
	r := newReport(&out, nil, []string{"<p>"})
	for _, x := range results {
		r.add(x)
	}
	if err := r.close(); err != nil {
		t.Error(err)
	}
	for _, want := range []string{
		"2 cases, 1 proved optimal",
		"rows / <p>: 0.500, at worst 1.000 (b t=2); no more on 2 of 2, fewer on 1",
		"0 s or more (2): rows 0.500; 4.00 x its speed, at worst 2.00 x (a t=2)",
		"1 s or more (1): rows 1.000; 8.00 x its speed",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, out.String())
		}
	}
	if svg := plot(results, r.peers); xml.Unmarshal(svg, new(struct{})) != nil || !bytes.Contains(svg, []byte("2.00 in 2 s (2 cases)")) || bytes.Contains(svg, []byte("%!")) {
		t.Errorf("the plot is wrong:\n%s", svg)
	}
	r.results[1].lowerBound = 6
	if r.close() == nil {
		t.Error("a bound above a peer's rows passed")
	}
}
