package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/covary/covary/table"
)

// result is Covary's answer to a trial.
type result struct {
	*trial
	figure
	lowerBound, solverCalls, params int
}

func (g *generation) generate(ctx context.Context, t *trial, flags []string) result {
	r := result{trial: t}
	if err := g.measure(ctx, &r, flags); err != nil {
		r.figure = figure{failure: err.Error()}
	}
	return r
}

func (g *generation) measure(ctx context.Context, r *result, flags []string) (err error) {
	suite, stats := g.path("suite.csv"), g.path("stats.json")
	defer os.Remove(suite)
	argv := append([]string{g.covary, "generate", r.path, "-t", strconv.Itoa(r.strength), "--quiet", "--stats", stats}, flags...)
	if r.cost, err = g.best(ctx, suite, argv...); err != nil {
		return err
	}
	var said struct {
		Rows        int `json:"rows"`
		LowerBound  int `json:"lower_bound"`
		SolverCalls int `json:"solver_calls"`
	}
	data, err := os.ReadFile(stats)
	if err := cmp.Or(err, json.Unmarshal(data, &said)); err != nil {
		return err
	}
	r.lowerBound, r.solverCalls = said.LowerBound, said.SolverCalls
	if r.rows, r.params, err = size(suite); err != nil {
		var nested []json.RawMessage // the tests of a model with components
		if data, _ = os.ReadFile(suite); json.Unmarshal(data, &nested) != nil {
			return err
		}
		r.rows = len(nested)
	}
	if r.rows != said.Rows {
		return fmt.Errorf("the suite has %d rows, and --stats says %d", r.rows, said.Rows)
	}
	return g.verify(ctx, r.trial, suite, flags)
}

// size counts the rows and columns of a suite in any format.
func size(path string) (rows, columns int, err error) {
	r, err := table.Open(path, table.ReadOptions{})
	if err != nil {
		return 0, 0, err
	}
	defer r.Close()
	for ; ; rows++ {
		if _, err := r.Next(); err == io.EOF {
			return rows, len(r.Header), nil
		} else if err != nil {
			return 0, 0, err
		}
	}
}

func (g *generation) verify(ctx context.Context, t *trial, suite string, flags []string) error {
	// Of generate's flags, these say what is valid and what is owed.
	shared := pflag.NewFlagSet("", pflag.ContinueOnError)
	shared.ParseErrorsAllowlist.UnknownFlags = true
	var passed []string
	for _, name := range []string{"cover", "from", "assume", "constraints"} {
		shared.Func(name, "", func(value string) error {
			passed = append(passed, "--"+name+"="+value)
			return nil
		})
	}
	if err := shared.Parse(flags); err != nil || g.check == "none" {
		return err
	}
	argv := append([]string{g.covary, "verify", t.path, suite, "-t", strconv.Itoa(t.strength)}, passed...)
	if g.check != "covary" {
		if argv = []string{g.check, "check", t.path, suite, strconv.Itoa(t.strength)}; slices.Contains(passed, "--cover=leaves") {
			argv = append(argv, "leaves")
		}
	}
	said := g.path("check.txt")
	if _, err := g.once(ctx, said, argv...); err != nil {
		text, _ := os.ReadFile(said)
		return fmt.Errorf("check failed: %w %s", err, firstLine(string(text)))
	}
	return nil
}
