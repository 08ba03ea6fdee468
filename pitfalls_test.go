package covary_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/covary/covary"
)

// These tests hold the kinds of fault that users have met in other generators.

// complete generates a suite, and has the checker confirm it.
func complete(t *testing.T, m *covary.Model, opt covary.Options) *covary.Result {
	t.Helper()
	result, err := covary.Generate(t.Context(), m, opt)
	if err != nil {
		t.Fatal(err)
	}
	verdict, err := covary.Verify(t.Context(), m, result.Rows, covary.VerifyOptions{Strength: result.Strength})
	if err != nil || !verdict.OK() {
		t.Fatalf("verify gives %+v, %v", verdict, err)
	}
	return result
}

// distinct counts the different combinations that rows have in some parameters.
func distinct(rows []covary.Row, params ...int) int {
	seen := map[string]bool{}
	for _, row := range rows {
		var cells covary.Row
		for _, p := range params {
			cells = append(cells, row[p])
		}
		seen[cells.Key()] = true
	}
	return len(seen)
}

func TestOneSwitchThatTurnsManyParametersOff(t *testing.T) {
	var params, rules strings.Builder
	for p := range 60 {
		fmt.Fprintf(&params, "p%d: a, b, c, NA\n", p)
		fmt.Fprintf(&rules, "IF [on] = \"no\" THEN [p%d] = \"NA\" ELSE [p%[1]d] <> \"NA\";\n", p)
	}
	result := complete(t, parse(t, "on: yes, no\n"+params.String()+rules.String()), covary.Options{Effort: covary.EffortFast})
	if off := slices.DeleteFunc(result.Rows, func(row covary.Row) bool { return row[0] == 0 }); len(off) != 1 {
		t.Errorf("%d rows have the switch off, want 1", len(off))
	}
}

func TestPairThatIsImpossibleOnlyThroughOtherConstraints(t *testing.T) {
	m := parse(t, "a: x, y\nb: 0, 1\nc: on, off\nIF [a] = \"y\" THEN [b] = 1;\nIF [b] = 1 THEN [c] = \"on\";")
	if share := complete(t, m, covary.Options{MaxRows: 4}).Share; *share != (covary.Share{Covered: 9, Possible: 9}) {
		t.Errorf("got %+v, want 9 of 9", share)
	}
}

func TestFloorIsKnownFromTheFirstProgress(t *testing.T) {
	var first *covary.Progress
	m := parse(t, "a: 1, 2, 3, 4\nb: <a>\nc: <a>\nd: <a>\ne: 1, 2")
	complete(t, m, covary.Options{Strength: 3, Effort: covary.EffortFast, Progress: func(p covary.Progress) {
		if first == nil {
			first = &p
		}
	}})
	if first == nil || first.LowerBound != 64 {
		t.Errorf("the first progress is %+v, want a bound of 64", first)
	}
}

const rig = "cpu: x86, arm, risc\nram: 4, 8, 16\ndisk: ssd, hdd, nvme\nos: linux, bsd, win\n"

func TestSubModelsMeanFewerSetUpsAndRelationsMoreTuples(t *testing.T) {
	grouped := complete(t, parse(t, rig+"{ cpu, ram, disk } @ 2"), covary.Options{})
	if setups := distinct(grouped.Rows, 0, 1, 2); setups != 9 || len(grouped.Rows) != 27 {
		t.Errorf("%d set-ups in %d rows, want each of 9 with each os", setups, len(grouped.Rows))
	}
	if weak := complete(t, parse(t, rig+"{ cpu, ram, disk } @ 1"), covary.Options{}); len(weak.Rows) != 9 || distinct(weak.Rows, 0, 1, 2) != 3 {
		t.Errorf("order 1 gives %d rows, want 3 set-ups with each os", len(weak.Rows))
	}
	m := parse(t, "[System]\nName: rig\n[Parameter]\ncpu (int): 1, 2, 3\nram (int): 1, 2, 3\ndisk (int): 1, 2, 3\nos (int): 1, 2\n[Relation]\nR: (cpu, ram, disk, 3)")
	if related := complete(t, m, covary.Options{}); distinct(related.Rows, 0, 1, 2) != 27 {
		t.Error("a relation of strength 3 lacks triples")
	}
}

func TestConstraintsAcrossSubModelsLoseNothing(t *testing.T) {
	// Each os but linux needs one particular set-up, and nine set-ups of strength 2 cannot hold both.
	m := parse(t, rig+`{ cpu, ram, disk } @ 2
		IF [os] = "bsd" THEN [cpu] = "arm" AND [ram] = 8 AND [disk] = "hdd";
		IF [os] = "win" THEN [cpu] = "arm" AND [ram] = 8 AND [disk] = "ssd";`)
	for seed := range uint64(5) {
		if result := complete(t, m, covary.Options{Seed: seed, Effort: covary.EffortFast}); distinct(result.Rows, 3) != 3 {
			t.Errorf("seed %d loses an os", seed)
		}
	}
}

func TestEveryStrengthAndAlgorithmGivesValidDistinctRows(t *testing.T) {
	m := parse(t, rig+`IF [os] = "win" THEN [cpu] <> "risc" AND [ram] > 4;`)
	for algorithm := covary.Algorithm(0); algorithm <= covary.AllRows; algorithm++ {
		for strength := 1; strength <= 4; strength++ {
			rows := complete(t, m, covary.Options{Strength: strength, Algorithm: algorithm, Effort: covary.EffortFast}).Rows
			if distinct(rows, 0, 1, 2, 3) != len(rows) {
				t.Errorf("%v repeats a row at strength %d", algorithm, strength)
			}
		}
	}
}

func TestEveryAlgorithmHonoursRelationsOrRefusesThem(t *testing.T) {
	m := parse(t, "[Parameter]\n"+rig+"[Relation]\nR: (cpu, ram, disk, 3)\n[Constraint]\ncpu = arm => ram < 16")
	for algorithm := covary.Algorithm(0); algorithm <= covary.AllRows; algorithm++ {
		result, err := covary.Generate(t.Context(), m, covary.Options{Algorithm: algorithm, Effort: covary.EffortFast})
		if _, refused := errors.AsType[*covary.Diagnostic](err); refused {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		if triples := distinct(result.Rows, 0, 1, 2); triples != 24 {
			t.Errorf("%v gives %d triples, want the 24 possible ones", algorithm, triples)
		}
	}
}

func TestValueIsTestedOnlyWhereItsParameterApplies(t *testing.T) {
	m := parse(t, "[Parameter]\nprotocol: http, https\ncipher: aes, chacha\nos: linux, win\n[Condition]\ncipher : protocol = https")
	const http, notApplicable = 0, 2
	rows := complete(t, m, covary.Options{}).Rows
	if slices.ContainsFunc(rows, func(row covary.Row) bool { return (row[0] == http) != (row[1] == notApplicable) }) {
		t.Errorf("a cipher does not follow the protocol in %v", rows)
	}
	if secure := slices.DeleteFunc(rows, func(row covary.Row) bool { return row[0] == http }); distinct(secure, 1, 2) != 4 {
		t.Errorf("the rows with a cipher are %v, want each cipher with each os", secure)
	}
}

func TestCompleteSuiteMeasuresAsComplete(t *testing.T) {
	// No constraint names a=y with c=off, and yet no row can hold them.
	m := parse(t, "a: x, y\nb: 0, 1\nc: on, off\nIF [a] = \"y\" THEN [b] = 1;\nIF [b] = 1 THEN [c] = \"on\";")
	report, err := covary.Measure(t.Context(), covary.TestsOf(m, complete(t, m, covary.Options{}).Rows), covary.MeasureOptions{})
	if err != nil || report.Strengths[0].Covered() != 9 || report.Strengths[0].Possible != 9 {
		t.Errorf("got %+v, %v; want 9 of 9", report, err)
	}
}

func TestInvalidValueThatAConstraintRemovesIsNamed(t *testing.T) {
	result := complete(t, parse(t, "qty: 1, 2, ~-1, ~99\npay: card, cash\n[qty] > 0;"), covary.Options{})
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Error(), "qty=-1 gets no negative test\n  it is ruled out by [qty] > 0") {
		t.Errorf("got %v", result.Warnings)
	}
}

func TestNegativeRowsAreAsFewAsTheStrengthNeeds(t *testing.T) {
	m := parse(t, "a: 1, 2, 3, ~0\nb: 1, 2, 3\nc: 1, 2")
	for strength, want := range map[int]int{1: 1, 2: 3, 3: 6} {
		result := complete(t, m, covary.Options{Strength: strength})
		if first := slices.IndexFunc(result.Rows, func(row covary.Row) bool { return row[0] == 3 }); len(result.Rows)-first != want || !result.Optimal() {
			t.Errorf("strength %d: %s, negative from row %d on; want the last %d", strength, result.Summary(), first+1, want)
		}
	}
}

func TestInterruptionKeepsTheNegativeTests(t *testing.T) {
	m := parse(t, "a: 1, 2, 3, 4, 5, 6, ~0, ~9\nb: <a>\nc: <a>\nd: <a>\ne: <a>\nf: <a>")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	result, err := covary.Generate(ctx, m, covary.Options{Strength: 3, Time: time.Hour, Progress: func(p covary.Progress) {
		if p.Shrinking {
			interrupt()
		}
	}})
	if err != nil || !result.Interrupted {
		t.Fatalf("got %+v, %v", result, err)
	}
	if verdict, err := covary.Verify(t.Context(), m, result.Rows, covary.VerifyOptions{Strength: 3}); err != nil || !verdict.OK() {
		t.Errorf("verify gives %+v, %v", verdict, err)
	}
}

func TestExistingTestsStayFirstAndInOrder(t *testing.T) {
	m := parse(t, "a: 1, 2, ~0\nb: x, y\nc: p, q")
	old := []covary.Row{{2, 1, 1}, {1, 1, 0}, {1, 1, 0}, {0, 0, 1}}
	result := complete(t, m, covary.Options{Extend: old})
	marks := result.MarkedSuite().Extra[0].Cells
	if !reflect.DeepEqual(result.Rows[:4], old) || slices.Index(marks, "true") != 4 {
		t.Errorf("got %v, marked %v", result.Rows, marks)
	}
	if again := complete(t, m, covary.Options{Extend: result.Rows}); !reflect.DeepEqual(again.Rows, result.Rows) {
		t.Error("extending a complete suite changes it")
	}
}

func TestSmallModelsAreOptimalAndBalanced(t *testing.T) {
	result := complete(t, parse(t, "a: 1, 2, 3, 4\nb: <a>\nc: on, off"), covary.Options{})
	on := slices.DeleteFunc(slices.Clone(result.Rows), func(row covary.Row) bool { return row[2] != 0 })
	if len(result.Rows) != 16 || len(on) < 7 || len(on) > 9 {
		t.Errorf("%s, %d of them on", result.Summary(), len(on))
	}
}

func TestVoidModelNamesTheConflictUnderEveryAlgorithm(t *testing.T) {
	m := parse(t, "a: 1, 2, ~3\nb: 1, 2\n[b] > 0;\n[a] < [b];\n[a] > [b];")
	for algorithm := covary.Algorithm(0); algorithm <= covary.AllRows; algorithm++ {
		_, err := covary.Generate(t.Context(), m, covary.Options{Algorithm: algorithm})
		if void, ok := errors.AsType[*covary.VoidError](err); !ok || !slices.Equal(void.Conflict, []int{1, 2}) {
			t.Errorf("%v gives %v", algorithm, err)
		}
	}
}

func TestRowBudgetKeepsRequiredRows(t *testing.T) {
	required := covary.Row{2, covary.Free, covary.Free, 1}
	result, err := covary.Generate(t.Context(), parse(t, rig), covary.Options{MaxRows: 3, Extend: []covary.Row{required}})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Rows) != 3 || !result.Rows[0].Holds(required.Settings()) || *result.Share != (covary.Share{Covered: 18, Possible: 54}) {
		t.Errorf("got %v: %s", result.Rows, result.Summary())
	}
}

func TestOneModelServesConcurrentRunsAlike(t *testing.T) {
	m := parse(t, rig+"net: lan, wifi, ~none\n{ cpu, ram } @ 2\nIF [os] = \"win\" THEN [cpu] <> \"risc\";")
	results := make([]*covary.Result, 3)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i], _ = covary.Generate(t.Context(), m, covary.Options{Jobs: i + 1}) })
	}
	group.Wait()
	for _, r := range results {
		if r == nil || !reflect.DeepEqual(r.Rows, results[0].Rows) {
			t.Fatal("the runs differ")
		}
	}
}
