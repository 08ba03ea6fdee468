package runner

import (
	"cmp"
	"encoding/xml"
	"io"
	"os"
	"strconv"

	"github.com/covary/covary/locate"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Flaky   *junitFailure `xml:"flakyFailure"` // as Maven Surefire writes it
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// maxLogTail keeps the report small enough for CI servers, however much tests print.
const maxLogTail = 16 << 10

// WriteJUnit writes every test, the extra ones too, as JUnit XML.
func (o *Outcome) WriteJUnit(w io.Writer) error {
	suite := junitSuite{Name: cmp.Or(o.model.Name, "covary"), Tests: len(o.Records)}
	for _, r := range o.Records {
		c := junitCase{Name: o.model.Describe(r.Row.Settings()), Class: suite.Name, Seconds: strconv.FormatFloat(r.Duration.Seconds(), 'f', 3, 64)}
		if r.Extra {
			c.Class += ".extra"
		}
		if r.Result != locate.Pass {
			failure := &junitFailure{r.Detail, o.Reproduce(r.Row)}
			if c.Output = tail(r.Log); r.Result == locate.Flaky {
				c.Flaky = failure
			} else {
				c.Failure = failure
				suite.Failures++
			}
		}
		suite.Cases = append(suite.Cases, c)
	}
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(document)+"\n")
	}
	return err
}

// tail returns the end of a log, or "" if it has been deleted.
func tail(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	size, _ := f.Seek(0, io.SeekEnd)
	data, _ := io.ReadAll(io.NewSectionReader(f, max(size-maxLogTail, 0), maxLogTail))
	return string(data)
}
