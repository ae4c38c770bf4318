package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/gate/team"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/internal/rule"
)

type addFlags struct {
	*grantsFlags
	oneRule *ruleFlags
	project string
}

func newAdd(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [FILE]",
		Short: `Add a grants file ("-" is standard input) or one rule to a book, and print the new IDs`,
		Example: "  grantbook add --tool '*' --decision deny --name '*.pem'\n" +
			"  grantbook add --project . rules.jsonc   # for this repository alone, and none twice\n" +
			"  grantbook add --project .               # accept the allows of this repository's team",
		Args: operands(1, ""),
	}
	f := &addFlags{grantsFlags: newGrantsFlags(cmd), oneRule: newRuleFlags(cmd)}
	folderFlag(cmd, &f.project, "project", "only for the project that holds `DIR`; with --book, also any name")
	cmd.RunE = func(cmd *cobra.Command, files []string) error { return f.run(cmd.Context(), c, files) }
	return cmd
}

// run checks the grants before it opens the book, so that bad input creates none.
func (f *addFlags) run(ctx context.Context, c console, files []string) error {
	hasFile, hasRule := len(files) > 0, f.oneRule.given()
	if hasFile && hasRule || !hasFile && !hasRule && f.project == "" {
		return exit.BadInputf("give either a grants file, or one rule with --tool and --decision; --project alone accepts a team's allows")
	}
	project, err := f.findProject(c)
	if err != nil {
		return exit.BadInputf("--project: %w", err)
	}
	var grants []grantbook.Grant
	switch {
	case hasFile:
		grants, err = loadFile(c, files[0], grantbook.ReadGrants)
	case hasRule:
		grants, err = f.oneRule.grants()
	default:
		grants, err = f.teamAllows(project)
	}
	if err == nil {
		err = f.confine(grants, project)
	}
	if err != nil {
		return exit.BadInput(err)
	}

	book, closeBook, err := home.OpenBook(ctx, f.dir, f.book, store.Create)
	if err != nil {
		return err
	}
	defer closeBook()
	if project != "" && !hasRule {
		if grants, err = leaveOutHeld(ctx, c, book, grants); err != nil {
			return err
		}
	}
	added, err := book.Import(ctx, grants...)
	if err != nil {
		return err
	}
	if expired := len(grants) - len(added); expired > 0 {
		c.notify(fmt.Sprintf("grantbook: %d of the %d grants had already expired, and were left out", expired, len(grants)))
	}
	if !hasFile && !hasRule {
		return c.print(report.Changed("Accepted", added))
	}
	return c.print(report.IDs(added))
}

// findProject returns the project that --project names, or "" without that flag.
func (f *addFlags) findProject(c console) (string, error) {
	if f.project == "" {
		return "", nil
	}
	if f.book.Name == "" {
		project, err := home.FindProject(f.project)
		return project, cmp.Or(err, home.CheckProject(project))
	}
	project, err := home.FreeProject(f.project)
	if err != nil {
		return "", err
	}
	if holder, err := home.FindProject(project); err == nil && filepath.IsAbs(project) && holder != project {
		c.warn(fmt.Sprintf("with --book, the name %s is kept as it is; real agents in that folder have the project %s", project, holder))
	}
	return project, nil
}

// confine gives the grants a project, in place of any that they name. With no project, it
// checks that their own would bind somebody.
func (f *addFlags) confine(grants []grantbook.Grant, project string) error {
	checked := map[string]bool{"": true}
	for i := range grants {
		g := &grants[i]
		switch {
		case project != "":
			// The grant is new to this project, and must not count as long unused.
			g.Project, g.Added = project, time.Time{}
		case f.book.Name == "" && !checked[g.Project]:
			checked[g.Project] = true
			if err := home.CheckProject(g.Project); err != nil {
				return fmt.Errorf("rule %d: %w; mend the file, or give all its rules one project with --project DIR", i+1, err)
			}
		}
	}
	return nil
}

// teamAllows returns the allows in the file of a project's team.
func (f *addFlags) teamAllows(project string) ([]grantbook.Grant, error) {
	dir, err := home.Find(f.dir)
	if err != nil {
		return nil, err
	}
	teams := team.NewCache(dir.Policy())
	if !teams.Has(project) {
		return nil, fmt.Errorf("the project has no team's rules in %s; give either a grants file, or one rule with --tool and --decision", team.Path(project))
	}
	allows, err := teams.Unaccepted(project, nil)
	grants := make([]grantbook.Grant, len(allows))
	for i, allow := range allows {
		grants[i].Rule = allow
	}
	return grants, err
}

// leaveOutHeld returns the grants without those that the book holds, or that are repeated.
func leaveOutHeld(ctx context.Context, c console, book *grantbook.Book, grants []grantbook.Grant) ([]grantbook.Grant, error) {
	inBook, err := book.List(ctx)
	if err != nil {
		return nil, err
	}
	held := rule.Set{}
	for _, g := range inBook {
		held.Add(rule.Rule(g.Rule))
	}
	total := len(grants)
	grants = slices.DeleteFunc(grants, func(g grantbook.Grant) bool { return !held.Add(rule.Rule(g.Rule)) })
	if len(grants) < total {
		c.notify(fmt.Sprintf("grantbook: the project already has %d of the %d rules", total-len(grants), total))
	}
	return grants, nil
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
