package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/rule"
)

// filterFlags choose grants, in the same way for list and for revoke.
type filterFlags struct {
	*grantsFlags
	project, search string
	unused          time.Duration
}

func newFilterFlags(cmd *cobra.Command) *filterFlags {
	f := &filterFlags{grantsFlags: newGrantsFlags(cmd)}
	folderFlag(cmd, &f.project, "project", "only the grants of the project that holds `DIR`, or has that name")
	cmd.Flags().StringVar(&f.search, "search", "", "only the grants with this `TEXT` in their rule, note, ID or agent, in any letter case; of the last two, give a whole word or six letters")
	timeFlag(cmd, &f.unused, "unused", "only the grants that were neither added nor used within a `DURATION` such as 30d")
	return f
}

func (f *filterFlags) given() bool { return f.project != "" || f.search != "" || f.unused > 0 }

// choose returns the grants that pass every filter. With --unused, uses must not be nil.
func (f *filterFlags) choose(c console, grants []grantbook.Grant, uses *history.Uses) ([]grantbook.Grant, error) {
	project, err := f.findProject(c, grants)
	if err != nil {
		return nil, exit.BadInputf("--project: %w", err)
	}
	phrase := foldPhrase(f.search)
	if phrase == "" && f.search != "" {
		return nil, exit.BadInputf("--search: it is blank")
	}
	start := time.Now().Add(-f.unused)
	return slices.DeleteFunc(slices.Clone(grants), func(g grantbook.Grant) bool {
		isElsewhere := project != "" && g.Project != project
		isRecent := f.unused > 0 && (g.Added.After(start) || uses.ByGrant[g.ID].Last.After(start))
		return isElsewhere || isRecent || phrase != "" && !hasPhrase(g, phrase)
	}), nil
}

// findProject returns the project that --project names, or "" without that flag. A name that
// grants have stands for itself, or those under a name such as "shop/api" could not be reached.
func (f *filterFlags) findProject(c console, grants []grantbook.Grant) (string, error) {
	if f.project == "" {
		return "", nil
	}
	hasGrants := func(project string) bool {
		return slices.ContainsFunc(grants, func(g grantbook.Grant) bool { return g.Project == project })
	}
	project, err := home.FindProject(f.project)
	if !hasGrants(f.project) {
		if err == nil && !hasGrants(project) {
			c.notify(fmt.Sprintf("grantbook: the project %q has no grants", project))
		}
		return project, err
	}
	if err == nil && project != f.project && hasGrants(project) {
		c.warn(fmt.Sprintf("these are the grants stored under the name %q, and not those of %q", f.project, project))
	}
	return f.project, nil
}

// hasPhrase looks in a grant's sentence and in each of its fields, but not in the path of its
// project. Otherwise "go" would find every grant of a repository in ~/go.
func hasPhrase(g grantbook.Grant, phrase string) bool {
	if history.IDsHave(phrase, g.ID, g.Agent) {
		return true
	}
	if g.Project != "" {
		g.Project = "…"
	}
	texts := []string{g.String()}
	spec := rule.Grant{Rule: rule.Rule(g.Rule), By: g.By}
	for _, field := range rule.Fields {
		texts = field.AppendStrings(texts, &spec)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(foldPhrase(text), phrase) })
}

func foldPhrase(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// readUses returns how the grants were used, or nil if that is not known. Only for --unused
// is that an error.
func (f *filterFlags) readUses(ctx context.Context, c console) (*history.Uses, error) {
	if f.book.Name != "" {
		if f.unused > 0 {
			return nil, exit.BadInputf("--unused is for the folder's own book; others may use one that --book names, and no history here would show it")
		}
		return nil, nil
	}
	dir, err := home.Find(f.dir)
	if err != nil {
		return nil, err
	}
	uses, err := readHistory(ctx, dir).Uses(ctx)
	var known *history.Uses
	switch {
	case err != nil && f.unused > 0:
		return nil, fmt.Errorf("--unused: nothing tells which grants are in use: %w", err)
	case err != nil:
		c.warn("the last use of the grants is not known: " + err.Error())
	case uses.Since.IsZero() && f.unused > 0:
		return nil, errors.New("--unused: no call has been recorded yet, so nothing tells which grants are in use")
	default:
		known = &uses
	}
	return known, nil
}

// checkHistoryIsLongEnough returns an error if --unused reaches back further than the history,
// as it does after a damaged one has been replaced.
func (f *filterFlags) checkHistoryIsLongEnough(uses *history.Uses) error {
	if f.unused > 0 && time.Since(uses.Since) < f.unused {
		return fmt.Errorf("the history begins only at %s, and these grants may have been used before that", report.Time(uses.Since))
	}
	return nil
}
