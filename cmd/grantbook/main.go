// Command grantbook judges tool calls, manages a book of grants, and simulates
// a fleet of agents. Run it with --help.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/grantbook/grantbook/internal/safe"
)

// console is the standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// A command declares its flags, and returns what to run once they are parsed.
type command struct {
	name, operands, summary string
	declare                 func(*flag.FlagSet) action
}

type action func(ctx context.Context, c console, operands []string) error

var commands = []command{
	{"fleet", "", "Simulate agents that share a book, and measure how fast one answer unblocks them", fleetCommand},
	{"check", "[CALLS]", "Judge the calls in a file or on standard input, and say why; never ask", checkCommand},
	{"add", "[FILE]", `Add a grants file ("-" is standard input) or one rule to a book, and print the new IDs`, addCommand},
	{"list", "", "Show the grants in a book", listCommand},
	{"revoke", "ID...", "Remove grants from a book", revokeCommand},
}

// badInput is an error in what the user typed or supplied: exit status 2.
type badInput struct{ error }

func badInputf(format string, args ...any) error { return badInput{fmt.Errorf(format, args...)} }

func main() {
	os.Exit(run(context.Background(), os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

// interruptible turns the first Ctrl-C into the end of the context. It is for
// work that heeds one; elsewhere, as while reading input, Ctrl-C simply kills.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func run(ctx context.Context, args []string, c console) (status int) {
	err := dispatch(ctx, args, c)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	_, _ = fmt.Fprintln(c.err, "grantbook:", safe.Text(err.Error())) // there is nowhere else to report
	if errors.As(err, new(badInput)) {
		return 2
	}
	return 1
}

func dispatch(ctx context.Context, args []string, c console) error {
	if len(args) == 0 {
		return errors.Join(write(c.err, usage()), badInputf("name a command"))
	}
	switch args[0] {
	case "help", "-h", "-help", "--help":
		if len(args) > 1 {
			return dispatch(ctx, []string{args[1], "--help"}, c)
		}
		return write(c.out, usage())
	case "version", "-version", "--version":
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
	act := cmd.declare(flags)
	operands, err := parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return write(c.out, cmd.usage(flags))
	case err != nil:
		return badInputf("%w; see grantbook %s --help", err, cmd.name)
	case len(operands) > 0 && cmd.operands == "", len(operands) > 1 && !strings.HasSuffix(cmd.operands, "..."):
		return badInputf("%s does not take %q; see grantbook %[1]s --help", cmd.name, operands[len(operands)-1])
	}
	return act(ctx, c, operands)
}

// parse takes flags after operands too. It refuses a flag that is empty or
// repeated, because --under "$UNSET" must not make a blanket rule.
func parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	flags.VisitAll(func(f *flag.Flag) { f.Value = &onceValue{Value: f.Value} })
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return operands, nil
}

type onceValue struct {
	flag.Value
	set bool
}

func (v *onceValue) Set(text string) error {
	switch {
	case text == "":
		return errors.New("it is empty")
	case v.set:
		return errors.New("the flag is given twice")
	}
	v.set = true
	return v.Value.Set(text)
}

func (v *onceValue) IsBoolFlag() bool {
	b, ok := v.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

func usage() string {
	text := "grantbook is one book of grants that many AI agents share.\n\nUsage: grantbook COMMAND [flags]\n\n"
	for _, cmd := range commands {
		text += fmt.Sprintf("  %-8s%s\n", cmd.name, cmd.summary)
	}
	return text + "\ngrantbook COMMAND --help lists a command's flags, and grantbook --version the version.\n" +
		"Exit status: 0 for success, 1 for a failure, 2 for bad usage or bad input.\n"
}

func (cmd command) usage(flags *flag.FlagSet) string {
	text := fmt.Sprintf("%s\n\n%s.\n\n", strings.TrimSpace("Usage: grantbook "+cmd.name+" [flags] "+cmd.operands), cmd.summary)
	flags.VisitAll(func(f *flag.Flag) {
		name, help := flag.UnquoteUsage(f)
		if name == "value" {
			name = ""
		}
		text += fmt.Sprintf("  %-22s%s\n", "--"+f.Name+" "+name, help)
	})
	return text
}

// release is the version of a build that the Go tools did not stamp.
const release = "v0.1.0"

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return release
}

func write(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}
