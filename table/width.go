package table

// Width returns the number of columns, those that Infer left out of the model included.
func (s *Sheet) Width() int { return len(s.columns) }
