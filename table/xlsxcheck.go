package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// inspection finds what the workbook library would get wrong without a word. It takes
// a sheet that is cut short for a short one, allocates as many strings as a file claims,
// and panics, on a goroutine of its own, at a negative string index. It also misplaces
// a cell without an address after an empty one, and keeps one piece of a text that has several.
type inspection struct {
	mostStrings int
	from1904    bool // days count from that year, as on old Macs

	root          string
	depth, shared int // shared is the depth of the open cell that holds a string's index, or 0
	values        int // or pieces of text, in the cell last entered
}

// errUnusual is for sheets that no spreadsheet program writes, though the standard allows them.
var errUnusual = errors.New("this workbook has gaps among cells without an address, or styled text outside its table of strings")

func (in *inspection) part(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	in.root, in.depth, in.shared = "", 0, 0
	for d := xml.NewDecoder(content); ; {
		token, err := d.RawToken()
		if err != nil {
			if in.root == "worksheet" && (err != io.EOF || in.depth != 0) {
				return errors.New(part.Name + " is not well-formed XML")
			}
			// Other parts need not be XML. Reading to the end tests the checksum.
			_, err = io.Copy(io.Discard, content)
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if err := in.enter(t); err != nil {
				return err
			}
		case xml.EndElement:
			if in.depth--; in.depth < in.shared {
				in.shared = 0
			}
		case xml.CharData:
			if in.shared > 0 && bytes.HasPrefix(t, []byte("-")) {
				return fmt.Errorf("a cell refers to string number %.20s", t)
			}
		}
	}
}

func (in *inspection) enter(element xml.StartElement) error {
	attribute := func(name string) string {
		for _, a := range element.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	in.depth++
	switch name := element.Name.Local; {
	case in.root == "":
		in.root = name
		if n, err := strconv.Atoi(attribute("count")); err == nil && (n < 0 || n > in.mostStrings) {
			return fmt.Errorf("a table claims %d entries", n)
		}
	case name == "workbookPr":
		from1904, _ := strconv.ParseBool(attribute("date1904"))
		in.from1904 = in.from1904 || from1904
	case in.root != "worksheet":
	case name == "row":
		in.values = 1
	case name == "c":
		if in.values == 0 && attribute("r") == "" {
			return errUnusual
		}
		if in.values = 0; in.shared == 0 && attribute("t") == "s" {
			in.shared = in.depth
		}
	case name == "t", name == "v":
		if in.values++; in.values > 1 {
			return errUnusual
		}
	}
	return nil
}
