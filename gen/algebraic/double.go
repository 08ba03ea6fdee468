package algebraic

import "github.com/covary/covary/model"

// Ingredient returns a covering array of strength t, at most len(sizes), for
// columns of these sizes. Its cells may be model.Free.
type Ingredient func(sizes []int, t int) ([][]uint16, error)

// Double builds a covering array of strength t from arrays on half as many
// columns, as IPOG-D does. That is quicker than building it whole, and larger
// except at strength 3 on columns of like size. Sizes and t must be positive.
func Double(sizes []int, t int, ingredient Ingredient) ([][]uint16, error) {
	order, sorted := largestFirst(sizes)
	// Past 254 symbols, a pair of them does not fit in a cell.
	if t < 2 || len(sorted) <= t || t > 3 && sorted[0]*sorted[0] > model.MaxValues {
		return ingredient(sizes, min(t, len(sizes)))
	}
	var half, squares []int
	for c := 0; c < len(sorted); c += 2 {
		half, squares = append(half, sorted[c]), append(squares, sorted[c]*sorted[c])
	}
	full, err := ingredient(half, min(t, len(half)))
	if err != nil {
		return nil, err
	}
	lower, err := ingredient(half, min(t-1, len(half)))
	if err != nil {
		return nil, err
	}
	var twins array
	if t > 3 {
		if twins, err = ingredient(squares, min(t-2, len(half))); err != nil {
			return nil, err
		}
	}
	rows := len(full) + times(sorted[0]-1, len(lower)) + len(twins)
	if rows > model.MaxRows || times(rows, len(sizes)) > maxCells {
		return nil, model.Limitf(model.Pos{}, "doubling would make %d rows of %d values; lower the strength or choose another algorithm", rows, len(sizes))
	}
	return restore(fit(doubled(sorted, full, lower, twins), sorted, t), order, len(sizes)), nil
}
