package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/covarytest"
)

// generateOptions models the command line of generate. A value of none leaves a flag out.
const generateOptions = `
strength:  1, 2, 3, ~0, ~9
algorithm: auto, ipog, ipog-f, ipog-f2, ipog-d, paintball, base-choice, random, all, ~best
effort:    fast, normal
validity:  auto, sat, mft
format:    csv, tsv, json, jsonl, markdown, xlsx, acts-nist, acts-csv, acts-numeric, pict, ~doc
jobs:      1, 4, ~0
assume:    none, member=true
max-rows:  none, 1000
test-set:  true, false
mark-new:  true, false
dont-care: true, false

IF [algorithm] IN {"base-choice", "random", "all"} THEN [dont-care] = "false";
IF [format] = "acts-numeric" THEN [mark-new] = "false";
`

const shop = `[System]
Name: shop
[Parameter]
pay (enum): card, gift voucher, cash ; expired
qty (int): 1, 2, 50 ; -1
member (boolean): true, false
ship (enum): post, pickup
[Relation]
R: (pay, qty, ship, 3)
[Constraint]
pay = "gift voucher" => qty < 50 && member
[Test Set]
pay, qty
cash, 50
`

func TestGenerateUnderEveryPairOfFlags(t *testing.T) {
	model := filepath.Join(t.TempDir(), "shop.txt")
	if err := os.WriteFile(model, []byte(shop), 0o666); err != nil {
		t.Fatal(err)
	}
	covarytest.Run(t, generateOptions, covary.Options{Effort: covary.EffortFast}, func(t *testing.T, c covarytest.Case) {
		t.Parallel()
		generate, verify := []string{"generate", model}, []string{"verify", model, "-"}
		for _, p := range c.Model.Params {
			if flag := "--" + p.Name + "=" + c.Value(p.Name); c.Value(p.Name) != "none" {
				if generate = append(generate, flag); p.Name == "strength" || p.Name == "assume" {
					verify = append(verify, flag)
				}
			}
		}
		var suite, said bytes.Buffer
		status := (&app{stdout: &suite, stderr: &said, started: time.Now()}).run(t.Context(), generate)
		if c.Negative() {
			if status != exitInput || suite.Len() > 0 {
				t.Errorf("%s: exit status %d and %d bytes, want a refusal", strings.Join(generate, " "), status, suite.Len())
			}
		} else if status != exitDone || (&app{stdin: &suite, stdout: &said, stderr: &said}).run(t.Context(), verify) != exitDone {
			t.Errorf("%s: exit status %d\n%s", strings.Join(generate, " "), status, &said)
		}
	})
}
