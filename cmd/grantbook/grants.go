package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

func addCommand(flags *flag.FlagSet) action {
	where := declareBook(flags)
	var rule grantbook.Rule
	var lasts time.Duration
	flags.StringVar(&rule.Tool, "tool", "", "the rule's tool: a `NAME`, or a prefix and *")
	flags.Func("decision", "its `DECISION`: allow, deny or ask", func(text string) error {
		rule.Decision = grantbook.Decision(strings.ToLower(text))
		return nil
	})
	flags.StringVar(&rule.Under, "under", "", "only paths in this `DIR`")
	flags.StringVar(&rule.Host, "host", "", "only URLs on this `HOST`")
	flags.StringVar(&rule.Command, "command", "", "only this `PROGRAM`")
	flags.Func("for", "how long it lasts, as a `DURATION` such as 30m or 8h", func(text string) (err error) {
		if lasts, err = time.ParseDuration(text); err != nil || lasts <= 0 {
			return badInputf("write a positive time such as 30m or 8h")
		}
		return nil
	})
	return func(ctx context.Context, c console, operands []string) (err error) {
		grants := []grantbook.Grant{{Rule: rule}}
		switch fromFlags := rule.Tool+string(rule.Decision)+rule.Under+rule.Host+rule.Command != "" || lasts != 0; {
		case fromFlags == (len(operands) > 0):
			return badInputf("give either a grants file, or one rule with --tool and --decision")
		case !fromFlags:
			grants, err = load(c, operands[0], grantbook.ReadGrants)
		case rule.Validate() != nil: // before the book is created
			err = badInput{rule.Validate()}
		case lasts > 0:
			grants[0].Expires = time.Now().Add(lasts)
		}
		if err != nil {
			return err
		}
		return where.with(ctx, false, func(book *grantbook.Book) error {
			added, err := book.Import(ctx, grants...)
			if err != nil {
				return err
			}
			var ids strings.Builder
			for _, g := range added {
				ids.WriteString(g.ID + "\n")
			}
			return write(c.out, ids.String())
		})
	}
}

// with runs use on the open book.
func (b *bookFlags) with(ctx context.Context, mustExist bool, use func(*grantbook.Book) error) error {
	book, closeBook, err := b.open(ctx, mustExist)
	if err != nil {
		return err
	}
	defer closeBook()
	return use(book)
}

func listCommand(flags *flag.FlagSet) action {
	where := declareBook(flags)
	asJSON := flags.Bool("json", false, "print a grants file, which add reads")
	return func(ctx context.Context, c console, _ []string) error {
		return where.with(ctx, true, func(book *grantbook.Book) error {
			grants, err := book.List(ctx)
			if err != nil {
				return err
			}
			format := grantsTable
			if *asJSON {
				format = grantsFile
			}
			text, err := format(grants)
			if err != nil {
				return err
			}
			return write(c.out, text)
		})
	}
}

func grantsFile(grants []grantbook.Grant) (string, error) {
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

func grantsTable(grants []grantbook.Grant) (string, error) {
	var rows, out strings.Builder
	rows.WriteString("ID\tADDED\tAGENT\tRULE\n")
	for _, g := range grants {
		rule := g.String()
		if g.Note != "" {
			rule += "  # " + safe.Text(g.Note)
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\n", safe.Text(g.ID), g.Added.Local().Format("2006-01-02 15:04"), cmp.Or(safe.Text(g.Agent), "-"), rule)
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	if err := write(table, rows.String()); err != nil {
		return "", err
	}
	err := table.Flush()
	return out.String(), err
}

func revokeCommand(flags *flag.FlagSet) action {
	where := declareBook(flags)
	return func(ctx context.Context, _ console, ids []string) error {
		if len(ids) == 0 {
			return badInputf("name the grants to revoke; grantbook list shows their IDs")
		}
		return where.with(ctx, true, func(book *grantbook.Book) error {
			err := book.Revoke(ctx, ids...)
			if errors.Is(err, grantbook.ErrUnknownGrant) {
				return fmt.Errorf("%w, so nothing was revoked; grantbook list shows the IDs", err)
			}
			return err
		})
	}
}
