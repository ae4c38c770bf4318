package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent/claudeimport"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/internal/present/tty"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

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

// offerImport offers to share the permissions in Claude Code's user settings with every agent. It
// asks only at a terminal, when the hook is new, and if no deny would be lost. Otherwise it prints the command.
func offerImport(ctx context.Context, c console, claude installation) error {
	settings, err := loadFile(c, claude.path, claudeimport.Read)
	if err != nil {
		return nil //nolint:nilerr // The hook is in place, and settings that cannot be imported leave nothing to offer.
	}
	opts, err := claudeimport.Source{Path: claude.path}.Options()
	if err != nil {
		return err
	}
	result := claudeimport.Convert(settings.Entries, opts)
	if len(result.Grants) == 0 {
		return nil
	}
	isFirstAtTerminal := claude.outcome == install.Added && tty.Is(c.in) && tty.Is(c.out)
	// A book that root creates would be closed to its user.
	if isFirstAtTerminal && result.Count(claudeimport.Lost) == 0 && !atomicfile.IsAnotherUsers(string(claude.dir)) {
		question := report.Import(settings, &result) + "Add these grants from Claude Code's settings to the book, for every agent? [y/N] "
		if err := c.print(question); err != nil {
			return err
		}
		answer, _ := bufio.NewReader(c.in).ReadString('\n') // No answer is a no.
		if slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
			return addMissing(ctx, c, claude.dir, result.Grants)
		}
	}
	return c.print(report.ImportCommand(claude.path, claude.dir))
}

// addMissing adds those grants to the folder's book whose rules it does not have yet.
func addMissing(ctx context.Context, c console, dir home.Folder, grants []grantbook.Grant) error {
	book, closeBook, err := home.OpenBook(ctx, string(dir), store.Location{}, store.Create)
	if err != nil {
		return err
	}
	defer closeBook()
	known, err := book.List(ctx)
	if err != nil {
		return err
	}
	added, err := book.Import(ctx, slices.DeleteFunc(grants, func(g grantbook.Grant) bool {
		return slices.ContainsFunc(known, func(k grantbook.Grant) bool { return reflect.DeepEqual(k.Rule, g.Rule) })
	})...)
	if err != nil {
		return err
	}
	return c.print(fmt.Sprintf("Grants added: %d. To see them, run: %s\n\n", len(added), safe.Text(dir.Command("list"))))
}
