package compose

import (
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// footprint estimates the memory of elements as they are made. It can be a hundred times their text.
type footprint struct{ bytes, checked int64 }

// add counts one element, and now and then asks whether the machine has room.
func (f *footprint) add(c *model.Component, advice string) error {
	const (
		anyElement = 400 // with its place in a census, and slack for the collector
		eachParam  = 4
		eachChild  = 48
		checkEvery = 16 << 20
	)
	f.bytes += int64(anyElement + eachParam*len(c.Model.Params) + eachChild*len(c.Children))
	if f.bytes < f.checked+checkEvery {
		return nil
	}
	f.checked = f.bytes
	return memory.Check(float64(f.bytes), advice)
}
