package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/lang"
)

// clauses returns an ACTS model whose constraints each forbid a triple.
func clauses(params, constraints int) []byte {
	var b strings.Builder
	b.WriteString("[System]\nName: clauses\n[Parameter]\n")
	for p := range params {
		fmt.Fprintf(&b, "p%d (int) : 0, 1, 2\n", p)
	}
	b.WriteString("[Constraint]\n")
	r := rng.Rand(1)
	for range constraints {
		fmt.Fprintf(&b, "p%d != %d || p%d != %d || p%d != %d\n", r.Intn(params), r.Intn(3), r.Intn(params), r.Intn(3), r.Intn(params), r.Intn(3))
	}
	return []byte(b.String())
}

func BenchmarkReadACTS(b *testing.B) {
	for _, size := range [][2]int{{200, 40}, {13, 400}, {1000, 100_000}} {
		data := clauses(size[0], size[1])
		b.Run(fmt.Sprintf("params=%d/constraints=%d", size[0], size[1]), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := lang.Read("m", data, lang.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
