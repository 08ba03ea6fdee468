package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
)

// strengthFlag adds -t. It leaves zero, the library's default, unless it is given.
func strengthFlag(cmd *cobra.Command, strength *int) {
	cmd.Flags().VarP((*positive)(strength), "strength", "t", "cover every combination of `N` values (default 2)")
}

func coverFlag(cmd *cobra.Command, cover *covary.Cover) {
	cmd.Flags().StringVar((*string)(cover), "cover", string(covary.CoverConcrete), "`which` parameters to cover: concrete, leaves, all, or names separated by commas")
}

func seedFlag(cmd *cobra.Command, seed *uint64) {
	cmd.Flags().Uint64Var(seed, "seed", 0, "another `N` gives another result, equally repeatable")
}

// jobsFlag adds --jobs. It leaves zero, which means every core, unless it is given.
func jobsFlag(cmd *cobra.Command, jobs *int) {
	cmd.Flags().VarP((*positive)(jobs), "jobs", "j", "use `N` threads (default: one for each core)")
}

// positive is a flag value of at least 1.
type positive int

func (p *positive) String() string { return strconv.Itoa(int(*p)) }
func (p *positive) Type() string   { return "int" }

func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("want a whole number of at least 1")
	}
	*p = positive(n)
	return nil
}
