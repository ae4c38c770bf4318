package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/internal/rule"
)

// grantsFlags name the book that add, list and revoke work on.
type grantsFlags struct {
	dir  string
	book store.Location
}

func newGrantsFlags(cmd *cobra.Command) *grantsFlags {
	f := &grantsFlags{}
	dirFlag(cmd, &f.dir)
	bookFlags(cmd, &f.book)
	return f
}

func grantCommands(c console) []*cobra.Command {
	return []*cobra.Command{newAdd(c), newList(c), newRevoke()}
}

func newAdd(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [FILE]",
		Short: `Add a grants file ("-" is standard input) or one rule to a book, and print the new IDs`,
		Args:  operands(1, ""),
	}
	target, oneRule := newGrantsFlags(cmd), newRuleFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		// The grants are checked first, so that bad input does not create an empty book.
		var grants []grantbook.Grant
		switch hasFile := len(files) > 0; {
		case hasFile == oneRule.given():
			return exit.BadInputf("give either a grants file, or one rule with --tool and --decision")
		case hasFile:
			grants, err = loadFile(c, files[0], grantbook.ReadGrants)
		default:
			grants, err = oneRule.grants()
		}
		if err != nil {
			return exit.BadInput(err)
		}
		return target.add(cmd.Context(), c, grants)
	}
	return cmd
}

func (f *grantsFlags) add(ctx context.Context, c console, grants []grantbook.Grant) error {
	book, closeBook, err := home.OpenBook(ctx, f.dir, f.book, store.Create)
	if err != nil {
		return err
	}
	defer closeBook()
	added, err := book.Import(ctx, grants...)
	if err != nil {
		return err
	}
	if expired := len(grants) - len(added); expired > 0 {
		c.notify(fmt.Sprintf("grantbook: %d of the %d grants had already expired, and were left out", expired, len(grants)))
	}
	if f.book.Name == "" {
		for _, warning := range home.ProjectWarnings(added) {
			c.warn(warning)
		}
	}
	var ids strings.Builder
	for _, g := range added {
		ids.WriteString(g.ID + "\n")
	}
	return c.print(ids.String())
}

// ruleFlags describe one rule. Whether it makes sense is for Rule.Validate to say.
type ruleFlags struct {
	rule           grantbook.Rule
	decision, does string
	args, where    []string
	lasts          time.Duration
}

func newRuleFlags(cmd *cobra.Command) *ruleFlags {
	f, flags := &ruleFlags{}, cmd.Flags()
	flags.StringVar(&f.rule.Tool, "tool", "", "the rule's tool: a `NAME`, or a prefix and *")
	choiceFlag(cmd, &f.decision, "decision", "its `DECISION`", "allow", "deny", "ask")
	folderFlag(cmd, &f.rule.Under, "under", "only paths in this `DIR`")
	flags.StringVar(&f.rule.Name, "name", "", "only files whose name matches this `PATTERN`, such as '*.pem'")
	flags.StringVar(&f.rule.Host, "host", "", "only URLs on this `HOST`")
	flags.StringVar(&f.rule.Command, "command", "", "only this `PROGRAM`")
	flags.StringArrayVar(&f.args, "args", nil, "only if the program's arguments begin with these `WORDS`; may be repeated")
	flags.StringArrayVar(&f.where, "where", nil, "only if an argument has this value, as `KEY=VALUE`; may be repeated")
	choiceFlag(cmd, &f.does, "does", "an `EFFECT`, of which an allow also covers less, and a deny or an ask more", "read", "edit", "run")
	flags.StringVar(&f.rule.Project, "project", "", "only for the project with this `NAME`; for real agents, the path of the main checkout")
	flags.StringVar(&f.rule.Note, "note", "", "`TEXT` that is shown with the rule, to the human and the model")
	timeFlag(cmd, &f.lasts, "for", "how long it lasts, as a `DURATION` such as 30m, 8h or 7d")
	return f
}

func (f *ruleFlags) given() bool { return !reflect.ValueOf(*f).IsZero() }

// grants returns the one grant that the flags describe.
func (f *ruleFlags) grants() (_ []grantbook.Grant, err error) {
	r := f.rule
	r.Decision, r.Does = grantbook.Decision(strings.ToLower(f.decision)), grantbook.Effect(strings.ToLower(f.does))
	if r.Args, err = rule.ParseArgs(f.args); err != nil {
		return nil, fmt.Errorf("--args: %w", err)
	}
	if r.Where, err = rule.ParseWhere(f.where); err != nil {
		return nil, fmt.Errorf("--where: %w", err)
	}
	if f.lasts > 0 {
		r.Expires = time.Now().Add(f.lasts)
	}
	return []grantbook.Grant{{Rule: r}}, r.Validate()
}

func newList(c console) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "Show the grants in a book", Args: operands(0, ""), ValidArgsFunction: cobra.NoFileCompletions}
	f := newGrantsFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print a grants file, which add reads")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		book, closeBook, err := home.OpenBook(cmd.Context(), f.dir, f.book, store.MustExist)
		if err != nil {
			return err
		}
		defer closeBook()
		grants, err := book.List(cmd.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			return report.WriteGrantsFile(c.out, grants)
		}
		return c.print(report.Grants(grants))
	}
	return cmd
}

func newRevoke() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "revoke ID...",
		Short:             "Remove grants from a book",
		Args:              operands(math.MaxInt, "name the grants to revoke, by the IDs that grantbook list shows"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := newGrantsFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		book, closeBook, err := home.OpenBook(cmd.Context(), f.dir, f.book, store.MustExist)
		if err != nil {
			return err
		}
		defer closeBook()
		err = book.Revoke(cmd.Context(), ids...)
		if errors.Is(err, grantbook.ErrUnknownGrant) {
			return fmt.Errorf("%w, so nothing was revoked; grantbook list shows the IDs", err)
		}
		return err
	}
	return cmd
}
