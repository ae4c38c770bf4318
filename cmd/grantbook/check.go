package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/cli/check"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/jsonx/callsfile"
)

type checkFlags struct {
	check.Config
	dir    string
	asJSON bool
}

func checkCommands(c console) []*cobra.Command { return []*cobra.Command{newWhy(c), newCheck(c)} }

func newCheck(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [CALLS]",
		Short: "Judge the calls in a file or on standard input, and say why; never ask",
		Args:  operands(1, ""),
	}
	f, flags := &checkFlags{}, cmd.Flags()
	folderFlag(cmd, &f.dir, "dir", "judge as the hook would, by the policy and the book in this `DIR`, such as "+home.Default)
	bookFlags(cmd, &f.Book)
	flags.StringVar(&f.PolicyFile, "policy", "", "a policy `FILE`; without it or --dir, only the danger floor holds")
	flags.StringVar(&f.GrantsFile, "grants", "", "a grants `FILE`, used together with any --book")
	folderFlag(cmd, &f.Root, "root", "the `DIR` that relative paths start from, in place of the policy's")
	flags.StringVar(&f.Project, "project", "", "the project's `NAME`, in place of the policy's; \".\" is this folder's")
	flags.BoolVar(&f.asJSON, "json", false, "print one line of JSON a call")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if len(files) == 0 {
			return f.run(cmd.Context(), c, stdinPath)
		}
		return f.run(cmd.Context(), c, files[0])
	}
	return cmd
}

func (f *checkFlags) run(ctx context.Context, c console, callsFile string) (err error) {
	if err := checkStdinUsedOnce(f.PolicyFile, f.GrantsFile, callsFile); err != nil {
		return err
	}
	var grants []grantbook.Grant
	if f.GrantsFile != "" {
		if grants, err = loadFile(c, f.GrantsFile, grantbook.ReadGrants); err != nil {
			return err
		}
	}
	checker, err := f.open(ctx, c)
	if err != nil {
		return err
	}
	defer checker.Close()
	if _, err := checker.Book.Import(ctx, grants...); err != nil {
		return err
	}
	in, err := c.openInput(callsFile)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }() // It is only read.
	return f.judgeLines(ctx, c, checker, in)
}

// judgeLines prints every verdict, and only then fails for the lines that wanted another.
func (f *checkFlags) judgeLines(ctx context.Context, c console, checker *check.Checker, in input) error {
	unmet := 0
	for line, err := range callsfile.Read(in, in.Name()) {
		if err != nil {
			return exit.BadInput(err)
		}
		v, err := f.printVerdict(ctx, c, checker, line.Call)
		if err != nil {
			return err
		}
		if err := line.Check(v); err != nil {
			c.notify("grantbook: " + err.Error())
			unmet++
		}
	}
	if unmet > 0 {
		return fmt.Errorf(`%d of the calls did not get the verdict that they "want"`, unmet)
	}
	return nil
}

func (f *checkFlags) open(ctx context.Context, c console) (*check.Checker, error) {
	if f.dir == "" {
		opts, err := loadPolicy(c, f.PolicyFile)
		if err != nil {
			return nil, err
		}
		return f.ByPolicy(ctx, opts)
	}
	dir, err := home.Find(f.dir)
	if err != nil {
		return nil, err
	}
	if !home.Exists(string(dir)) {
		c.warn("there is no " + string(dir) + " yet; a hook takes that for the default policy and an empty book")
	}
	return f.ByFolder(ctx, dir)
}

func (f *checkFlags) printVerdict(ctx context.Context, c console, checker *check.Checker, call grantbook.Call) (grantbook.Verdict, error) {
	v, err := checker.Evaluate(ctx, call)
	if err != nil {
		return v, err
	}
	if f.asJSON {
		return v, c.printJSON(report.NewVerdictJSON(v))
	}
	parts, err := checker.Explain(ctx, call)
	if err != nil {
		return v, err
	}
	return v, c.print(report.Verdict(call, v, parts))
}
