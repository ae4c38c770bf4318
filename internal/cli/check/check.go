// Package check is "grantbook check" and "grantbook why": it finds the policy and the book
// that judge a call, and never asks or writes.
package check

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
)

// Config says what calls are judged by.
type Config struct {
	// PolicyFile and GrantsFile are the files that the user named, or empty.
	PolicyFile, GrantsFile string
	Book                   store.Location
	// Root and Project override the policy's own.
	Root, Project string
}

// Checker is an open book and its policies. Changes to the book stay in memory.
type Checker struct {
	Book *grantbook.Book
	// Prepare returns the policy for a call, and the call as that policy is to see it.
	Prepare func(grantbook.Call) (*grantbook.Policy, grantbook.Call, error)
	Close   func()

	// settings are those of a folder's policy.
	settings *grantbook.PolicyOptions
}

// Evaluate returns the verdict on a call.
func (c *Checker) Evaluate(ctx context.Context, call grantbook.Call) (grantbook.Verdict, error) {
	// The verdict reflects any change that another process has just made.
	if err := c.Book.Sync(ctx); err != nil {
		return grantbook.Verdict{}, err
	}
	policy, prepared, err := c.Prepare(call)
	if err != nil {
		return refusal(call, err), nil
	}
	return policy.Evaluate(ctx, prepared)
}

// Explain returns the verdict on each part of a call.
func (c *Checker) Explain(ctx context.Context, call grantbook.Call) ([]grantbook.Verdict, error) {
	policy, prepared, err := c.Prepare(call)
	if err != nil {
		return []grantbook.Verdict{refusal(call, err)}, nil
	}
	return policy.Explain(ctx, prepared)
}

// refusal is the verdict on a call that has no policy, as when its team's rules are broken.
// A hook refuses that call, and still judges those of other projects.
func refusal(call grantbook.Call, why error) grantbook.Verdict {
	return grantbook.Verdict{Decision: grantbook.Deny, Source: grantbook.SourceDefault, Tool: call.Tool, Message: why.Error()}
}

// ByFolder returns a Checker that takes each call for the first of an agent in its directory.
func (c Config) ByFolder(ctx context.Context, dir home.Folder) (*Checker, error) {
	if c.Root != "" || c.Project != "" {
		return nil, exit.BadInputf(`--dir finds the root and the project as the hook does; ` +
			`leave out --root and --project, and change directory or give a call its "dir"`)
	}
	folder, err := dir.Open(ctx, home.Options{PolicyFile: c.PolicyFile, Book: c.Book})
	if err != nil {
		return nil, err
	}
	g, err := gate.New(folder.Book, folder.Policy, folder.GateOptions())
	if err != nil {
		folder.Close()
		return nil, exit.BadInput(err)
	}
	prepare := func(call grantbook.Call) (*grantbook.Policy, grantbook.Call, error) {
		workingDir, err := home.Abs(call.Dir)
		if err != nil {
			return nil, call, err
		}
		return g.Prepare(&agent.Payload{Tool: call.Tool, Arguments: call.Arguments, Dir: workingDir, Env: agent.Environment()})
	}
	return &Checker{Book: folder.Book, Prepare: prepare, Close: folder.Close, settings: folder.Policy}, nil
}

// ByPolicy returns a Checker that judges every call by the content of c.PolicyFile.
func (c Config) ByPolicy(ctx context.Context, opts *grantbook.PolicyOptions) (*Checker, error) {
	if err := c.override(opts); err != nil {
		return nil, err
	}
	if err := store.Protect(opts, append(c.Book.Files(), c.PolicyFile, c.GrantsFile)...); err != nil {
		return nil, err
	}
	book, closeBook, err := c.Book.Open(ctx, store.ReadOnly)
	if err != nil {
		return nil, err
	}
	policy, err := grantbook.NewPolicy(book, opts)
	if err != nil {
		closeBook()
		return nil, exit.BadInput(err)
	}
	prepare := func(call grantbook.Call) (*grantbook.Policy, grantbook.Call, error) { return policy, call, nil }
	return &Checker{Book: book, Prepare: prepare, Close: closeBook}, nil
}

// override applies Root and Project. A root that the policy gives to
// particular tools stays, because it says where their server measures paths from.
func (c Config) override(opts *grantbook.PolicyOptions) error {
	project, err := home.FreeProject(c.Project)
	if err != nil {
		return exit.BadInputf("--project: %w", err)
	}
	opts.Project = cmp.Or(project, opts.Project)
	if c.Root == "" {
		return nil
	}
	root := c.Root
	// A shell leaves the "~" of --root=~/shop alone, and the policy knows what it means.
	if root != "~" && !strings.HasPrefix(root, "~/") {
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
