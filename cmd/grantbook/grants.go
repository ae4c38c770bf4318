package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/internal/present/tty"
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
	return []*cobra.Command{newAdd(c), newList(c), newRevoke(c)}
}

// withGrants opens the book, and calls use with it and its grants.
func (f *grantsFlags) withGrants(ctx context.Context, c console, use func(*grantbook.Book, []grantbook.Grant) error) error {
	book, closeBook, err := home.OpenBook(ctx, f.dir, f.book, store.MustExist)
	if err != nil {
		return err
	}
	defer closeBook()
	if dir, err := home.Find(f.dir); err == nil && f.dir != "" && f.book.Name == "" && !home.Exists(string(dir)) {
		c.warn("there is no " + string(dir) + " yet")
	}
	grants, err := book.List(ctx)
	if err != nil {
		return err
	}
	return use(book, grants)
}

func newList(c console) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "Show the grants in a book", Args: operands(0, ""), ValidArgsFunction: cobra.NoFileCompletions}
	f := newFilterFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print a grants file, which add reads")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return f.withGrants(cmd.Context(), c, func(_ *grantbook.Book, grants []grantbook.Grant) error {
			return f.list(cmd.Context(), c, grants, *asJSON)
		})
	}
	return cmd
}

func (f *filterFlags) list(ctx context.Context, c console, grants []grantbook.Grant, asJSON bool) (err error) {
	var uses *history.Uses
	if f.unused > 0 || !asJSON {
		if uses, err = f.readUses(ctx, c); err != nil {
			return err
		}
	}
	chosen, err := f.choose(c, grants, uses)
	if err != nil {
		return err
	}
	if err := f.checkHistoryIsLongEnough(uses); err != nil && len(chosen) > 0 {
		c.warn(err.Error())
	}
	if asJSON {
		return report.WriteGrantsFile(c.out, chosen)
	}
	if f.project != "" && slices.ContainsFunc(grants, func(g grantbook.Grant) bool { return g.Project == "" }) {
		defer c.notify("The grants for every project hold here too. Leave out --project to see them.")
	}
	return c.print(report.Grants(chosen, uses))
}

type revokeFlags struct {
	*filterFlags
	yes bool
}

func newRevoke(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "revoke [ID...]",
		Short:             "Remove grants from a book, by the start of their IDs or by a filter",
		Args:              operands(math.MaxInt, ""),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := &revokeFlags{filterFlags: newFilterFlags(cmd)}
	cmd.Flags().BoolVar(&f.yes, "yes", false, "revoke what a filter chooses without asking")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		if hasIDs := len(ids) > 0; hasIDs == f.given() {
			return exit.BadInputf("name the grants to revoke, either by the IDs that grantbook list shows, or with --project, --search and --unused")
		}
		return f.withGrants(cmd.Context(), c, func(book *grantbook.Book, grants []grantbook.Grant) (err error) {
			if f.given() {
				grants, err = f.chooseAndConfirm(cmd.Context(), c, grants)
			} else {
				grants, err = byPrefixes(grants, ids)
			}
			if err != nil {
				return err
			}
			return revoke(cmd.Context(), c, book, grants)
		})
	}
	return cmd
}

func revoke(ctx context.Context, c console, book *grantbook.Book, grants []grantbook.Grant) error {
	ids := make([]string, len(grants))
	for i, g := range grants {
		ids[i] = g.ID
	}
	err := book.Revoke(ctx, ids...)
	if errors.Is(err, grantbook.ErrUnknownGrant) {
		return fmt.Errorf("%w: it has just ended, so nothing was revoked; try again", err)
	}
	if err != nil {
		return err
	}
	return c.print(report.Changed("Revoked", grants))
}

// byPrefixes returns the one grant whose ID starts with each prefix, and none twice.
func byPrefixes(grants []grantbook.Grant, prefixes []string) ([]grantbook.Grant, error) {
	byID := slices.SortedFunc(slices.Values(grants), func(a, b grantbook.Grant) int { return strings.Compare(a.ID, b.ID) })
	isChosen := map[string]bool{}
	for _, prefix := range prefixes {
		at, isWhole := slices.BinarySearchFunc(byID, prefix, func(g grantbook.Grant, id string) int { return strings.Compare(g.ID, id) })
		fits := func(i int) bool { return prefix != "" && i < len(byID) && strings.HasPrefix(byID[i].ID, prefix) }
		switch {
		case !fits(at):
			return nil, fmt.Errorf("no grant has the ID %q, so nothing was revoked; grantbook list shows the IDs", prefix)
		case !isWhole && fits(at+1):
			return nil, fmt.Errorf("%q starts more than one ID, such as %s and %s, so nothing was revoked; give more of it", prefix, byID[at].ID, byID[at+1].ID)
		}
		isChosen[byID[at].ID] = true
	}
	return slices.DeleteFunc(grants, func(g grantbook.Grant) bool { return !isChosen[g.ID] }), nil
}

// chooseAndConfirm returns the grants that the filter chooses, once the user has agreed.
func (f *revokeFlags) chooseAndConfirm(ctx context.Context, c console, grants []grantbook.Grant) ([]grantbook.Grant, error) {
	uses, err := f.readUses(ctx, c)
	if err != nil {
		return nil, err
	}
	if grants, err = f.choose(c, grants, uses); err != nil {
		return nil, err
	}
	if f.unused > 0 {
		grants = onlyAllows(c, grants)
	}
	if len(grants) == 0 {
		return nil, nil
	}
	if err := f.checkHistoryIsLongEnough(uses); err != nil {
		return nil, fmt.Errorf("%w; nothing was revoked, so give a shorter time, or revoke them by their IDs", err)
	}
	if f.yes {
		return grants, nil
	}
	count := report.CountGrants(len(grants))
	if !tty.Is(c.in) {
		return nil, exit.BadInputf("this would revoke %s, and there is no terminal to confirm that; "+
			"see them with grantbook list and the same filter, and then add --yes", count)
	}
	if _, err := fmt.Fprintf(c.err, "%s\nRevoke %s? [y/N] ", report.Grants(grants, uses), count); err != nil {
		return nil, err
	}
	answer, _ := bufio.NewReader(c.in).ReadString('\n') // The end of the input is no "yes".
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return nil, errors.New("nothing was revoked")
	}
	return grants, nil
}

// onlyAllows leaves out denies and asks. One that no call has met is still doing its work,
// and tidying a book must never let more through.
func onlyAllows(c console, grants []grantbook.Grant) []grantbook.Grant {
	total := len(grants)
	grants = slices.DeleteFunc(grants, func(g grantbook.Grant) bool { return g.Decision != grantbook.Allow })
	if kept := total - len(grants); kept > 0 {
		c.notify("grantbook: --unused revokes only allows, and leaves " + report.CountGrants(kept) + " to deny or ask; revoke those by their IDs")
	}
	return grants
}
