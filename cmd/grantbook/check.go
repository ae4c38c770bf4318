package main

import (
	"cmp"
	"context"
	"flag"
	"io"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx/callsfile"
)

// checkCommand is "grantbook check".
type checkCommand struct {
	policyFile string
	grantsFile string
	root       string
	project    string
	bookFlags  *bookFlags
	asJSON     bool
}

func setupCheck(flags *flag.FlagSet) runFunc {
	cmd := &checkCommand{bookFlags: declareBookFlags(flags)}
	flags.StringVar(&cmd.policyFile, "policy", "", "a policy `FILE`; the default is the danger floor alone")
	flags.StringVar(&cmd.grantsFile, "grants", "", "a grants `FILE`, used together with any --book")
	flags.StringVar(&cmd.root, "root", "", "the `DIR` that relative paths start from, in place of the policy's")
	flags.StringVar(&cmd.project, "project", "", "the project's `NAME`, in place of the policy's")
	flags.BoolVar(&cmd.asJSON, "json", false, "print one line of JSON a call")
	return cmd.run
}

func (cmd *checkCommand) run(ctx context.Context, c console, operands []string) error {
	callsFile := stdinPath
	if len(operands) > 0 {
		callsFile = operands[0]
	}
	if err := checkStdinUsedOnce(cmd.policyFile, cmd.grantsFile, callsFile); err != nil {
		return err
	}
	opts, err := loadPolicy(c, cmd.policyFile)
	if err != nil {
		return err
	}
	if err := cmd.overridePolicy(opts); err != nil {
		return err
	}
	if err := protectFiles(opts, cmd.policyFile, cmd.grantsFile, cmd.bookFlags.location); err != nil {
		return err
	}
	book, closeBook, err := cmd.openBookWithGrants(ctx, c)
	if err != nil {
		return err
	}
	defer closeBook()
	policy, err := grantbook.NewPolicy(book, opts)
	if err != nil {
		return badInput{err}
	}

	in, err := c.openInput(callsFile)
	if err != nil {
		return err
	}
	defer closeQuietly(in)
	for call, err := range callsfile.Read(in, in.Name()) {
		if err != nil {
			return badInput{err}
		}
		// The verdict reflects any change that another process has just made.
		if err := book.Sync(ctx); err != nil {
			return err
		}
		if err := cmd.printVerdict(ctx, c.out, policy, call); err != nil {
			return err
		}
	}
	return nil
}

// overridePolicy applies --root and --project. A root that the policy gives to
// particular tools stays, because it says where their server measures paths from.
func (cmd *checkCommand) overridePolicy(opts *grantbook.PolicyOptions) error {
	opts.Project = cmp.Or(cmd.project, opts.Project)
	if cmd.root == "" {
		return nil
	}
	root := cmd.root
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

// openBookWithGrants returns a book that has the grants of both --book and
// --grants, and a function that closes it. Nothing is written to --book.
func (cmd *checkCommand) openBookWithGrants(ctx context.Context, c console) (*grantbook.Book, func(), error) {
	var grants []grantbook.Grant
	if cmd.grantsFile != "" {
		var err error
		grants, err = loadFile(c, cmd.grantsFile, grantbook.ReadGrants)
		if err != nil {
			return nil, nil, err
		}
	}
	if !cmd.bookFlags.given() {
		book, err := grantbook.New(&grantbook.Options{Grants: grants})
		if err != nil {
			return nil, nil, err
		}
		return book, func() { closeQuietly(book) }, nil
	}
	book, closeBook, err := cmd.bookFlags.openBook(ctx, readOnly)
	if err != nil {
		return nil, nil, err
	}
	if _, err := book.Import(ctx, grants...); err != nil {
		closeBook()
		return nil, nil, err
	}
	return book, closeBook, nil
}

// verdictJSON is one line of the output of "check --json".
type verdictJSON struct {
	Decision  grantbook.Decision `json:"decision"`
	Source    grantbook.Source   `json:"source"`
	Rule      *grantbook.Rule    `json:"rule"`
	Suggested []grantbook.Rule   `json:"suggested"`
	OnceOnly  bool               `json:"once_only"`
	Message   string             `json:"message"`
}

func (cmd *checkCommand) printVerdict(ctx context.Context, out io.Writer, policy *grantbook.Policy, call grantbook.Call) error {
	v, err := policy.Evaluate(ctx, call)
	if err != nil {
		return err
	}
	if cmd.asJSON {
		suggested := v.Suggested
		if suggested == nil {
			suggested = []grantbook.Rule{} // Print [] instead of null.
		}
		return writeJSON(out, verdictJSON{
			Decision:  v.Decision,
			Source:    v.Source,
			Rule:      v.Rule,
			Suggested: suggested,
			OnceOnly:  v.OnceOnly,
			Message:   v.String(),
		})
	}
	actions, err := policy.Explain(ctx, call)
	if err != nil {
		return err
	}
	return write(out, explain(call, v, actions))
}
