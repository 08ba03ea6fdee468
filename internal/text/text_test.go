package text

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/covary/covary/internal/rng"
)

func TestDecode(t *testing.T) {
	for _, data := range []string{"é\nb", "\ufeffé\r\nb", "é\rb", "\xff\xfe\xe9\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if got, err := Decode("f", []byte(data)); got != "é\nb" || err != nil {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
	for data, place := range map[string]string{"\ufffd\né\xe9": "f:2:2:", "a\x00b\x00": "f:1:2:", "\ufeff\xff": "f:1:1:"} {
		if _, err := Decode("f", []byte(data)); err == nil || !strings.HasPrefix(err.Error(), place) {
			t.Errorf("%q: got %v, want an error at %s", data, err, place)
		}
	}
}

func TestReadAll(t *testing.T) {
	for _, size := range []int{0, 1, 512, 513, 100_000} {
		want := strings.Repeat("x", size)
		if got, err := ReadAll("f", iotest.HalfReader(strings.NewReader(want))); string(got) != want || err != nil {
			t.Errorf("got %d bytes (%v), want %d", len(got), err, size)
		}
	}
	if _, err := ReadAll("f", iotest.ErrReader(io.ErrUnexpectedEOF)); err == nil {
		t.Error("a stream that was cut short passed for a whole one")
	}
}

func TestPosInAnyOrder(t *testing.T) {
	src := &Source{Text: "aé\n\n日本語 x\nlast"}
	offsets := []int{len(src.Text)}
	for i := range src.Text {
		offsets = append(offsets, i)
	}
	r := rng.Rand(1)
	for range 500 {
		offset := offsets[r.Intn(len(offsets))]
		lines := strings.Split(src.Text[:offset], "\n")
		got := src.Pos(offset)
		if int(got.Line) != len(lines) || int(got.Col) != 1+utf8.RuneCountInString(lines[len(lines)-1]) {
			t.Fatalf("offset %d: got %v", offset, got)
		}
	}
}

func TestSpansKeepTheirOffsets(t *testing.T) {
	got := slices.Collect(Span{" a ,, bc", 10}.Split(","))
	if want := []Span{{"a", 11}, {"", 14}, {"bc", 16}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSuggest(t *testing.T) {
	names := []string{"browser", "os", "Locale", "locales"}
	for typed, want := range map[string]string{"brwoser": "browser", "OS": "os", "locale": "Locale", "memory": "", "x": ""} {
		if got := Suggest(typed, names); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
