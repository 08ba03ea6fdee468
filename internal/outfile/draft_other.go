//go:build !linux

package outfile

import "os"

func draft(name string) (f *os.File, publish func() error, err error) { return namedDraft(name) }

func swap(fresh, path string) error { return swapByRenaming(fresh, path) }
