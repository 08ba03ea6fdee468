package solver

import (
	"slices"

	"github.com/covary/covary/model"
)

// A table with more cells is searched rather than flattened. A repair would have
// to feel its way through the clauses, one argument at a time, to a wanted result.
const mostFlattenedCells = 1_000

// table is the index of a model.Table. A support is a cell with one of its results.
type table struct {
	*model.Table
	sizes, strides []int32   // by argument
	giving         [][]int32 // by value of the result: the cells that allow it
}

func largeTable(c *model.Constraint) *model.Table {
	if t := c.Tabulated(); t != nil && len(t.Cells) > mostFlattenedCells {
		return t
	}
	return nil
}

func newTable(m *model.Model, source *model.Table) *table {
	t, stride := &table{Table: source, giving: make([][]int32, len(m.Params[source.Result].Values))}, len(source.Cells)
	for _, a := range t.Args {
		stride /= len(m.Params[a].Values)
		t.sizes, t.strides = append(t.sizes, int32(len(m.Params[a].Values))), append(t.strides, int32(stride))
	}
	for cell, set := range t.Cells {
		for _, v := range t.Sets[set] {
			t.giving[v] = append(t.giving[v], int32(cell))
		}
	}
	return t
}

func (t *table) value(cell int32, arg int) int32 { return cell / t.strides[arg] % t.sizes[arg] }

func (t *table) allows(cell int32, result uint16) bool {
	_, found := slices.BinarySearch(t.Sets[t.Cells[cell]], result)
	return found
}

type support struct {
	cell   int32
	result uint16
}

const (
	cellsPerStep = 8  // looked at in the time of one evaluation
	mostCompared = 64 // supports of which the cheapest is tried first
)

// mendTable is mend for a broken table: it moves the row to the cheapest of a few
// supports that keep its fixed values and, if the other constraints refuse that, to each in turn.
func (o *Oracle) mendTable(row Witness, known int, r *rule) answer {
	result := no
	try := func(s support) bool {
		o.supportLits = append(o.supportLits[:0], o.cnf.Values[r.table.Result][s.result])
		for i, a := range r.table.Args {
			o.supportLits = append(o.supportLits, o.cnf.Values[a][r.table.value(s.cell, i)])
		}
		o.steps--
		if result = max(result, o.descend(row, known, o.supportLits)); result != yes {
			o.read(row, r)
		}
		return result != yes
	}
	first, found := o.cheapestSupport(row, r.table)
	if found && try(first) {
		o.supports(row, r.table, func(s support) bool { return s == first || try(s) })
	}
	if result != yes && o.steps < 0 {
		return unknown
	}
	return result
}

// cheapestSupport prefers to change one value alone, and that of the result above all.
func (o *Oracle) cheapestSupport(row Witness, t *table) (best support, found bool) {
	var here int32
	for i, a := range t.Args {
		here += int32(o.values[a]) * t.strides[i]
	}
	least, compared := 0, 0
	compare := func(s support) bool {
		cost := o.changeCost(t.Result, int(s.result))
		for i, a := range t.Args {
			cost += o.changeCost(a, int(t.value(s.cell, i)))
		}
		if !found || cost < least {
			best, least, found = s, cost, true
		}
		compared++
		return o.limits.Cost != nil && compared < mostCompared
	}
	if !o.results(row, t, here, compare) {
		return best, true
	}
	// Among a long list of cells, near ones are quicker found by changing each argument.
	if wanted := o.values[t.Result]; len(t.giving[wanted]) > int(slices.Max(t.sizes))*len(t.Args) {
		for i, a := range t.Args {
			for v := int32(0); !o.cells[a].fixed && v < t.sizes[i]; v++ {
				cell := here + (v-int32(o.values[a]))*t.strides[i]
				if o.ticks++; t.allows(cell, wanted) && o.available(row, o.cnf.Values[a][v]) && !compare(support{cell, wanted}) {
					return best, true
				}
			}
		}
	}
	if !found {
		o.supports(row, t, compare)
	}
	return best, found
}

func (o *Oracle) changeCost(param, value int) int {
	if o.limits.Cost == nil || value == int(o.values[param]) {
		return 0
	}
	o.ticks += 4
	return 1 + o.limits.Cost(o.cnf.Values[param][value])
}

// results visits the supports in one cell, and reports whether visit wants more.
func (o *Oracle) results(row Witness, t *table, cell int32, visit func(support) bool) bool {
	if v := o.values[t.Result]; o.cells[t.Result].fixed {
		return !t.allows(cell, v) || visit(support{cell, v})
	}
	for _, v := range t.Sets[t.Cells[cell]] {
		if o.available(row, o.cnf.Values[t.Result][v]) && !visit(support{cell, v}) {
			return false
		}
	}
	return true
}

// supports visits those that keep the fixed values, until visit has enough or the steps run out. It goes
// through the cells of a fixed result or the combinations of the open arguments, whichever are fewer.
func (o *Oracle) supports(row Witness, t *table, visit func(support) bool) {
	var corner, count int32 = 0, 1
	for i, a := range t.Args {
		if o.cells[a].fixed {
			corner += int32(o.values[a]) * t.strides[i]
		} else {
			count *= t.sizes[i]
		}
	}
	giving := t.giving[o.values[t.Result]]
	listed := o.cells[t.Result].fixed && len(giving) <= int(count)
	if listed {
		count = int32(len(giving))
	}
	at := int32(o.rand.Intn(max(int(count), 1)))
cells:
	for looked := range count {
		if o.ticks += 4; looked%cellsPerStep == 0 {
			if o.steps--; o.steps < 0 {
				return
			}
		}
		if at++; at == count {
			at = 0
		}
		cell := corner
		if listed {
			cell = giving[at]
		} else {
			for i, rest := len(t.Args)-1, at; i >= 0; i-- {
				if !o.cells[t.Args[i]].fixed {
					cell, rest = cell+rest%t.sizes[i]*t.strides[i], rest/t.sizes[i]
				}
			}
			if o.cells[t.Result].fixed && !t.allows(cell, o.values[t.Result]) {
				continue
			}
		}
		for i, a := range t.Args {
			if v := t.value(cell, i); v != int32(o.values[a]) && (o.cells[a].fixed || !o.available(row, o.cnf.Values[a][v])) {
				continue cells
			}
		}
		if !o.results(row, t, cell, visit) {
			return
		}
	}
}

// excludeByTables has the propagator rule out the values that share no support with a value.
func (o *Oracle) excludeByTables(s model.Setting) {
	for _, i := range o.opaque.mentions[s.Param] {
		r := &o.opaque.rules[i]
		if r.table == nil {
			continue
		}
		for i, met := range r.table.partners(s) {
			for v, l := range o.cnf.Values[r.params[i]][:len(met)] {
				if !met[v] {
					o.propagator.assume(l.Not())
				}
			}
		}
	}
}

// partners says, for each argument and then the result, which values share a support
// with a setting. Any two arguments go together, so it leaves their lists empty.
func (t *table) partners(s model.Setting) [][]bool {
	met := make([][]bool, len(t.Args)+1)
	arg := slices.Index(t.Args, s.Param)
	if arg < 0 {
		for i := range t.Args {
			met[i] = make([]bool, t.sizes[i])
			for _, cell := range t.giving[s.Value] {
				met[i][t.value(cell, i)] = true
			}
		}
		return met
	}
	results, stride := make([]bool, len(t.giving)), int(t.strides[arg])
	for from := s.Value * stride; from < len(t.Cells); from += stride * int(t.sizes[arg]) {
		for _, set := range t.Cells[from : from+stride] {
			for _, v := range t.Sets[set] {
				results[v] = true
			}
		}
	}
	met[len(t.Args)] = results
	return met
}
