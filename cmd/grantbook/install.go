package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/claudeimport"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
)

func installCommands(c console) []*cobra.Command {
	return []*cobra.Command{newInstall(c), newImport(c)}
}

func newInstall(c console) *cobra.Command {
	cmd := &cobra.Command{Use: "install", Short: "Add the hook to an agent's user settings"}
	takeAgent(cmd)
	var dirName string
	dirFlag(cmd, &dirName)
	undo := cmd.Flags().Bool("undo", false, "take the hook out again")
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		kind, err := agent.ParseKind(names[0])
		if err != nil {
			return exit.BadInput(err)
		}
		path, err := install.Path(kind)
		if err != nil {
			return err
		}
		if *undo {
			err = removeHook(c, kind, path)
		} else {
			err = addHook(c, kind, path, dirName)
		}
		if _, isFormat := errors.AsType[*install.FormatError](err); isFormat {
			return exit.BadInput(err)
		}
		return err
	}
	return cmd
}

func removeHook(c console, kind agent.Kind, path string) error {
	removed, err := install.Uninstall(path, kind)
	if err != nil {
		return err
	}
	return c.print(report.Uninstalled(path, kind, removed))
}

func addHook(c console, kind agent.Kind, path, dirName string) error {
	if runtime.GOOS == "windows" && !kind.Program().Install.RunsOnWindows {
		return fmt.Errorf("on Windows, %s has no POSIX shell to run the hook's line; use both programs under WSL", kind.Program().Name)
	}
	program, err := install.OwnPath()
	if err != nil {
		return err
	}
	dir, err := home.Find(dirName)
	if err != nil {
		return err
	}
	// A hook on a folder that serve refuses would never find a server.
	if err := dir.Check(); err != nil {
		return err
	}
	hook := install.Hook{Kind: kind, Program: program}
	if dirName != "" {
		hook.Dir = string(dir)
	}
	outcome, err := install.Install(path, hook)
	if err != nil {
		return err
	}
	err = c.print(report.Installed(path, hook, outcome, dir))
	for _, warning := range outcome.Warnings {
		c.warn(path + ": " + warning)
	}
	if strings.Contains(program, "go-build") {
		c.warn(`Go may delete the program that "go run" built, and every call is then blocked; use "go install", and install the hook again`)
	}
	return err
}

func newImport(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Print the permissions in a settings file of Claude Code as a grants file",
		Args:  operands(1, "name a settings file of Claude Code, such as ~/.claude/settings.json"),
	}
	var source claudeimport.Source
	folderFlag(cmd, &source.ProjectDir, "project", "confine the grants to the repository that holds `DIR`, with all its worktrees")
	cmd.RunE = func(_ *cobra.Command, files []string) error {
		settings, err := loadFile(c, files[0], claudeimport.Read)
		if err != nil {
			return err
		}
		if files[0] != stdinPath {
			source.Path = files[0]
		}
		opts, err := source.Options()
		if err != nil {
			return exit.BadInputf("--project: %w", err)
		}
		result := claudeimport.Convert(settings.Entries, opts)
		if err := report.WriteGrantsFile(c.out, result.Grants); err != nil {
			return err
		}
		remarks := report.Import(settings, &result)
		if source.ProjectDir == "" && source.IsOfProject() && len(result.Grants) > 0 {
			remarks += "These are one project's settings, but the grants hold in every project. To confine them, add --project DIR.\n"
		}
		if _, err := io.WriteString(c.err, remarks); err != nil {
			return err
		}
		if lost := result.Count(claudeimport.Lost); lost > 0 {
			return fmt.Errorf("%d of the denies and asks could not be carried over; rewrite them before you rely on these grants", lost)
		}
		return nil
	}
	return cmd
}
