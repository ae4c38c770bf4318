package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// listCommand is "grantbook list".
type listCommand struct {
	bookFlags *bookFlags
	asJSON    bool
}

func setupList(flags *flag.FlagSet) runFunc {
	cmd := &listCommand{bookFlags: declareBookOrDirFlags(flags)}
	flags.BoolVar(&cmd.asJSON, "json", false, "print a grants file, which add reads")
	return cmd.run
}

func (cmd *listCommand) run(ctx context.Context, c console, _ []string) error {
	book, closeBook, err := cmd.bookFlags.openBook(ctx, mustExist)
	if err != nil {
		return err
	}
	defer closeBook()
	grants, err := book.List(ctx)
	if err != nil {
		return err
	}
	format := formatGrantsByProject
	if cmd.asJSON {
		format = formatGrantsFile
	}
	text, err := format(grants)
	if err != nil {
		return err
	}
	return write(c.out, text)
}

// formatGrantsFile returns a JSON array with one grant on each line.
func formatGrantsFile(grants []grantbook.Grant) (string, error) {
	if len(grants) == 0 {
		return "[]\n", nil
	}
	lines := make([]string, len(grants))
	for i, g := range grants {
		line, err := g.MarshalJSON()
		if err != nil {
			return "", err
		}
		lines[i] = string(line)
	}
	return "[\n  " + strings.Join(lines, ",\n  ") + "\n]\n", nil
}

// formatGrantsByProject returns a table for each project, under a heading that says
// which one its rules mean by "this project". A book with no projects needs no heading.
func formatGrantsByProject(grants []grantbook.Grant) (string, error) {
	byProject := map[string][]grantbook.Grant{}
	for _, g := range grants {
		byProject[g.Project] = append(byProject[g.Project], g)
	}
	if len(byProject[""]) == len(grants) {
		return formatGrantsTable(grants)
	}
	var sections []string
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		heading := "Every project:"
		if project != "" {
			heading = "Project " + safe.Word(project) + ":"
		}
		table, err := formatGrantsTable(byProject[project])
		if err != nil {
			return "", err
		}
		sections = append(sections, heading+"\n"+table)
	}
	return strings.Join(sections, "\n"), nil
}

func formatGrantsTable(grants []grantbook.Grant) (string, error) {
	var rows strings.Builder
	rows.WriteString("ID\tADDED\tASKED BY\tRULE\n")
	for _, g := range grants {
		added := g.Added.Local().Format("2006-01-02 15:04")
		agent := cmp.Or(safe.Text(g.Agent), "-")
		rule := g.String()
		if g.Note != "" {
			rule += "  # " + safe.Text(g.Note)
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\n", safe.Text(g.ID), added, agent, rule)
	}

	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	if err := write(table, rows.String()); err != nil {
		return "", err
	}
	if err := table.Flush(); err != nil {
		return "", err
	}
	return aligned.String(), nil
}
