package duo

import "testing"

func TestEachHalfRunsOnce(t *testing.T) {
	for jobs := 1; jobs <= 2; jobs++ {
		p := New(jobs)
		var runs [2]int
		for range 20_000 {
			p.Both(func(half int) { runs[half]++ })
		}
		if p.Close(); runs != [2]int{20_000, 20_000} {
			t.Errorf("%d jobs: halves ran %v times", jobs, runs)
		}
	}
}
