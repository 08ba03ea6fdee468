// Package outfile writes files so that a failure never leaves half of one.
package outfile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Write streams what fill writes into a file beside path, and renames it to path
// once it is whole. A file that is replaced keeps its permissions, and a link
// stays a link. Devices and pipes are written in place. A name that ends in .gz
// is compressed.
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		fill = compressed(fill)
	}
	return blame(path, write(ctx, path, fill))
}

// CheckPlace finds before a long job that the folder for path is missing.
func CheckPlace(path string) error {
	_, err := os.Stat(filepath.Dir(filepath.Clean(path)))
	return blame(path, err)
}

func temporaryBeside(path string) string {
	return filepath.Join(filepath.Dir(path), ".covary-"+strconv.FormatUint(rand.Uint64(), 36))
}

// blame puts path in a file system's error, since the user knows nothing of the temporary name.
func blame(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "cannot write", Path: path, Err: cause.Err}
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		return &fs.PathError{Op: "cannot write", Path: path, Err: cause.Err}
	}
	return err
}

func write(ctx context.Context, path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil {
		// Opening also refuses a folder or a read-only file, which a rename would replace.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() || namesDescriptor(path) {
			defer f.Close()
			if err := fill(Interruptible(ctx, f)); err != nil {
				return err
			}
			return f.Close()
		}
		f.Close()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temporary := temporaryBeside(path)
	f, publish, err := draft(temporary)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer f.Close()
	if old != nil {
		if err := f.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := fill(Interruptible(ctx, f)); err != nil {
		return err
	}
	if err := cmp.Or(publish(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// namedDraft creates a file that has its name from the start.
func namedDraft(name string) (f *os.File, publish func() error, err error) {
	f, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return f, func() error { return nil }, err
}

// namesDescriptor reports whether path stands for a file that the shell holds open.
func namesDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

func compressed(fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		z, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
		if err != nil {
			return err
		}
		if err := fill(z); err != nil {
			return err
		}
		return z.Close()
	}
}

// Interruptible returns a writer that fails once ctx is done.
func Interruptible(ctx context.Context, w io.Writer) io.Writer { return interruptible{ctx, w} }

type interruptible struct {
	ctx context.Context
	w   io.Writer
}

func (i interruptible) Write(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.w.Write(p)
}
