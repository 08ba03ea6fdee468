// Covary generates, verifies and measures combinatorial test suites.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/hush"
)

// version is set by the release script.
var version string

// commands holds a constructor for each command.
var commands []func(*app) *cobra.Command

// register adds a command. Each command's file calls it from init.
func register(command func(*app) *cobra.Command) { commands = append(commands, command) }

// app is what the commands of one run share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	started        time.Time
	quiet          bool

	running   bool     // the command line was understood
	inputs    []string // files read so far, which no output may replace
	stdinUsed bool
	structure *covary.Model // the whole of which --component chose a part
}

func main() {
	hush.End()
	delayFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, started: time.Now()}
	os.Exit(a.run(ctx, arguments(os.Args)))
}

// arguments lets a link named acts or pict stand for that command.
func arguments(args []string) []string {
	if name := strings.TrimSuffix(filepath.Base(args[0]), ".exe"); name == "acts" || name == "pict" {
		return append([]string{name}, args[1:]...)
	}
	return args[1:]
}

// run carries out a command line and returns the exit status.
func (a *app) run(ctx context.Context, args []string) (status int) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(a.stderr, "covary: internal error: %v\n%s", fault, debug.Stack())
			status = exitLimit
		}
	}()
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.running {
		err = usagef("%s\nRun '%s --help' for usage.", strings.TrimSpace(err.Error()), cmd.CommandPath())
	}
	return a.exit(err)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "covary",
		Short:         "Covary makes small test suites that cover every possible combination of t values.",
		Example:       "  covary generate model.txt -t 3 -o tests.csv\n  covary verify model.txt tests.csv -t 3",
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	plainHelp(root)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "print no progress, warnings or summary")
	for _, command := range commands {
		cmd := command(a)
		if work := cmd.RunE; work != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				a.running = true
				return work(cmd, args)
			}
		}
		root.AddCommand(cmd)
	}
	return root
}

// plainHelp blanks out what pflag prints after every switch.
func plainHelp(root *cobra.Command) {
	const noise = "[=true|false]"
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		var page strings.Builder
		out := cmd.OutOrStdout()
		cmd.SetOut(&page)
		help(cmd, args)
		io.WriteString(out, strings.ReplaceAll(page.String(), noise, strings.Repeat(" ", len(noise))))
	})
}

func versionText() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// operands accepts from least to most arguments, and shows the usage line otherwise.
func operands(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments for %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q for %s", args[most], cmd.UseLine())
		}
		return nil
	}
}
