package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent/claudeimport"
	"github.com/grantbook/grantbook/internal/safe"
)

// WriteGrantsFile writes a JSON array with one grant on each line.
func WriteGrantsFile(w io.Writer, grants []grantbook.Grant) error {
	lines := make([]string, len(grants))
	for i, g := range grants {
		line, err := safe.Marshal(g)
		if err != nil {
			return err
		}
		lines[i] = "\n  " + string(line)
	}
	text := strings.Join(lines, ",")
	if text != "" {
		text += "\n"
	}
	_, err := io.WriteString(w, "["+text+"]\n")
	return err
}

// Grants returns a table for each project, under a heading that says
// which one its rules mean by "this project". A book with no projects needs no heading.
func Grants(grants []grantbook.Grant) string {
	byProject := map[string][]grantbook.Grant{}
	for _, g := range grants {
		byProject[g.Project] = append(byProject[g.Project], g)
	}
	if len(byProject[""]) == len(grants) {
		return grantsTable(grants)
	}
	var sections []string
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		heading := "Every project:"
		if project != "" {
			heading = "Project " + safe.Word(project) + ":"
		}
		sections = append(sections, heading+"\n"+grantsTable(byProject[project]))
	}
	return strings.Join(sections, "\n")
}

func grantsTable(grants []grantbook.Grant) string {
	var b strings.Builder // Writing to it cannot fail.
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tADDED\tASKED BY\tRULE")
	for _, g := range grants {
		added := g.Added.Local().Format("2006-01-02 15:04")
		agent := cmp.Or(safe.Text(g.Agent), "-")
		rule := g.String()
		if g.Note != "" {
			rule += "  # " + safe.Text(g.Note)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", safe.Text(g.ID), added, agent, rule)
	}
	_ = table.Flush()
	return b.String()
}

// Import has a line for everything that did not carry over exactly, and a total.
func Import(settings *claudeimport.Settings, result *claudeimport.Result) string {
	var b strings.Builder
	for _, remark := range result.Remarks {
		fmt.Fprintf(&b, "%s: %s %s: %s\n", remark.Fate, remark.Entry.Decision, safe.Text(remark.Entry.Text), safe.Text(remark.Reason))
	}
	for _, key := range settings.OtherKeys {
		fmt.Fprintf(&b, "%s: %s: it is a setting, not a list of rules\n", claudeimport.LeftOut, safe.Word(safe.Clip(key)))
	}
	total := len(settings.Entries)
	carried := total - result.Count(claudeimport.LeftOut) - result.Count(claudeimport.Lost)
	fmt.Fprintf(&b, "Carried over %d of %d rules.\n", carried, total)
	return b.String()
}
