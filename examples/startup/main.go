// Startup lists orders in which to bring up a survey robot, so that any three of
// its six steps are tried in every order that is safe.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/covary/covary"
)

func main() {
	events, err := covary.NewEvents(
		[]string{"battery", "radio", "camera", "compass", "motors", "brakes"},
		covary.OrderRules{
			Before: []string{"battery,motors"},
			Forbid: []string{"motors,radio,brakes"}, // a remote order could move it with no brakes
		})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	result, err := covary.Sequence(ctx, events, covary.SequenceOptions{Strength: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, test := range result.Tests {
		fmt.Println(strings.Join(events.Named(test), ", "))
	}
	verdict, err := covary.VerifySequence(ctx, events, result.Tests, 3, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d tests hold %d of %d possible orders\n", len(result.Tests), verdict.Covered, verdict.Possible)
}
