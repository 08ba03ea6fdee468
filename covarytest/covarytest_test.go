package covarytest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/covary/covary"
)

const archive = `
codec: gzip, zstd, n/a
level: 1, 9, ~-1
sync: true, false
IF [codec] = "n/a" THEN [level] = 1;
`

func TestRunCoversEveryPair(t *testing.T) {
	pairs, negative := map[string]bool{}, 0
	Run(t, archive, covary.Options{}, func(t *testing.T, c Case) {
		codec, level, sync := c.Value("codec"), c.Int("level"), c.Bool("sync")
		want := fmt.Sprintf("/codec=%s,level=%d,sync=%t", strings.ReplaceAll(codec, "/", "_"), level, sync)
		if !strings.HasSuffix(t.Name(), want) || c.Negative() != (level < 0) {
			t.Errorf("want the name %s, and negative only for -1", want)
		}
		if c.Negative() {
			negative++
			return
		}
		pairs[fmt.Sprint(codec, level)], pairs[fmt.Sprint(codec, sync)], pairs[fmt.Sprint(level, sync)] = true, true, true
	})
	if len(pairs) != 5+6+4 || negative != 2 {
		t.Errorf("%d pairs and %d negative rows, want 15 and 2", len(pairs), negative)
	}
}

// failing keeps the message of a fatal error.
type failing struct {
	testing.TB
	message chan string
}

func (f failing) Fatalf(format string, args ...any) {
	f.message <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestMisuseFailsTheSubtest(t *testing.T) {
	m, err := covary.Parse("archive", []byte(archive), covary.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for want, misuse := range map[string]func(Case){
		`the model has no parameter "speed"`:       func(c Case) { c.Value("speed") },
		`codec is "gzip" here, not a whole number`: func(c Case) { c.Int("codec") },
		`level is "1" here, not true or false`:     func(c Case) { c.Bool("level") },
	} {
		f := failing{t, make(chan string, 1)}
		go func() {
			defer close(f.message)
			misuse(Case{m, covary.Row{0, 0, 0}, f})
		}()
		if got := <-f.message; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
