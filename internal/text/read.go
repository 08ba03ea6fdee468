package text

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

const smallerFile = "split it, or leave out what is not under test"

func tooLarge(name string) error {
	return model.Limitf(model.Pos{File: name}, "the file is larger than %d MiB; %s", model.MaxFileBytes>>20, smallerFile)
}

// CheckRoom refuses a file whose model would not fit in memory, at swell bytes
// for each of its own and a constraint for each line.
func (s *Source) CheckRoom(swell int) error {
	const perLine = 100
	return memory.Check(float64(swell)*float64(len(s.Text))+perLine*float64(strings.Count(s.Text, "\n")), smallerFile)
}

// ReadAll is io.ReadAll, except that it refuses what is past the size limit, or would not fit in memory.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	next := int64(bytes.MinRead)
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			next = info.Size() + 1 // one piece, which meets the end
		}
	}
	var pieces [][]byte
	for total := int64(0); ; next = max(min(total, model.MaxFileBytes+1-total), 1) {
		if total > model.MaxFileBytes || next > model.MaxFileBytes+1 {
			return nil, tooLarge(name)
		}
		if err := memory.Check(float64(total+2*next), smallerFile); err != nil { // the piece, then a copy of all
			return nil, err
		}
		piece := make([]byte, next)
		n, err := fill(r, piece)
		pieces, total = append(pieces, piece[:n]), total+int64(n)
		switch {
		case err == io.EOF && len(pieces) == 1:
			return pieces[0], nil
		case err == io.EOF:
			return bytes.Join(pieces, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

// fill is io.ReadFull, except that the end of r is not confused with a compressed stream that is cut short.
func fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}
