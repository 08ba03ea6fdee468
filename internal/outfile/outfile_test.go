package outfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func says(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, failed := io.WriteString(w, text)
		return errors.Join(failed, err)
	}
}

func TestAFailureLeavesTheOldFileAlone(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "suite.csv")
	if err := Write(t.Context(), path, says("old", nil)); err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if Write(t.Context(), path, says("new", io.ErrShortWrite)) == nil || Write(cancelled, path, says("new", nil)) == nil {
		t.Error("a failure was not reported")
	}
	entries, _ := os.ReadDir(folder)
	if content, _ := os.ReadFile(path); string(content) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %q, and the folder %v", content, entries)
	}
}

func TestAKillWouldLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	f, _, err := draft(filepath.Join(folder, "probe"))
	if err != nil {
		t.Fatal(err)
	}
	if f.Close(); os.Remove(filepath.Join(folder, "probe")) == nil {
		t.Skip("this file system has no unnamed files")
	}
	err = Write(t.Context(), filepath.Join(folder, "suite.csv"), func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		if entries, _ := os.ReadDir(folder); len(entries) > 0 {
			t.Errorf("while writing, the folder holds %v", entries)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions")
	}
	folder := t.TempDir()
	ordinary, fresh, link := filepath.Join(folder, "ordinary"), filepath.Join(folder, "fresh"), filepath.Join(folder, "link")
	mode := func(path string) os.FileMode {
		info, err := os.Lstat(path)
		if err != nil {
			t.Fatal(err)
		}
		return info.Mode()
	}
	if err := errors.Join(os.WriteFile(ordinary, nil, 0o666), Write(t.Context(), fresh, says("one", nil))); err != nil || mode(fresh) != mode(ordinary) {
		t.Errorf("a new file has mode %v (%v), want %v", mode(fresh), err, mode(ordinary))
	}
	if err := errors.Join(os.Chmod(fresh, 0o600), os.Symlink(fresh, link), Write(t.Context(), link, says("two", nil))); err != nil {
		t.Fatal(err)
	}
	if content, _ := os.ReadFile(fresh); string(content) != "two" || mode(fresh) != 0o600 || mode(link)&os.ModeSymlink == 0 {
		t.Errorf("the file holds %q with mode %v, and the link has mode %v", content, mode(fresh), mode(link))
	}
}

func TestAFolderIsReplacedWholeOrNotAtAll(t *testing.T) {
	parent := t.TempDir()
	path := filepath.Join(parent, "rows")
	write := func(name string, failure error) error {
		return Folder(path, func(string) bool { return true }, func(folder string) error {
			return errors.Join(os.WriteFile(filepath.Join(folder, name), nil, 0o666), failure)
		})
	}
	holds := func(want string) {
		t.Helper()
		inside, _ := os.ReadDir(path)
		if beside, _ := os.ReadDir(parent); len(beside) != 1 || len(inside) != 1 || inside[0].Name() != want {
			t.Errorf("%v holds %v, want only %s", beside, inside, want)
		}
	}
	if err := errors.Join(write("first", nil), write("second", nil)); err != nil {
		t.Fatal(err)
	}
	holds("second")
	if write("third", io.ErrShortWrite) == nil {
		t.Error("a failure was not reported")
	}
	holds("second")

	empty := t.TempDir()
	if err := swapByRenaming(empty, path); err != nil {
		t.Fatal(err)
	}
	if inside, _ := os.ReadDir(path); len(inside) != 0 || os.Remove(filepath.Join(empty, "second")) != nil {
		t.Errorf("the folders were not exchanged: %v", inside)
	}
}
