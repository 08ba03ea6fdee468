package covary_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/table"
)

const browsers = `
os: Linux, macOS, Windows
browser: Firefox, Safari
dark: true, false
IF [browser] = "Safari" THEN [os] = "macOS";
`

func ExampleGenerate() {
	m, err := covary.Parse("browsers", []byte(browsers), covary.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := covary.Generate(context.Background(), m, covary.Options{Strength: 2})
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := covary.Verify(context.Background(), m, result.Rows, covary.VerifyOptions{Strength: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(result.Rows), "rows hold all", verdict.Covered, "possible pairs:", verdict.OK())
	// Output: 7 rows hold all 14 possible pairs: true
}

func ExampleGenerate_baseChoice() {
	m, _ := covary.Parse("browsers", []byte(browsers), covary.LoadOptions{})
	result, err := covary.Generate(context.Background(), m, covary.Options{Algorithm: covary.BaseChoice})
	if err != nil {
		log.Fatal(err)
	}
	if err := table.Write(os.Stdout, table.CSV, result.Suite()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// os,browser,dark
	// Linux,Firefox,true
	// macOS,Firefox,true
	// Windows,Firefox,true
	// macOS,Safari,true
	// Linux,Firefox,false
}

func ExampleGenerate_rowBudget() {
	m, _ := covary.Parse("browsers", []byte(browsers), covary.LoadOptions{})
	result, err := covary.Generate(context.Background(), m, covary.Options{MaxRows: 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Summary())
	// Output: 4 rows, covering 78.5%: 11 of 14 combinations
}

func ExampleNewExtension() {
	ctx := context.Background()
	m, _ := covary.Parse("browsers", []byte(browsers), covary.LoadOptions{})
	old, err := table.Read(ctx, "old.csv", strings.NewReader("os,browser\nOS X,Safari\n"), m, table.BindOptions{KeepUnknown: true})
	if err != nil {
		log.Fatal(err)
	}
	extension, err := covary.NewExtension(ctx, old, true)
	if err != nil {
		log.Fatal(err)
	}
	result, err := covary.Generate(ctx, m, covary.Options{Extend: extension.Rows})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range extension.Changes(result.Rows) {
		fmt.Println(change.Error())
	}
	// Output: old.csv:2: row 1: os changed from OS X to macOS
}

func ExampleViolate() {
	m, _ := covary.Parse("browsers", []byte(browsers), covary.LoadOptions{})
	v, err := covary.Violate(context.Background(), m, covary.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for r, row := range v.Rows {
		fmt.Println(m.Describe(row.Settings()[:2]), "breaks line", m.Constraints[v.Breaks[r]].Pos.Line)
	}
	// Output:
	// os=Linux, browser=Safari breaks line 5
	// os=Windows, browser=Safari breaks line 5
}
