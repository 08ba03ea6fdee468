package lang

import (
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/acts"
	"github.com/covary/covary/model"
)

func choose(src *text.Source, from string) (format, error) {
	for _, f := range formats {
		if strings.EqualFold(f.name, from) || from == "" && f.detect(src.Text) {
			return f, nil
		}
	}
	known := strings.Join(Formats(), ", ")
	d := &model.Diagnostic{Pos: model.Pos{File: src.Name}}
	switch {
	case from != "":
		d = model.Errorf(model.Pos{}, "unknown model format %q", from)
		d.Hint = "the formats are " + known
	case strings.TrimSpace(src.Text) == "":
		d.Message = "the file is empty"
	default:
		d.Message = "this does not look like a model in any known format"
		d.Hint = "name its format with --from: " + known
	}
	return format{}, d
}

// Detect returns the name of the format that Read takes decoded text for, or "" if there is none.
func Detect(content string) string {
	f, _ := choose(&text.Source{Text: content}, "")
	return f.name
}

// Recognise looks at the first whole lines of a file. It reports whether they may
// start a model, and whether they surely start one that can list tests of its own.
func Recognise(head []byte) (may, surely bool) {
	content, err := text.Decode("", head)
	if err != nil {
		return false, false
	}
	f, err := choose(&text.Source{Text: content}, "")
	may = err == nil && f.name != "pict" && f.name != "casa" // a table can pass for either
	return may, acts.DetectXML(content) || acts.Detect(content) && strings.Contains(strings.ToLower(content), "[parameter")
}
