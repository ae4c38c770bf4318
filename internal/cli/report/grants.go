package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent/claudeimport"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/rule"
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
// If uses is nil, the tables have no column for the last use.
func Grants(grants []grantbook.Grant, uses *history.Uses) string {
	byProject := map[string][]grantbook.Grant{}
	for _, g := range grants {
		byProject[g.Project] = append(byProject[g.Project], g)
	}
	if len(byProject[""]) == len(grants) {
		return grantsTable(grants, uses)
	}
	var sections []string
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		heading := "Every project:"
		if project != "" {
			heading = "Project " + safe.Word(project) + ":"
		}
		sections = append(sections, heading+"\n"+grantsTable(byProject[project], uses))
	}
	return strings.Join(sections, "\n")
}

func grantsTable(grants []grantbook.Grant, uses *history.Uses) string {
	var b strings.Builder // Writing to it cannot fail.
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	times := "ADDED"
	if uses != nil {
		times += "\tLAST USED"
	}
	_, _ = fmt.Fprintf(table, "ID\t%s\tASKED BY\tRULE\n", times)
	for _, g := range grants {
		times := Time(g.Added)
		if uses != nil {
			times += "\t" + lastUse(g, uses)
		}
		agent := cmp.Or(safe.Text(g.Agent), "-")
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", safe.Text(g.ID), times, agent, withNote(g.Rule))
	}
	_ = table.Flush()
	return b.String()
}

// lastUse says "never" only of a grant that the history has known from the start.
func lastUse(g grantbook.Grant, uses *history.Uses) string {
	switch use, isUsed := uses.ByGrant[g.ID]; {
	case isUsed:
		return Time(use.Last)
	case uses.Since.IsZero() || g.Added.Before(uses.Since):
		return "-"
	}
	return "never"
}

// Time returns a time in the local zone, to the minute.
func Time(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// withNote masks the secrets that an earlier release may have kept, since an agent may run "list".
func withNote(written grantbook.Rule) string {
	r := rule.Rule(written).Masked()
	if r.Note == "" {
		return r.String()
	}
	return r.String() + "  # " + safe.Text(r.Note)
}

// IDs returns a line for the ID of each grant.
func IDs(grants []grantbook.Grant) string {
	var b strings.Builder
	for _, g := range grants {
		b.WriteString(safe.Text(g.ID) + "\n")
	}
	return b.String()
}

// Changed says what was done to some grants, and gives each one's ID and sentence.
func Changed(verb string, grants []grantbook.Grant) string {
	if len(grants) == 0 {
		return verb + " nothing.\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s:\n", verb, CountGrants(len(grants)))
	for _, g := range grants {
		fmt.Fprintf(&b, "%s  %s\n", safe.Text(g.ID), withNote(g.Rule))
	}
	return b.String()
}

// CountGrants returns "1 grant" or "2 grants".
func CountGrants(count int) string {
	if count == 1 {
		return "1 grant"
	}
	return fmt.Sprintf("%d grants", count)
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
