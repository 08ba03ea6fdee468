package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCoversEverySafeOrder(t *testing.T) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = out
	main()
	// Of 120 orders, 12 have the motors before the battery, and one is forbidden.
	if printed, _ := os.ReadFile(out.Name()); !strings.HasSuffix(string(printed), " tests hold 107 of 107 possible orders\n") {
		t.Errorf("printed:\n%s", printed)
	}
}
