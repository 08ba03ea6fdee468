package lang_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
)

// fuzzFormat wants a model or a fault in the user's terms, and that whatever is
// written of a model can be read again.
func fuzzFormat(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := lang.Read("m", data, lang.Options{From: format, Open: func(string) ([]byte, error) { return data[len(data)/2:], nil }})
		if err != nil {
			_, isFault := errors.AsType[*model.Diagnostic](err)
			if _, isLimit := errors.AsType[*model.LimitError](err); !isFault && !isLimit {
				t.Fatalf("%T: %v", err, err)
			}
			return
		}
		m.Broken(make(model.Row, len(m.Params)))
		for _, target := range []string{"acts", "acts-extended", "acts-xml", "pict", "ctwedge", "uvl"} {
			written, _, err := lang.Write(m, target)
			if err != nil {
				continue
			}
			back := mustReadAs(t, target, written)
			if target != "uvl" && shape(back) != shape(m) {
				t.Fatalf("%s changes the parameters:\n%s", target, written)
			}
		}
	})
}

func shape(m *model.Model) (s string) {
	for _, p := range m.Params {
		s += fmt.Sprintln(p.Name, len(p.Values))
	}
	return s
}

func FuzzACTS(f *testing.F) {
	fuzzFormat(f, "acts", richACTS+"[Weight]\nqty = 2 : 3\n[Group]\nNum of Params: 2\nDomain Size: 2",
		fmt.Sprintf(actsFrame, "l: count(a, os in {mac, 'x'}) < -x % 2 <=> `screen size` > 2 || os = host"))
}

func FuzzACTSXML(f *testing.F) {
	written, _, _ := lang.Write(mustRead(f, richACTS), "acts-xml")
	fuzzFormat(f, "acts-xml", written)
}

func FuzzPICT(f *testing.F) {
	fuzzFormat(f, "pict", richPICT, "a @ 2: 1, 2.5\nb,<a>,x\nNOT [a] < [a] OR [b] NOT LIKE \"*\\\"\" AND [a] IN {1};")
}

func FuzzCTWedge(f *testing.F) {
	fuzzFormat(f, "ctwedge", "Model K /* c */ Parameters: l : Boolean s : {S 'a' -1}; n : [0 .. 9] step 3 Constraints: # s = S => not l <-> n / 2 < 3 #")
}

func FuzzCASA(f *testing.F) { fuzzFormat(f, "casa", "2 2 2 3     ", "2 2 1 2 1 1 - 0") }

func FuzzDetect(f *testing.F) {
	fuzzFormat(f, "", richACTS, richPICT, "Model M Parameters: a : Boolean", "2 1 2")
}
