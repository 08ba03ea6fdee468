package locate

import (
	"errors"
	"fmt"
	"testing"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

func TestNeighboursDifferInOneValueOfTheCause(t *testing.T) {
	random := rng.Rand(1)
	m := plain(8, 3)
	rows := randomRows(m, 60, &random)
	cause := pick(rows[0], []int{1, 6})
	a := analyze(t, m, results(rows, cause), Options{})
	group, err := a.Neighbours(t.Context(), a.Suspects[0])
	if err != nil || len(group) != 3 || !group[0].Holds(cause) {
		t.Fatalf("group %v, error %v", group, err)
	}
	for _, row := range group[1:] {
		if row.Holds(cause) || distance(row, group[0]) != 1 {
			t.Errorf("%v is no neighbour of %v", row, group[0])
		}
	}
}

var profileSamples = []struct {
	files [3]string
	want  string
}{
	{[3]string{
		"mode: set\na.go:1.1,2.9 1 1\na.go:4.1,5.9 1 1\nmode: set\nb.go:7.1,9.2 2 1\nb.go:20.1,21.2 1 0\n",
		"mode: set\na.go:1.1,2.9 1 1\na.go:4.1,5.9 1 1\nb.go:7.1,9.2 2 0\n",
		"\ufeffmode: count\r\na.go:1.1,2.9 1 5\r\n\r\nb.go:20.1,21.2 1 3\r\n",
	}, "[1 b.go:7-9 0.5 a.go:4-5]"},
	{[3]string{
		"TN:\nSF:C:\\a.c\nFN:1,f\nDA:1,1\nDA:2,3,c2sum\nDA:3,1\nDA:4,1\nDA:5,0\nend_of_record\n",
		"SF:C:\\a.c\nDA:1,1\nDA:2,0\nDA:4,1\nend_of_record\n",
		"SF:C:\\a.c\nDA:1,1\nDA:5,1\nend_of_record\n",
	}, `[1 C:\a.c:2-3 0.5 C:\a.c:4]`},
}

func TestRankLines(t *testing.T) {
	for _, sample := range profileSamples {
		profiles := each(sample.files[:], func(file string) Profile {
			profile, err := ParseProfile("profile", []byte(file))
			if err != nil {
				t.Fatal(err)
			}
			return profile
		})
		ranked := each(RankLines(profiles[0], profiles[1:]), func(l SuspectLines) string { return fmt.Sprint(l.Suspiciousness, " ", l.Block) })
		if got := fmt.Sprint(ranked); got != sample.want {
			t.Errorf("got %s, want %s", got, sample.want)
		}
	}
}

func TestDamagedProfiles(t *testing.T) {
	for _, file := range []string{"", "hello", "mode: set\na.go:1", "DA:1,1", "SF:a\nDA:x,1", "SF:a\nDA:1"} {
		if _, err := ParseProfile("profile", []byte(file)); !errors.As(err, new(*model.Diagnostic)) {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func FuzzParseProfile(f *testing.F) {
	for _, sample := range profileSamples {
		f.Add([]byte(sample.files[0]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if profile, err := ParseProfile("profile", data); err == nil && len(RankLines(profile, []Profile{profile})) > 0 {
			t.Error("a profile differs from itself")
		}
	})
}
