package main

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/jsonx/callsfile"
	"github.com/grantbook/grantbook/internal/present/report"
	"github.com/grantbook/grantbook/internal/store"
)

type checkFlags struct {
	policyFile, grantsFile string
	root, project          string
	book                   store.Location
	asJSON                 bool
}

func newCheck(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [CALLS]",
		Short: "Judge the calls in a file or on standard input, and say why; never ask",
		Args:  operands(1, ""),
	}
	f, flags := &checkFlags{}, cmd.Flags()
	bookFlags(cmd, &f.book)
	flags.StringVar(&f.policyFile, "policy", "", "a policy `FILE`; the default is the danger floor alone")
	flags.StringVar(&f.grantsFile, "grants", "", "a grants `FILE`, used together with any --book")
	folderFlag(cmd, &f.root, "root", "the `DIR` that relative paths start from, in place of the policy's")
	flags.StringVar(&f.project, "project", "", "the project's `NAME`, in place of the policy's")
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
	if err := checkStdinUsedOnce(f.policyFile, f.grantsFile, callsFile); err != nil {
		return err
	}
	opts, err := loadPolicy(c, f.policyFile)
	if err != nil {
		return err
	}
	if err := f.overridePolicy(opts); err != nil {
		return err
	}
	if err := store.Protect(opts, append(f.book.Files(), f.policyFile, f.grantsFile)...); err != nil {
		return err
	}
	var grants []grantbook.Grant
	if f.grantsFile != "" {
		if grants, err = loadFile(c, f.grantsFile, grantbook.ReadGrants); err != nil {
			return err
		}
	}
	book, closeBook, err := f.book.Open(ctx, store.ReadOnly)
	if err != nil {
		return err
	}
	defer closeBook()
	if _, err := book.Import(ctx, grants...); err != nil {
		return err
	}
	policy, err := grantbook.NewPolicy(book, opts)
	if err != nil {
		return exit.BadInput(err)
	}

	in, err := c.openInput(callsFile)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }() // It is only read.
	for call, err := range callsfile.Read(in, in.Name()) {
		if err != nil {
			return exit.BadInput(err)
		}
		// The verdict reflects any change that another process has just made.
		if err := book.Sync(ctx); err != nil {
			return err
		}
		if err := f.printVerdict(ctx, c, policy, call); err != nil {
			return err
		}
	}
	return nil
}

// overridePolicy applies --root and --project. A root that the policy gives to
// particular tools stays, because it says where their server measures paths from.
func (f *checkFlags) overridePolicy(opts *grantbook.PolicyOptions) error {
	opts.Project = cmp.Or(f.project, opts.Project)
	if f.root == "" {
		return nil
	}
	root := f.root
	// A shell leaves the "~" of --root=~/shop alone, and the policy knows what it means.
	if root != "~" && !strings.HasPrefix(root, "~/") {
		var err error
		root, err = filepath.Abs(root)
		if err != nil {
			return err
		}
	}
	if opts.Roots == nil {
		opts.Roots = map[string]string{}
	}
	opts.Roots[""] = root
	return nil
}

func (f *checkFlags) printVerdict(ctx context.Context, c console, policy *grantbook.Policy, call grantbook.Call) error {
	v, err := policy.Evaluate(ctx, call)
	if err != nil {
		return err
	}
	if f.asJSON {
		return c.printJSON(report.NewVerdictJSON(v))
	}
	actions, err := policy.Explain(ctx, call)
	if err != nil {
		return err
	}
	return c.print(report.Verdict(call, v, actions))
}
