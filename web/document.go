package web

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/examples"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang"
	"github.com/covary/covary/lang/acts"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// document is a model's text, as the page holds it.
type document struct {
	Name    string            `json:"name"`
	Text    string            `json:"text"`
	Version string            `json:"version,omitempty"` // of the server's file, if the text began as that
	Beside  map[string]string `json:"beside,omitempty"`  // files that were opened with it, by name
}

func (s *Server) isFile(d document) bool { return s.file != nil && d.Version != "" }

func (s *Server) parse(d document) (*covary.Model, error) {
	if s.isFile(d) {
		return covary.Parse(s.file.name(), []byte(d.Text), covary.LoadOptions{From: s.file.format, Open: s.file.open})
	}
	return covary.Parse(d.Name, []byte(d.Text), covary.LoadOptions{Open: func(name string) ([]byte, error) {
		// A browser tells the names of the chosen files, but not their folders.
		if content, ok := d.Beside[path.Base(name)]; ok {
			return []byte(content), nil
		}
		return nil, &fs.PathError{Op: "choose it together with the model to open", Path: name, Err: fs.ErrNotExist}
	}})
}

type startAnswer struct {
	Name         string     `json:"name"` // of the file, or empty
	File         *document  `json:"file"`
	FileProblem  *problem   `json:"fileProblem"` // why the file can no longer be read
	Examples     []document `json:"examples"`
	ModelFormats []string   `json:"modelFormats"`
	SuiteFormats []string   `json:"suiteFormats"`
	MostBytes    int        `json:"mostBytes"` // of a request
}

func (s *Server) start(context.Context, nothing) (startAnswer, error) {
	a := startAnswer{ModelFormats: covary.ConvertFormats(), SuiteFormats: table.Formats(), MostBytes: model.MaxRequestBytes}
	if s.file != nil {
		a.Name = s.file.name()
		if d, err := s.file.load(); err != nil {
			a.FileProblem = new(problemOf(err))
		} else {
			a.File = &d
		}
	}
	entries, err := examples.Models.ReadDir(".")
	for _, entry := range entries {
		data, readErr := examples.Models.ReadFile(entry.Name())
		a.Examples, err = append(a.Examples, document{Name: entry.Name(), Text: string(data)}), cmp.Or(err, readErr)
	}
	return a, err
}

// upload is a file that the user chose or dropped.
type upload struct {
	Name string
	Data []byte
}

func decode(_ context.Context, u upload) (document, error) {
	content, err := text.Decode(u.Name, u.Data)
	return document{Name: u.Name, Text: content}, err
}

func (s *Server) save(ctx context.Context, d document) (version string, err error) {
	if !s.isFile(d) {
		return "", errors.New("only the file that was given to covary serve can be saved; download this model instead")
	}
	return s.file.save(ctx, d.Text, d.Version)
}

type convertRequest struct {
	Model  document
	Format string
}

type convertAnswer struct {
	Text     string    `json:"text"`
	Warnings []problem `json:"warnings"`
}

func (s *Server) convert(_ context.Context, in convertRequest) (convertAnswer, error) {
	m, err := s.parse(in.Model)
	if err != nil {
		return convertAnswer{}, err
	}
	converted, warnings, err := covary.Convert(m, in.Format)
	return convertAnswer{converted, problemsOf(warnings)}, err
}

type outlineAnswer struct {
	Format string      `json:"format"`
	Lines  []acts.Line `json:"lines"` // null for a format that the form cannot edit
}

func (s *Server) outline(_ context.Context, d document) (outlineAnswer, error) {
	a := outlineAnswer{Format: lang.Detect(d.Text)}
	if s.isFile(d) {
		a.Format = cmp.Or(strings.ToLower(s.file.format), a.Format)
	}
	if a.Format == "acts" || strings.TrimSpace(d.Text) == "" {
		a.Lines = acts.Outline(d.Text)
	}
	if slices.ContainsFunc(a.Lines, func(line acts.Line) bool { return line.Section == "Component" }) {
		a = outlineAnswer{Format: "structured"} // one flat list would mix its components
	}
	return a, nil
}
