package report

import (
	"strings"
	"testing"
)

func TestEmptyTemplateIsRefused(t *testing.T) {
	if _, err := ParseTemplate("t.tmpl", []byte("\xef\xbb\xbf \r\n")); err == nil || !strings.HasPrefix(err.Error(), "t.tmpl: the template is empty") {
		t.Errorf("got %v", err)
	}
}
