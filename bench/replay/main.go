// Command replay measures how often the installed grantbook asks a human about recorded
// tool calls. Each project gets a fresh home, git worktrees and a "grantbook serve". Every
// call goes through "grantbook hook", and the human answers "always" through the page's
// API. No recorded call is ever run.
//
//	go run ./bench/replay [-v] [-first N] [-command FILE] [-homes DIR] FILE...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"github.com/grantbook/grantbook/internal/safe"
)

const usage = `Usage: replay [flags] FILE...

Count the questions for a human who always answers "always". No call is run.
A file holds one call a line, in which agent and project are optional:

  {"agent": "a1", "project": "app", "cwd": "/home/me/app", "tool": "Bash", "arguments": {"command": "ls"}}

`

// options are the command's flags.
type options struct {
	verbose bool
	first   uint
	command string
	homes   string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// run returns the exit status, which is 2 if there is no figure.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var opts options
	// The temporary folder will not do, since grantbook judges it differently from a home.
	cache, _ := os.UserCacheDir()
	flags := flag.NewFlagSet("replay", flag.ContinueOnError)
	flags.BoolVar(&opts.verbose, "v", false, "print each question, and each refusal")
	flags.UintVar(&opts.first, "first", 0, "replay only the first `N` calls of each project")
	flags.StringVar(&opts.command, "command", "", "the grantbook command's `FILE`; by default it is built from this module")
	flags.StringVar(&opts.homes, "homes", cache, "the `DIR` in which the fresh homes are made, and removed again")
	flags.SetOutput(stderr)
	flags.Usage = func() {
		printf(stderr, "%s", usage)
		flags.PrintDefaults()
	}
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case flags.NArg() == 0:
		flags.Usage()
		return 2
	}
	if err := measure(ctx, opts, flags.Args(), stdout); err != nil {
		printf(stderr, "replay: %s\n", safe.Text(err.Error()))
		return 2
	}
	return 0
}

// measure prints the figure for each file, and then for all of them.
func measure(ctx context.Context, opts options, files []string, out io.Writer) (err error) {
	// A fault in the last file should not cost the minutes that the first ones take.
	projects := make([][]project, len(files))
	for i, file := range files {
		if projects[i], err = readProjects(file, int(opts.first)); err != nil {
			return err
		}
	}
	if opts.homes, err = makeScratchFolder(opts.homes); err != nil {
		return fmt.Errorf("-homes: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(opts.homes)) }()
	if opts.command == "" {
		opts.command = filepath.Join(opts.homes, "grantbook")
		if err := build(ctx, opts.command); err != nil {
			return err
		}
	}
	var total tally
	for i, file := range files {
		counted, err := replayAll(ctx, opts, projects[i], out)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		printf(out, "%s: %v\n", safe.Text(file), counted)
		total.add(counted)
	}
	if len(files) > 1 {
		printf(out, "all: %v\n", total)
	}
	return nil
}

// makeScratchFolder makes a new folder in parent, and returns its real path.
func makeScratchFolder(parent string) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	parent, err := filepath.Abs(parent)
	if err != nil {
		return "", err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "replay")
}

// build builds the grantbook command as a file.
func build(ctx context.Context, file string) error {
	output, err := exec.CommandContext(ctx, "go", "build", "-o", file, "github.com/grantbook/grantbook/cmd/grantbook").CombinedOutput()
	if err != nil {
		return fmt.Errorf("building grantbook: %w: %s; run this in its repository, or give -command", err, output)
	}
	return nil
}

// printf ignores a failure to write, since there is nowhere left to report it.
func printf(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
