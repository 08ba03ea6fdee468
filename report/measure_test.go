package report_test

import (
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
)

func TestCoverageReportKeepsNamesAsText(t *testing.T) {
	const suite = "<script>x,b&\x01c,d\n<b>,0,0\n</svg>,1,0\n"
	tests, err := covary.ReadTests(t.Context(), nil, "<i>.csv", strings.NewReader(suite), covary.TestsOptions{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := covary.Measure(t.Context(), tests, covary.MeasureOptions{Strengths: []int{3}, HeatMap: true})
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := report.Measure(&page, found, "html"); err != nil {
		t.Fatal(err)
	}
	for piece, want := range map[string]int{"<script>": 1, "</svg>": 3, "<i>": 0, "<b>,": 0, `data-counts="0/0 2/4 0/2 0/0 0/2 0/0"`: 1} {
		if got := strings.Count(page.String(), piece); got != want {
			t.Errorf("the page has %s %d times, want %d", piece, got, want)
		}
	}
	for _, picture := range found.Pictures() {
		var file strings.Builder
		err := picture.WriteSVG(&file)
		for decoder := xml.NewDecoder(strings.NewReader(file.String())); err == nil; {
			_, err = decoder.Token()
		}
		if err != io.EOF || !strings.HasPrefix(file.String(), "<svg xmlns=") || !strings.HasSuffix(file.String(), "</svg>") {
			t.Errorf("%s is no SVG file: %v", picture.Name, err)
		}
	}
}
