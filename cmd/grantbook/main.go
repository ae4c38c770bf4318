// Command grantbook puts real agents behind a book of grants, manages that book,
// judges tool calls, and simulates a fleet of agents. Run it with --help.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/exit"
)

func main() {
	cobra.MousetrapHelpText = "" // Otherwise cobra may end a hook on Windows with status 1.
	os.Exit(run(context.Background(), os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

// run runs a command line, reports any error, and returns the exit status.
func run(ctx context.Context, args []string, c console) int {
	root := newRoot(c)
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	isWellFormed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := refuseLooseFlags(cmd, args)
		isWellFormed = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	// Help has status 0, after which an agent would run its call. Only "hook --help" is safe.
	if err == nil && !isWellFormed && cmd.Name() == "hook" && len(args) > 2 {
		err = errors.New("a hook that shows its help has judged no call")
	}
	if err == nil {
		return 0
	}
	if !isWellFormed {
		err = exit.BadInputf("%w; see %s --help", err, cmd.CommandPath())
	}
	c.notify("grantbook: " + exit.Message(err, args))
	return exit.Status(err)
}

func newRoot(c console) *cobra.Command {
	root := &cobra.Command{
		Use: "grantbook",
		Long: "grantbook is one book of grants that many AI agents share.\n\n" +
			"Exit status: 0 for success, 1 for a failure, 2 for bad usage or bad input.",
		// run reports an error, on one line.
		SilenceErrors: true, SilenceUsage: true, DisableSuggestions: true,
	}
	root.SetOut(c.out)
	root.SetErr(c.err)
	showsVersion := root.Flags().Bool("version", false, "print the version")
	printVersion := func(*cobra.Command, []string) error { return c.print("grantbook " + version() + "\n") }
	root.RunE = func(cmd *cobra.Command, words []string) error {
		if *showsVersion && len(words) == 0 {
			return printVersion(cmd, words)
		}
		return needSubcommand(cmd, words)
	}
	addGroup(root, "Setting up:", installCommands(c)...)
	addGroup(root, "Answering:", serverCommands(c)...)
	addGroup(root, "Finding out:", append(checkCommands(c), newLog(c))...)
	addGroup(root, "Grants:", grantCommands(c)...)
	root.AddCommand(newHook(c), newFleet(c))
	root.AddCommand(&cobra.Command{Use: "version", Short: "Print the version", Args: operands(0, ""), RunE: printVersion})
	addLongHelp(root)

	// By themselves, cobra's own commands would end with status 0 after bad usage.
	root.InitDefaultHelpFlag()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.RunE = needSubcommand
		case "help":
			cmd.Args = func(help *cobra.Command, words []string) error {
				_, rest, err := root.Find(words)
				return cmp.Or(err, cobra.NoArgs(help, rest))
			}
		}
	}
	return root
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func needSubcommand(cmd *cobra.Command, _ []string) error {
	cmd.PrintErr(cmd.UsageString())
	return exit.BadInputf("name a command")
}

// defaultVersion is reported by a build that the Go tools did not stamp with a version.
const defaultVersion = "v0.3.0"

func version() string {
	info, ok := debug.ReadBuildInfo()
	if ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return defaultVersion
}

func thisBuild() hooksocket.Build {
	build := hooksocket.Build{Version: version()}
	program, _ := os.Executable() // If the system cannot tell, the version alone counts.
	if info, err := os.Stat(program); err == nil {
		build.Time = info.ModTime().UTC()
	}
	return build
}

// cancelOnInterrupt returns a context that the first Ctrl-C cancels. A second
// Ctrl-C kills the process as usual. Use it only around work that watches the
// context, or Ctrl-C would seem to do nothing.
func cancelOnInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
