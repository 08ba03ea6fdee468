package table

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Format names a way to store a suite.
type Format string

// Formats that are one file.
const (
	CSV         Format = "csv"
	TSV         Format = "tsv"
	JSON        Format = "json"
	JSONLines   Format = "jsonl"
	Markdown    Format = "markdown"
	XLSX        Format = "xlsx"
	GitHub      Format = "github" // a matrix for GitHub Actions
	ACTSNist    Format = "acts-nist"
	ACTSCSV     Format = "acts-csv"
	ACTSNumeric Format = "acts-numeric"
	ACTSExcel   Format = "acts-excel"
	PICT        Format = "pict"
	PICTJSON    Format = "pict-json"
	FeatureIDE  Format = "featureide" // its sample CSV
)

// Formats that are a folder with a file for each row.
const (
	FeatureIDEXML    Format = "featureide-xml"
	FeatureIDEConfig Format = "featureide-config"
	Kconfig          Format = "kconfig"
)

// Formats returns the name of every format.
func Formats() []string {
	var names []string
	for _, f := range []Format{
		CSV, TSV, JSON, JSONLines, Markdown, XLSX, GitHub, ACTSNist, ACTSCSV, ACTSNumeric, ACTSExcel,
		PICT, PICTJSON, FeatureIDE, FeatureIDEXML, FeatureIDEConfig, Kconfig,
	} {
		names = append(names, string(f))
	}
	return names
}

// IsFolder reports whether the format has a file for each row.
func (f Format) IsFolder() bool { return f == FeatureIDEXML || f == FeatureIDEConfig || f == Kconfig }

// Choose returns the format with the given name or, if that is empty, the one
// that the extension of path stands for, a final .gz aside. The default is CSV.
func Choose(name, path string) (Format, error) {
	if name == "" {
		return byExtension(path)
	}
	if name = strings.ToLower(name); name == "md" {
		return Markdown, nil
	}
	if slices.Contains(Formats(), name) {
		return Format(name), nil
	}
	d := model.Errorf(model.Pos{}, "unknown suite format %q", name)
	if d.Hint = text.DidYouMean(name, Formats()); d.Hint == "" {
		d.Hint = "the formats are " + strings.Join(Formats(), ", ")
	}
	return "", d
}

func byExtension(path string) (Format, error) {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case ".tsv", ".tab":
		return TSV, nil
	case ".json":
		return JSON, nil
	case ".jsonl", ".ndjson":
		return JSONLines, nil
	case ".md", ".markdown":
		return Markdown, nil
	case ".xlsx":
		return XLSX, nil
	case ".xls", ".ods":
		return "", model.Errorf(model.Pos{File: path}, "a workbook is written as xlsx; end the name in .xlsx")
	}
	return CSV, nil
}
