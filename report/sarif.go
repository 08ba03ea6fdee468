package report

import (
	"cmp"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/covary/covary/lint"
	"github.com/covary/covary/model"
)

// The parts of SARIF 2.1.0 that code review tools read.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version,omitempty"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations [1]struct {
			Successful bool          `json:"executionSuccessful"`
			Notes      []sarifResult `json:"toolExecutionNotifications,omitempty"`
		} `json:"invocations"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID          lint.Kind    `json:"id"`
		Description sarifMessage `json:"shortDescription"`
		Default     struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifResult struct {
		Rule      lint.Kind       `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line int32 `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
		Message sarifMessage `json:"message,omitzero"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
)

var sarifLevels = [...]string{lint.Info: "note", lint.Warning: "warning", lint.Error: "error"}

// plainMessage keeps text from being read as a placeholder, "{0}", or as a link, "[text](target)".
func plainMessage(text string) sarifMessage {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
	return sarifMessage{strings.ReplaceAll(text, "](", "] (")}
}

func locationOf(pos model.Pos, file string) (l sarifLocation) {
	file = cmp.Or(pos.File, file)
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	l.Physical.Artifact.URI, l.Physical.Region.Line = uri.String(), pos.Line
	return l
}

func lintSARIF(w io.Writer, r *lint.Report, list int, version string) error {
	run, file := sarifRun{Results: []sarifResult{}}, fileOf(r.Model)
	driver, invocation := &run.Tool.Driver, &run.Invocations[0]
	driver.Name, driver.Version, invocation.Successful = "Covary", version, true
	for _, rule := range lint.Rules() {
		entry := sarifRule{ID: rule.Kind, Description: plainMessage(rule.Meaning)}
		entry.Default.Level = sarifLevels[rule.Severity]
		driver.Rules = append(driver.Rules, entry)
	}
	note := func(text string) {
		invocation.Notes = append(invocation.Notes, sarifResult{Level: "note", Message: plainMessage(text)})
	}
	for _, text := range r.Notes {
		note(text)
	}
	for s := range sections(r, list) {
		for _, f := range s.shown {
			result := sarifResult{Rule: f.Kind, Level: sarifLevels[f.Severity], Locations: []sarifLocation{locationOf(f.Pos, file)}}
			for i, reason := range f.Because {
				related := locationOf(reason.Pos, file)
				related.ID, related.Message = i+1, plainMessage(reason.Text)
				result.Related = append(result.Related, related)
			}
			if f.Kind.QuotesConstraint() {
				f.Message += ": " + Shorten(f.Subject, longestQuote)
			}
			if f.Example != nil {
				f.Message += "; example: " + rowText(f.Example.Model, f.Example.Row)
			}
			result.Message = plainMessage(f.Message)
			run.Results = append(run.Results, result)
		}
		if more := s.omission(); more != "" {
			note(more)
		}
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
