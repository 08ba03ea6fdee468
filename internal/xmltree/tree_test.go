package xmltree

import (
	"strings"
	"testing"

	"github.com/covary/covary/internal/text"
)

func TestParse(t *testing.T) {
	src := &text.Source{Text: "<?xml version='1.0'?><!DOCTYPE a>\n<a x = 'p\nq &lt; < &quot;'><b><c>1 &amp;<!-- -->& <![CDATA[&amp;]]></c><c/></b></a >"}
	root, err := Parse(src)
	if err != nil {
		t.Fatal(err)
	}
	if x, _ := root.Attr("x"); x.Value != `p q < < "` || src.Text[x.Offset] != 'p' {
		t.Errorf("attribute %+v", x)
	}
	if c := root.Find("b", "c"); len(c) != 2 || c[0].Text != "1 && &amp;" || src.Pos(c[0].Offset).Line != 3 {
		t.Errorf("elements %+v", c)
	}
}

func TestFaults(t *testing.T) {
	for content, want := range map[string]string{
		"":                 "m:1:1: the file holds no XML element",
		"<a>\n<b>":         "m:2:1: the file ends before this <b> is closed",
		"<a></a":           `m:1:4: the tag </a has no closing ">"`,
		"<a x='1'":         `m:1:1: the tag <a has no closing ">"`,
		"<a x=1/>":         "m:1:4: expected an attribute",
		"<a x='1' x='2'/>": `m:1:10: the attribute "x" is given twice`,
		"<a/></b>":         "m:1:5: </b> closes nothing",
	} {
		if _, err := Parse(&text.Source{Name: "m", Text: content}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}
