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
	entries, err := os.ReadDir(path)
	exists := err == nil
	if !exists && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() || !stale(entry.Name()) {
			return &fs.PathError{Err: errors.New("the folder holds " + entry.Name() + ", which is no part of a suite; choose a new or empty folder")}
		}
	}
	if path, err = filepath.Abs(path); err == nil && exists {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return err
	}
	fresh := temporaryBeside(path)
	if err := os.Mkdir(fresh, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(fresh)
	if err := fill(fresh); err != nil {
		return err
	}
	if !exists {
		return os.Rename(fresh, path)
	}
	if info, err := os.Stat(path); err == nil {
		os.Chmod(fresh, info.Mode().Perm()) // at worst it has the usual permissions
	}
	old := temporaryBeside(path)
	if err := os.Rename(path, old); err != nil {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		return errors.Join(err, os.Rename(old, path))
	}
	return os.RemoveAll(old)
}
