package report

import (
	"strconv"
	"strings"
	"testing"
)

func render(t *testing.T, fill func(*Page)) string {
	t.Helper()
	var b strings.Builder
	p := NewFragment(&b)
	fill(p)
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTextStaysText(t *testing.T) {
	const name = `"><img src=x>%s`
	got := render(t, func(p *Page) {
		p.Heading(name)
		p.Figures(Figure{name, name})
		p.Table([]string{name}, [][]string{{name}})
		p.HeatMap(NewHeatMap([]string{name, name}), name)
		p.LineChart(LineChart{Axis{Label: name}, Axis{Label: name}, []Series{{name, []Point{{1, 1}}}}})
	})
	if strings.Contains(got, "<img") || strings.Contains(got, "%!") || !strings.Contains(got, "&#34;&gt;&lt;img") {
		t.Error(got)
	}
}

func TestHeatMapOfManyParameters(t *testing.T) {
	const n = 1013
	names, sizes := make([]string, n), make([]int, n)
	for p := range names {
		names[p], sizes[p] = "p"+strconv.Itoa(p), 2+p%3
	}
	each, bulk := NewHeatMap(names), NewHeatMap(names)
	bulk.AddWholes(sizes)
	for a := range n {
		for b := range a {
			each.Add(a, b, int64(a*b%3), int64(sizes[a]*sizes[b]))
			bulk.Add(b, a, int64(a*b%3), 0)
		}
		if band := each.band(a); a < each.first(band) || a >= each.first(band+1) {
			t.Fatalf("parameter %d lies outside its band", a)
		}
	}
	got := render(t, func(p *Page) { p.HeatMap(bulk, "pairs") })
	if got != render(t, func(p *Page) { p.HeatMap(each, "pairs") }) {
		t.Error("AddWholes and Add draw different maps")
	}
	if len(got) > 1<<20 {
		t.Errorf("the map takes %d bytes", len(got))
	}
}

func TestLongSeriesIsThinned(t *testing.T) {
	points := make([]Point, 100_000)
	for i := range points {
		points[i] = Point{float64(i + 1), float64(i+1) / float64(len(points))}
	}
	got := render(t, func(p *Page) { p.LineChart(LineChart{Y: Axis{Shares: true}, Series: []Series{{"t=2", points}}}) })
	if len(got) > 20_000 || !strings.Contains(got, `640.0,0.0"`) || !strings.Contains(got, ">100,000<") {
		t.Error(got)
	}
}

func TestPercent(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 1: "100%", 0.5: "50%", 0.1234: "12.34%", 1e-9: "<0.01%", 1 - 1e-9: ">99.99%"} {
		if got := Percent(share); got != want {
			t.Errorf("Percent(%v) = %s, want %s", share, got, want)
		}
	}
}
