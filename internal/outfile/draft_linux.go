package outfile

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// draft opens a file that has no name until publish gives it one, so that not
// even a kill leaves it behind. Some file systems cannot do that.
func draft(name string) (f *os.File, publish func() error, err error) {
	f, err = os.OpenFile(filepath.Dir(name), os.O_WRONLY|unix.O_TMPFILE, 0o666)
	if err != nil {
		return namedDraft(name)
	}
	handle := "/proc/self/fd/" + strconv.Itoa(int(f.Fd()))
	if _, err := os.Stat(handle); err != nil {
		f.Close()
		return namedDraft(name)
	}
	return f, func() error {
		if err := unix.Linkat(unix.AT_FDCWD, handle, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW); err != nil {
			return &os.PathError{Op: "link", Path: name, Err: err}
		}
		return nil
	}, nil
}

// swap exchanges two folders in one step, so that a kill leaves one or the other. Some file systems cannot do that.
func swap(fresh, path string) error {
	if unix.Renameat2(unix.AT_FDCWD, fresh, unix.AT_FDCWD, path, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	return swapByRenaming(fresh, path)
}
