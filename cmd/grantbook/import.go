package main

import (
	"context"
	"flag"
	"fmt"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent/claudeimport"
	"github.com/grantbook/grantbook/internal/safe"
)

// importCommand is "grantbook import".
type importCommand struct {
	projectDir string
}

func setupImport(flags *flag.FlagSet) runFunc {
	cmd := &importCommand{}
	flags.StringVar(&cmd.projectDir, "project", "", "confine the grants to the repository that holds `DIR`, with all its worktrees")
	return cmd.run
}

func (cmd *importCommand) run(_ context.Context, c console, operands []string) error {
	if len(operands) == 0 {
		return badInputf("name a settings file of Claude Code, such as ~/.claude/settings.json")
	}
	settings, err := loadFile(c, operands[0], claudeimport.Read)
	if err != nil {
		return err
	}
	source := claudeimport.Source{ProjectDir: cmd.projectDir}
	if operands[0] != stdinPath {
		source.Path = operands[0]
	}
	opts, err := source.Options()
	if err != nil {
		return badInputf("--project: %w", err)
	}
	result := claudeimport.Convert(settings.Entries, opts)
	if err := writeGrantsFile(c, result.Grants); err != nil {
		return err
	}
	report := importReport(settings, &result)
	if cmd.projectDir == "" && source.IsOfProject() && len(result.Grants) > 0 {
		report += "These are one project's settings, but the grants hold in every project. To confine them, add --project DIR.\n"
	}
	if err := write(c.err, report); err != nil {
		return err
	}
	if lost := result.Count(claudeimport.Lost); lost > 0 {
		return fmt.Errorf("%d of the denies and asks could not be carried over; rewrite them before you rely on these grants", lost)
	}
	return nil
}

// writeGrantsFile writes a JSON array with one grant on each line.
func writeGrantsFile(c console, grants []grantbook.Grant) error {
	lines := make([]string, len(grants))
	for i, grant := range grants {
		line, err := safe.Marshal(grant)
		if err != nil {
			return err
		}
		lines[i] = "\n  " + string(line)
	}
	return write(c.out, "["+strings.Join(lines, ",")+"\n]\n")
}

// importReport has a line for everything that did not carry over exactly, and a total.
func importReport(settings *claudeimport.Settings, result *claudeimport.Result) string {
	var b strings.Builder
	for _, remark := range result.Remarks {
		fmt.Fprintf(&b, "%s: %s %s: %s\n", remark.Fate, remark.Entry.Decision, safe.Text(remark.Entry.Text), safe.Text(remark.Reason))
	}
	for _, key := range settings.OtherKeys {
		fmt.Fprintf(&b, "%s: %s: it is a setting, not a list of rules\n", claudeimport.LeftOut, safe.Word(safe.Clip(key)))
	}
	total := len(settings.Entries)
	if total == 0 {
		return b.String() + "The file has no rules under \"permissions\".\n"
	}
	carried := total - result.Count(claudeimport.LeftOut) - result.Count(claudeimport.Lost)
	fmt.Fprintf(&b, "Carried over %d of %d rules.\n", carried, total)
	return b.String()
}
