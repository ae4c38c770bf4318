package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
)

// installCommand is "grantbook install".
type installCommand struct {
	dir  *dirFlag
	undo bool
}

func setupInstall(flags *flag.FlagSet) runFunc {
	cmd := &installCommand{dir: declareDirFlag(flags)}
	flags.BoolVar(&cmd.undo, "undo", false, "take the hook out again")
	return cmd.run
}

func (cmd *installCommand) run(_ context.Context, c console, operands []string) error {
	if len(operands) == 0 {
		return badInputf("name the agent: claude, codex or gemini")
	}
	kind, err := agent.ParseKind(operands[0])
	if err != nil {
		return badInput{err}
	}
	path, err := install.Path(kind)
	if err != nil {
		return err
	}
	if cmd.undo {
		err = uninstall(c, kind, path)
	} else {
		err = cmd.install(c, kind, path)
	}
	if _, isFormat := errors.AsType[*install.FormatError](err); isFormat {
		return badInput{err}
	}
	return err
}

func uninstall(c console, kind agent.Kind, path string) error {
	removed, err := install.Uninstall(path, kind)
	if err != nil {
		return err
	}
	if !removed {
		return write(c.out, fmt.Sprintf("%s has no hook of grantbook.\n", safe.Text(path)))
	}
	report := fmt.Sprintf("Removed the hook from %s.\n", safe.Text(path))
	if kind == agent.Gemini {
		report += "If you switched off Gemini CLI's own prompts, switch them on again.\n"
	}
	return write(c.out, report)
}

func (cmd *installCommand) install(c console, kind agent.Kind, path string) error {
	if runtime.GOOS == "windows" && !install.RunsOnWindows(kind) {
		return fmt.Errorf("on Windows, %s has no POSIX shell to run the hook's line; use both programs under WSL", install.Name(kind))
	}
	hook, err := cmd.hook(kind)
	if err != nil {
		return err
	}
	outcome, err := install.Install(path, hook)
	if err != nil {
		return err
	}
	var warnings strings.Builder
	for _, warning := range outcome.Warnings {
		fmt.Fprintf(&warnings, "grantbook: warning: %s: %s\n", safe.Text(path), warning)
	}
	if strings.Contains(hook.Program, "go-build") {
		warnings.WriteString("grantbook: warning: Go may delete the program that \"go run\" built, and every call is then blocked; " +
			"use \"go install\", and install the hook again\n")
	}
	return errors.Join(write(c.out, installReport(path, hook, outcome)), write(c.err, warnings.String()))
}

func (cmd *installCommand) hook(kind agent.Kind) (install.Hook, error) {
	program, err := ownPath()
	if err != nil {
		return install.Hook{}, err
	}
	hook := install.Hook{Kind: kind, Program: program}
	if !cmd.dir.given() {
		return hook, nil
	}
	hook.Dir, err = cmd.dir.path()
	if err != nil {
		return install.Hook{}, err
	}
	// A hook on a folder that serve refuses would never find a server.
	return hook, home.Folder(hook.Dir).Check()
}

// ownPath returns the absolute path by which the user ran grantbook. That may be a link
// which an upgrade points at the new version, so it outlasts the file that it leads to.
func ownPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find the path of grantbook itself: %w", err)
	}
	typed, err := exec.LookPath(os.Args[0])
	if err == nil && isSameFile(typed, program) {
		return filepath.Abs(typed)
	}
	return program, nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func installReport(path string, hook install.Hook, outcome install.Outcome) string {
	headline := "Added the hook to %s:"
	if !outcome.Changed {
		headline = "The hook is already in %s:"
	}
	serve := "grantbook serve"
	if hook.Dir != "" {
		serve += " --dir " + install.Quote(hook.Dir)
	}
	var b strings.Builder
	fmt.Fprintf(&b, headline+"\n\n    %s\n\n", safe.Text(path), safe.Text(hook.Line()))
	b.WriteString(install.NextSteps(hook.Kind))
	fmt.Fprintf(&b, "\nTo answer its questions, run:\n\n    %s\n\n", safe.Text(serve))
	b.WriteString("The page shows when each agent was last heard from. Look there after the first call.\n")
	return b.String()
}
