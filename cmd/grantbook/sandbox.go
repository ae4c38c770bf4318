package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/agent/sandbox"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/history/database"
	"github.com/grantbook/grantbook/internal/home"
)

// checkSandboxes fails, before anything is written, unless each sandbox that was asked for can start.
func checkSandboxes(ctx context.Context, c console, kinds []agent.Kind) error {
	if !slices.ContainsFunc(kinds, sandbox.Supports) {
		return exit.BadInputf("--sandbox is for claude and codex; the other agents have only the hook")
	}
	var errs []error
	for _, kind := range kinds {
		if sandbox.Supports(kind) {
			errs = append(errs, sandbox.CheckMachine(ctx, kind))
		} else {
			c.notify(kind.Program().Name + " gets only the hook, and no sandbox.")
		}
	}
	return errors.Join(errs...)
}

// addSandbox sets up the sandbox of an agent whose hook is in place.
func addSandbox(ctx context.Context, c console, hooked installation) error {
	if !sandbox.Supports(hooked.kind) {
		return nil
	}
	opened, err := hooked.dir.Open(ctx, home.Options{})
	if err != nil {
		return err
	}
	defer opened.Close()
	grants, err := opened.Book.List(ctx)
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	box := sandbox.Sandbox{Kind: hooked.kind, Dir: hooked.dir, Getenv: os.Getenv}
	result, err := box.Install(grants, append(knownProjects(ctx, hooked, grants), here))
	if _, isFormat := errors.AsType[*install.FormatError](err); isFormat {
		err = exit.BadInput(err)
	}
	if err != nil {
		return fmt.Errorf("the sandbox of %s is not set up: %w", hooked.kind.Program().Name, err)
	}
	return c.print(report.Sandboxed(hooked.kind, result, box.Inspect(grants, nil)))
}

// knownProjects returns those that have a grant, and those in which the agent has worked of late.
func knownProjects(ctx context.Context, hooked installation, grants []grantbook.Grant) (projects []string) {
	for _, grant := range grants {
		projects = append(projects, grant.Project)
	}
	// Without the history there are only fewer, and "status" names each that is missing.
	entries, _ := database.ReadOnly(hooked.dir).Find(ctx, history.Filter{Agent: string(hooked.kind), Limit: 5000})
	for _, entry := range entries {
		projects = append(projects, entry.Project)
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

// removeSandbox takes back what addSandbox wrote. hookFile must still have the hook, whose line names the folder.
func (f *installFlags) removeSandbox(c console, kind agent.Kind, hookFile string) error {
	dir, err := home.Find(cmp.Or(f.dir, install.Installed(hookFile, kind).Dir))
	if err != nil {
		return err
	}
	path, err := sandbox.Sandbox{Kind: kind, Dir: dir, Getenv: os.Getenv}.Uninstall()
	if err != nil || path == "" && !f.sandbox {
		return err
	}
	return c.print(report.Unsandboxed(kind, path))
}
