// Command replay measures how often a human would be asked about recorded tool calls.
// The human answers "always" to every question. No call is ever run.
//
//	go run ./bench/replay [-v] [-no-project] [-root DIR] FILE...
//
// A file holds one call a line:
//
//	{"agent": "a1", "project": "app", "cwd": "/home/me/app", "tool": "Bash", "arguments": {"command": "ls"}}
//
// The calls of an agent are rooted at the cwd of its first call, and a call with no agent
// at its own. The project defaults to the root. Each file starts with an empty book.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/grantbook/grantbook/internal/safe"
)

const usage = `Usage: replay [flags] FILE...

Count the questions for a human who always answers "always". No call is run.
A file holds one call a line, in which agent and project are optional:

  {"agent": "a1", "project": "app", "cwd": "/home/me/app", "tool": "Bash", "arguments": {"command": "ls"}}

`

// options are the command's flags.
type options struct {
	verbose   bool
	noProject bool
	root      string
}

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

// run returns the exit status, which is 2 for bad usage or bad input.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var opts options
	flags := flag.NewFlagSet("replay", flag.ContinueOnError)
	flags.BoolVar(&opts.verbose, "v", false, "print each question, and each call that is denied")
	flags.BoolVar(&opts.noProject, "no-project", false, "give the policies no project, and each project a book of its own")
	flags.StringVar(&opts.root, "root", "", "the `DIR` of calls that have no cwd")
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
	var total tally
	for _, path := range flags.Args() {
		counted, err := replayFile(ctx, path, opts, stdout)
		if err != nil {
			printf(stderr, "replay: %s\n", safe.Text(err.Error()))
			return 2
		}
		printf(stdout, "%s: %v\n", safe.Text(path), counted)
		total.add(counted)
	}
	if flags.NArg() > 1 {
		printf(stdout, "all: %v\n", total)
	}
	return 0
}

// printf ignores a failure to write, since there is nowhere left to report it.
func printf(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
