package main

import (
	"fmt"
	"strings"

	"github.com/covary/covary/internal/rng"
)

// shapes are kinds of model that can be written at any size.
var shapes = []struct {
	usual int
	name  string
	write func(size int) string
}{
	{100, "parameters of 6 values", func(n int) string { return numbersModel(n, 6) }},
	{20, "values for 10 parameters", func(n int) string { return numbersModel(10, n) }},
	{200, "parameters, 3 constraints each", func(n int) string { return numbersModel(n, 4, forbiddenTriples(3*n, n, 4)...) }},
	{1000, "constraints on 100 parameters", func(n int) string { return numbersModel(100, 6, forbiddenTriples(n, 100, 6)...) }},
	{12, "terms in a bounded sum", func(n int) string {
		terms := make([]string, n)
		for p := range terms {
			terms[p] = fmt.Sprint("p", p)
		}
		return numbersModel(n, 10, fmt.Sprint(strings.Join(terms, " + "), " <= ", 4*n))
	}},
	{30, "values in `a + b = c`", func(n int) string { return numbersModel(3, n, "p0 + p1 = p2") }},
	{500, "features in a tree", featureTree},
	{40, "features with a budget", func(n int) string {
		r, source := rng.Rand(n), "features\n Root\n  optional\n"
		for f := range n {
			source += fmt.Sprintf("   F%d {price %d}\n", f, 1+r.Intn(99))
		}
		return source + fmt.Sprintf("constraints\n sum(price) <= %d\n", 15*n)
	}},
}

func forbiddenTriples(n, params, values int) (constraints []string) {
	r := rng.Rand(n)
	for range n {
		var settings []string
		for third := range 3 {
			settings = append(settings, fmt.Sprintf("p%d = %d", third+3*r.Intn(params/3), 1+r.Intn(values)))
		}
		constraints = append(constraints, "!("+strings.Join(settings, " && ")+")")
	}
	return constraints
}

// featureTree has groups of two to eight, and a requirement for every twenty features.
func featureTree(n int) string {
	var b strings.Builder
	r, features := rng.Rand(n), 0
	var grow func(indent string, size int)
	grow = func(indent string, size int) {
		fmt.Fprintf(&b, "%sF%d\n", indent, features)
		features++
		children := min(size-1, 2+r.Intn(7))
		if children > 0 {
			fmt.Fprintf(&b, "%s %s\n", indent, [...]string{"optional", "optional", "or", "alternative"}[r.Intn(4)])
		}
		for i := range children {
			grow(indent+"  ", (size-1+i)/children)
		}
	}
	b.WriteString("features\n")
	grow(" ", n)
	b.WriteString("constraints\n")
	for range n / 20 {
		fmt.Fprintf(&b, " F%d => F%d\n", n/2+r.Intn(n/2), r.Intn(n))
	}
	return b.String()
}
