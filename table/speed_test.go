package table

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

func BenchmarkCSV(b *testing.B) {
	for _, shape := range []struct{ rows, params, values int }{{200_000, 20, 10}, {500, 18_616, 2}} {
		r, s := rng.Rand(1), Suite{Model: &model.Model{}}
		for p := range shape.params {
			param := flag(fmt.Sprint("p", p))
			if shape.values > 2 {
				param = enum(param.Name)
				for v := range shape.values {
					param.Values = append(param.Values, model.Value{Text: fmt.Sprint("value", v*v)})
				}
			}
			s.Model.Params = append(s.Model.Params, param)
		}
		for range shape.rows {
			row := make(model.Row, shape.params)
			for p := range row {
				row[p] = uint16(r.Intn(shape.values))
			}
			s.Rows = append(s.Rows, row)
		}
		var file bytes.Buffer
		if err := Write(&file, CSV, s); err != nil {
			b.Fatal(err)
		}
		run := func(name string, work func() error) {
			b.Run(fmt.Sprintf("%s/%dx%d", name, shape.rows, shape.params), func(b *testing.B) {
				b.SetBytes(int64(file.Len()))
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("write", func() error { return Write(io.Discard, CSV, s) })
		run("read", func() error {
			_, err := Read(b.Context(), "tests", bytes.NewReader(file.Bytes()), s.Model, BindOptions{})
			return err
		})
	}
}
