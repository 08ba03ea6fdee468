package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/covary/covary/table"
)

// expand returns the files that the patterns name, each once. A pattern that
// names none stays as it is, and so fails in its turn.
func expand(patterns []string, out string) (paths []string) {
	seen := map[string]bool{}
	for _, pattern := range patterns {
		found := matches(pattern)
		found = slices.DeleteFunc(found, func(path string) bool { return isCompanion(path) || isSuite(path, out) })
		if len(found) == 0 {
			found = []string{pattern}
		}
		for _, path := range found {
			if full := absolute(path); !seen[full] {
				seen[full], paths = true, append(paths, path)
			}
		}
	}
	return paths
}

// matches returns the visible files in a folder, or those that a glob matches.
func matches(pattern string) (files []string) {
	if info, err := os.Stat(pattern); err != nil {
		files, _ = filepath.Glob(pattern)
	} else if !info.IsDir() {
		return []string{pattern}
	}
	entries, _ := os.ReadDir(pattern)
	for _, entry := range entries {
		files = append(files, filepath.Join(pattern, entry.Name()))
	}
	return slices.DeleteFunc(files, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir() || strings.HasPrefix(filepath.Base(path), ".")
	})
}

// isCompanion recognises the constraints of a CASA model, which are read with it.
func isCompanion(path string) bool {
	stem, ok := strings.CutSuffix(path, ".constraints")
	_, err := os.Stat(stem + ".model")
	return ok && err == nil
}

// isSuite recognises what an earlier run wrote, for when the models lie in the output folder.
func isSuite(path, out string) bool {
	name, err := filepath.Rel(absolute(out), absolute(path))
	if err != nil || !filepath.IsLocal(name) {
		return false
	}
	info, err := os.Stat(filepath.Join(out, stampFolder, name))
	return err == nil && !info.IsDir()
}

// stems names each model's suites: by the file's name less its extension or, where
// two models would share that, by their paths from the folder that holds them all.
func stems(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	var long []int
	isLong := make([]bool, len(paths))
	// A longer name may be another model's short one, so this goes on until all differ.
	for {
		uses, before := map[string]int{}, len(long)
		for _, name := range names {
			uses[strings.ToLower(name)]++ // as some file systems compare them
		}
		for i, name := range names {
			if uses[strings.ToLower(name)] > 1 && !isLong[i] {
				long, isLong[i] = append(long, i), true
			}
		}
		if len(long) == before {
			return names
		}
		lengthen(names, paths, long)
	}
}

func lengthen(names, paths []string, which []int) {
	for root := filepath.Dir(absolute(paths[which[0]])); ; root = filepath.Dir(root) {
		inside := true
		for _, i := range which {
			names[i], _ = filepath.Rel(root, absolute(paths[i]))
			inside = inside && filepath.IsLocal(names[i])
		}
		if inside || root == filepath.Dir(root) {
			return
		}
	}
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// statAll describes those of the files that exist.
func statAll(paths []string) (files []os.FileInfo) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	return files
}

func isAmong(path string, files []os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(files, func(file os.FileInfo) bool { return os.SameFile(file, info) })
}

func extension(format table.Format) string {
	switch format {
	case table.ACTSCSV, table.FeatureIDE:
		return ".csv"
	case table.PICT:
		return ".tsv"
	case table.GitHub, table.PICTJSON:
		return ".json"
	case table.Markdown:
		return ".md"
	case table.ACTSExcel:
		return ".xlsx"
	case table.ACTSNist, table.ACTSNumeric:
		return ".txt"
	}
	return "." + string(format)
}
