package model

// Key returns a text that two rows share exactly when they are equal.
func (r Row) Key() string {
	key := make([]byte, 0, 2*len(r))
	for _, v := range r {
		key = append(key, byte(v), byte(v>>8))
	}
	return string(key)
}
