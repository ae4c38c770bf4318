// Command grantbook puts real agents behind a book of grants, manages that book,
// judges tool calls, and simulates a fleet of agents. Run it with --help.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/grantbook/grantbook/internal/safe"
)

// console holds the standard streams, so that tests can replace them.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// A command is a subcommand of grantbook.
type command struct {
	name string
	// operands is shown in the usage line, and also says how many operands the
	// command takes: none if it is empty, any number if it ends in "...", and
	// otherwise at most one.
	operands string
	summary  string
	// setup declares the command's flags, and returns the function to run once
	// they have been parsed.
	setup func(*flag.FlagSet) runFunc
}

type runFunc func(ctx context.Context, c console, operands []string) error

var commands = []command{
	{"serve", "", "Run the book for real agents, and the page on which you answer them", setupServe},
	{"hook", "claude|codex|gemini", "Judge one call for an agent that runs this as its hook", setupHook},
	{"fleet", "", "Simulate agents that share a book, and measure how fast one answer unblocks them", setupFleet},
	{"check", "[CALLS]", "Judge the calls in a file or on standard input, and say why; never ask", setupCheck},
	{"add", "[FILE]", `Add a grants file ("-" is standard input) or one rule to a book, and print the new IDs`, setupAdd},
	{"list", "", "Show the grants in a book", setupList},
	{"revoke", "ID...", "Remove grants from a book", setupRevoke},
	{"install", "AGENT", "Add the hook to the user settings of claude, codex or gemini", setupInstall},
	{"import", "FILE", "Print the permissions in a settings file of Claude Code as a grants file", setupImport},
}

// badInput marks an error in what the user typed or supplied. It gives exit status 2.
type badInput struct{ error }

func badInputf(format string, args ...any) error { return badInput{fmt.Errorf(format, args...)} }

func isBadInput(err error) bool {
	var target badInput
	return errors.As(err, &target)
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

// run runs a command line, reports any error, and returns the exit status.
func run(ctx context.Context, args []string, c console) int {
	err := dispatch(ctx, args, c)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	message := safe.Text(redactCredentials(err.Error(), args))
	_, _ = fmt.Fprintln(c.err, "grantbook:", message) // If this fails, there is nowhere left to report it.
	if isBadInput(err) {
		return 2
	}
	return 1
}

func dispatch(ctx context.Context, args []string, c console) error {
	if len(args) == 0 {
		writeErr := write(c.err, usage())
		return errors.Join(writeErr, badInputf("name a command"))
	}
	switch {
	case asksForHelp(args[0]):
		if len(args) > 1 && !asksForHelp(args[1]) {
			return dispatch(ctx, []string{args[1], "--help"}, c)
		}
		return write(c.out, usage())
	case asksForVersion(args[0]):
		return write(c.out, "grantbook "+version()+"\n")
	}
	for _, cmd := range commands {
		if cmd.name == args[0] {
			return cmd.run(ctx, args[1:], c)
		}
	}
	return badInputf("there is no command %q; see grantbook --help", args[0])
}

func (cmd command) run(ctx context.Context, args []string, c console) error {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	runCommand := cmd.setup(flags)
	operands, err := parseFlags(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		return write(c.out, cmd.usage(flags))
	}
	if err != nil {
		return badInputf("%w; see grantbook %s --help", err, cmd.name)
	}
	if !cmd.acceptsOperands(len(operands)) {
		last := operands[len(operands)-1]
		return badInputf("%s does not take %q; see grantbook %s --help", cmd.name, last, cmd.name)
	}
	return runCommand(ctx, c, operands)
}

func (cmd command) acceptsOperands(count int) bool {
	switch {
	case cmd.operands == "":
		return count == 0
	case strings.HasSuffix(cmd.operands, "..."):
		return true
	default:
		return count <= 1
	}
}

// cancelOnInterrupt returns a context that the first Ctrl-C cancels. A second
// Ctrl-C kills the process as usual. Use it only around work that watches the
// context, or Ctrl-C would seem to do nothing.
func cancelOnInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
