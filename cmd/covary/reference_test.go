package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// TestCommandReference compares the end of docs/commands.md with the commands' own help. -update rewrites it.
func TestCommandReference(t *testing.T) {
	const path, marker = repository + "/docs/commands.md", "<!-- The rest is written by: go test ./cmd/covary -run CommandReference -update -->\n"
	content := readPage(t, path)
	head, _, _ := strings.Cut(content, marker)
	want := head + marker
	for _, cmd := range (&app{}).root().Commands() {
		want += reference(cmd)
		if !strings.Contains(cmd.Example, "covary "+cmd.Name()) {
			t.Errorf("the help of %s has no example", cmd.Name())
		}
		if !strings.Contains(head, "](#"+cmd.Name()+")") {
			t.Errorf("the table of commands lacks %s", cmd.Name())
		}
	}
	if *update {
		save(t, "", path, want)
	} else if content != want {
		t.Error("docs/commands.md is out of step with the flags; run this test with -update")
	}
}

func reference(cmd *cobra.Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n## %s\n\n%s.\n\n```text\n%s\n", cmd.Name(), cmd.Short, cmd.UseLine())
	if cmd.Long != "" {
		fmt.Fprintf(&b, "\n%s\n", cmd.Long)
	}
	fmt.Fprintf(&b, "\nExamples:\n%s\n```\n", cmd.Example)
	if cmd.Flags().HasFlags() {
		b.WriteString("\n| Flag | Meaning |\n| --- | --- |\n")
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		name := "--" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if f.Value.Type() != "bool" {
			name += " " + value
		}
		if !strings.Contains(" 0 0s false [] ", " "+f.DefValue+" ") && f.DefValue != "" && !strings.Contains(usage, "(default") {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(&b, "| `%s` | %s |\n", name, strings.NewReplacer("*", `\*`, "|", `\|`).Replace(usage))
	})
	return b.String()
}

// TestLimitsPage wants a row in docs/limits.md for each constant of model/limits.go, with its value, and no other.
func TestLimitsPage(t *testing.T) {
	shown := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\|[^|]*\\| ([^|]*) \\|[^|]*\\| `(Max\\w+)` \\|$").FindAllStringSubmatch(readPage(t, repository+"/docs/limits.md"), -1) {
		shown[row[2]] = row[1]
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, repository+"/model/limits.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	asGo := strings.NewReplacer(",", "", " KiB", "<<10", " MiB", "<<20", " GiB", "<<30", "2^", "1<<")
	value := func(expression string) string {
		result, err := types.Eval(files, nil, token.NoPos, expression)
		if err != nil {
			return "nothing"
		}
		return result.Value.String()
	}
	for node := range ast.Preorder(file) {
		if constant, ok := node.(*ast.ValueSpec); ok {
			name := constant.Names[0].Name
			if got, want := value(asGo.Replace(shown[name])), value(types.ExprString(constant.Values[0])); got != want {
				t.Errorf("%s is %s, and docs/limits.md says %s", name, want, got)
			}
			delete(shown, name)
		}
	}
	for name := range shown {
		t.Errorf("docs/limits.md lists %s, which is no limit", name)
	}
}
