package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder lets fill write files into a new folder, which then takes the name path.
// A folder that is there already is replaced only if it holds nothing but files
// that stale accepts, so that no other work is lost.
func Folder(path string, stale func(name string) bool, fill func(folder string) error) error {
	return blame(path, folder(path, stale, fill))
}

func folder(path string, stale func(name string) bool, fill func(folder string) error) error {
	old, err := os.Stat(path)
	if err == nil {
		path, err = replaceable(path, old, stale)
	} else if errors.Is(err, fs.ErrNotExist) {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return err
	}
	fresh := temporaryBeside(path)
	if err := os.Mkdir(fresh, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(fresh) // the draft or, after the swap, the old folder
	if err := fill(fresh); err != nil {
		return err
	}
	if old == nil {
		return os.Rename(fresh, path)
	}
	os.Chmod(fresh, old.Mode().Perm()) // at worst it has the usual permissions
	return swap(fresh, path)
}

// replaceable returns where an existing folder really is, or why it must stay.
func replaceable(path string, info fs.FileInfo, stale func(name string) bool) (string, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if entry.IsDir() || !stale(entry.Name()) {
			return "", &fs.PathError{Err: errors.New("the folder holds " + entry.Name() + ", which is no part of a suite; choose a new or empty folder")}
		}
	}
	// The user's shell would be left in a folder that is gone.
	if here, err := os.Stat("."); err == nil && os.SameFile(here, info) {
		return "", &fs.PathError{Err: errors.New("the working folder cannot be replaced; choose a folder within it")}
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// swapByRenaming exchanges two folders in three steps. Between the first two, path names nothing.
func swapByRenaming(fresh, path string) error {
	aside := temporaryBeside(path)
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	return os.Rename(aside, fresh)
}
