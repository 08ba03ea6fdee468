package table

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// checkPart finds the damage that the workbook library does not report. It takes a
// sheet that is cut short for a short one, allocates as many strings as a file claims,
// and panics, on a goroutine of its own, at a negative string index.
func checkPart(part *zip.File, mostStrings int) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	var (
		root          string
		depth, shared int // shared is the depth of the open cell that holds a string's index, or 0
	)
	for d := xml.NewDecoder(content); ; {
		token, err := d.RawToken()
		if err != nil {
			if root == "worksheet" && (err != io.EOF || depth != 0) {
				return errors.New(part.Name + " is not well-formed XML")
			}
			// Other parts need not be XML. Reading to the end tests the checksum.
			_, err = io.Copy(io.Discard, content)
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			for _, a := range t.Attr {
				if shared == 0 && t.Name.Local == "c" && a.Name.Local == "t" && a.Value == "s" {
					shared = depth
				} else if root == "" && a.Name.Local == "count" {
					if n, err := strconv.Atoi(a.Value); err == nil && (n < 0 || n > mostStrings) {
						return errors.New(part.Name + " claims " + a.Value + " entries")
					}
				}
			}
			if root == "" {
				root = t.Name.Local
			}
		case xml.EndElement:
			if depth--; depth < shared {
				shared = 0
			}
		case xml.CharData:
			if shared > 0 && strings.HasPrefix(string(t), "-") {
				if _, err := strconv.Atoi(string(t)); err == nil {
					return errors.New("a cell refers to string number " + string(t))
				}
			}
		}
	}
}
