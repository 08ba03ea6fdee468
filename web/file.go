package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/outfile"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

var errChanged = errors.New("the file has changed on disk since it was opened, so nothing was written")

// file is the model that the server was given: the only file that it ever writes.
type file struct {
	path, format string
	saving       sync.Mutex
}

func (f *file) name() string { return filepath.Base(f.path) }

func versionOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (f *file) load() (document, error) {
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return document{}, model.Errorf(model.Pos{File: f.path}, "the workbench edits only an ordinary file")
	}
	data, err := covary.ReadModelFile(f.path)
	if err != nil {
		return document{}, err
	}
	src, err := text.NewSource(f.path, data)
	if err != nil {
		return document{}, err
	}
	return document{Name: f.name(), Text: src.Text, Version: versionOf(data)}, nil
}

// open reads a file that the model imports.
func (f *file) open(name string) ([]byte, error) {
	if name = filepath.FromSlash(name); !filepath.IsLocal(name) {
		return nil, errors.New("the workbench reads imports only from the model's folder and below")
	}
	return covary.ReadModelFile(filepath.Join(filepath.Dir(f.path), name))
}

// save replaces the file if it still is the given version, and returns the new version.
func (f *file) save(ctx context.Context, content, version string) (string, error) {
	f.saving.Lock()
	defer f.saving.Unlock()
	old, err := covary.ReadModelFile(f.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && versionOf(old) != version {
		return "", errChanged
	} else if err != nil {
		return "", err
	}
	data, err := encodeLike(old, content)
	if err != nil {
		return "", err
	}
	return versionOf(data), outfile.Write(ctx, f.path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// wait returns once no save is under way.
func (f *file) wait() {
	f.saving.Lock()
	defer f.saving.Unlock()
}

// encodeLike gives text the encoding and line ends of a file, which a browser does not keep.
func encodeLike(old []byte, content string) ([]byte, error) {
	var e encoding.Encoding = unicode.UTF8
	switch {
	case bytes.HasPrefix(old, []byte("\xef\xbb\xbf")):
		e = unicode.UTF8BOM
	case bytes.HasPrefix(old, []byte("\xff\xfe")):
		e = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(old, []byte("\xfe\xff")):
		e = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	if decoded, _ := e.NewDecoder().Bytes(old); bytes.Contains(decoded, []byte("\r\n")) {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return e.NewEncoder().Bytes([]byte(content))
}
