package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/rule/duration"
)

func installCommands(c console) []*cobra.Command {
	return []*cobra.Command{newInstall(c), newImport(c)}
}

// installFlags are the flags of install. An empty one leaves that setting as it is.
type installFlags struct {
	dir, wait, ask string
	undo, sandbox  bool
}

func newInstall(c console) *cobra.Command {
	cmd := &cobra.Command{Use: "install", Short: "Add the hook to an agent's user settings, or to those of each agent on this machine"}
	takeAgent(cmd)
	cmd.Use, cmd.Args = "install ["+strings.Join(cmd.ValidArgs, "|")+"]", operands(1, "")
	var f installFlags
	dirFlag(cmd, &f.dir)
	cmd.Flags().StringVar(&f.wait, "wait", "", "deny a call that has waited this `TIME`, such as 30m; 0 means that nobody is watching")
	choiceFlag(cmd, &f.ask, "ask", "`WHAT` is asked, either all that is not granted or what the agent itself would ask",
		string(home.AskEverything), string(home.AskLikeAgent))
	cmd.Flags().BoolVar(&f.sandbox, "sandbox", false, "also switch on the own sandbox of Claude Code or Codex, and give it the denied paths")
	cmd.Flags().BoolVar(&f.undo, "undo", false, "take the hook and the sandbox out again, or with --sandbox only that")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if err := f.check(); err != nil {
			return exit.BadInput(err)
		}
		kinds, err := f.agents(names)
		switch {
		case err != nil:
			return err
		case f.undo:
			return f.removeHooks(c, kinds)
		case f.sandbox:
			if err := checkSandboxes(cmd.Context(), c, kinds); err != nil {
				return err
			}
		}
		return f.addHooks(cmd.Context(), c, kinds)
	}
	return cmd
}

func (f *installFlags) check() error {
	if _, isTime := duration.Parse(f.wait); !isTime && f.wait != "" && f.wait != "0" {
		return errors.New("--wait: write 0, or a time such as 90s, 30m or 8h")
	}
	if _, err := home.ParseAsking(f.ask); err != nil && f.ask != "" {
		return fmt.Errorf("--ask: %w", err)
	}
	if f.undo && (f.wait != "" || f.ask != "") {
		return errors.New("--undo takes neither --wait nor --ask")
	}
	return nil
}

// agents returns the agent that the user named, or else each that the command applies to.
func (f *installFlags) agents(names []string) ([]agent.Kind, error) {
	if len(names) > 0 {
		kind, err := agent.ParseKind(names[0])
		if err != nil {
			return nil, exit.BadInput(err)
		}
		return []agent.Kind{kind}, nil
	}
	kinds := slices.DeleteFunc(agent.Kinds(), func(kind agent.Kind) bool {
		found := install.Inspect(kind, os.Getenv, "", nil)
		return !found.IsFound || f.undo && !found.IsInstalled
	})
	if len(kinds) == 0 && !f.undo {
		return nil, errors.New(`found no agent on PATH, and no agent's settings in your home; name one, as in "grantbook install claude"`)
	}
	return kinds, nil
}

// forEachAgent goes on after an agent whose settings cannot be changed, and returns all the errors.
func forEachAgent(c console, kinds []agent.Kind, change func(kind agent.Kind, path string) error) error {
	var errs []error
	for _, kind := range kinds {
		path, err := install.Path(kind)
		if err == nil {
			err = change(kind, path)
		}
		if unwritten, ok := errors.AsType[*install.WriteError](err); ok {
			err = errors.Join(err, c.print(report.ByHand(path, unwritten)))
		}
		errs = append(errs, err)
	}
	err := errors.Join(errs...)
	if _, isFormat := errors.AsType[*install.FormatError](err); isFormat {
		return exit.BadInput(err)
	}
	return err
}

func (f *installFlags) removeHooks(c console, kinds []agent.Kind) error {
	if len(kinds) == 0 {
		return c.print("No agent has grantbook's hook.\n")
	}
	return forEachAgent(c, kinds, func(kind agent.Kind, path string) error {
		if err := f.removeSandbox(c, kind, path); err != nil || f.sandbox {
			return err
		}
		removed, err := install.Uninstall(path, kind)
		if err != nil {
			return err
		}
		return c.print(report.Uninstalled(path, kind, removed))
	})
}

// An installation is a hook that is now in an agent's settings.
type installation struct {
	kind    agent.Kind
	path    string
	dir     home.Folder
	outcome install.Outcome
}

func (f *installFlags) addHooks(ctx context.Context, c console, kinds []agent.Kind) error {
	program, err := install.OwnPath()
	if err != nil {
		return err
	}
	if strings.Contains(program, "go-build") {
		c.warn(`Go may delete the program that "go run" built, and every call is then blocked; use "go install", and install the hook again`)
	}
	var done []installation
	errs := []error{forEachAgent(c, kinds, func(kind agent.Kind, path string) error {
		added, err := f.addHook(c, kind, path, program)
		if err == nil {
			done = append(done, added)
		}
		return err
	})}
	var dirs []home.Folder
	for _, each := range done {
		// A sandbox that is brought up to date has put permissions there, which are not the user's.
		if each.kind == agent.Claude && (!f.sandbox || each.outcome == install.Added) {
			errs = append(errs, offerImport(ctx, c, each))
		}
		if f.sandbox {
			errs = append(errs, addSandbox(ctx, c, each))
		}
		if !slices.Contains(dirs, each.dir) {
			dirs = append(dirs, each.dir)
		}
	}
	for _, dir := range dirs {
		errs = append(errs, f.finish(c, dir))
	}
	return errors.Join(errs...)
}

// addHook keeps the --dir and the --wait of an earlier hook, unless they are given again.
func (f *installFlags) addHook(c console, kind agent.Kind, path, program string) (installation, error) {
	earlier := install.Installed(path, kind)
	dirName := cmp.Or(f.dir, earlier.Dir)
	dir, err := home.Find(dirName)
	if err != nil {
		return installation{}, err
	}
	// A hook on a folder that the server refuses could judge no call.
	if err := dir.Check(); err != nil {
		return installation{}, err
	}
	hook := install.Hook{Kind: kind, Program: program, Wait: cmp.Or(f.wait, earlier.Wait)}
	if dirName != "" {
		hook.Dir = string(dir)
	}
	outcome, err := install.Install(path, hook)
	if err != nil {
		return installation{}, err
	}
	problems := install.Inspect(kind, os.Getenv, string(dir), nil).Problems
	return installation{kind, path, dir, outcome}, c.print(report.Installed(path, hook, outcome, problems))
}

// finish says who asks, after setting that if the user chose, and how to answer.
func (f *installFlags) finish(c console, dir home.Folder) error {
	if f.ask != "" {
		if err := dir.SetAsking(home.Asking(f.ask)); err != nil {
			return err
		}
	}
	config, err := dir.Config()
	if err != nil {
		return exit.BadInput(err)
	}
	return c.print(report.ReadyToOpen(dir, config.Ask))
}
