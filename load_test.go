package covary_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/table"
)

func TestLoadSuiteReadsFilesAndFolders(t *testing.T) {
	m := parse(t, "a (bool)\nb (bool)\nc (bool)")
	rows := []covary.Row{{0, 1, 1}, {1, 0, 0}}
	for _, format := range table.Formats() {
		path := filepath.Join(t.TempDir(), "suite")
		if err := table.Save(t.Context(), path, table.Format(format), table.Suite{Model: m, Rows: rows}); err != nil {
			t.Fatal(err)
		}
		if got, err := covary.LoadSuite(t.Context(), m, path); err != nil || !reflect.DeepEqual(got.Rows, rows) || len(got.Warnings()) > 0 {
			t.Errorf("%s: got %+v, %v", format, got, err)
		}
	}
}

func TestLoadSuiteReturnsItsFaults(t *testing.T) {
	m, path := parse(t, "a: x, y"), filepath.Join(t.TempDir(), "suite.csv")
	if _, err := covary.LoadSuite(t.Context(), m, path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := os.WriteFile(path, []byte("a\nx\nz\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := covary.LoadSuite(t.Context(), m, path)
	if d, ok := errors.AsType[*covary.Diagnostic](err); !ok || d.Pos.File != path || d.Pos.Line != 3 {
		t.Errorf("an unknown value gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := covary.LoadSuite(ctx, m, path); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}
}
