// Package checkup finds from files what keeps grantbook from working, for "grantbook status"
// and for the page. Each finding is a sentence or two with its remedy. It has any command
// between backquotes, and may quote a file, so it must be escaped.
package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/agent/sandbox"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/gate/team"
	"github.com/grantbook/grantbook/internal/history/database"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/rule"
)

// Setup is what the agents' settings, the grants and the projects show.
type Setup struct {
	Agents   []install.Inspection
	Problems []string
	// Hints are what the human may want to do, though nothing is wrong.
	Hints []string
}

// OfSetup looks at each agent's hook and sandbox, and at the projects in some directories.
func OfSetup(dir home.Folder, getenv func(string) string, dirs []string, grants []grantbook.Grant) (s Setup) {
	s.Agents, s.Problems = install.InspectAll(getenv, string(dir), dirs)
	for _, kind := range agent.Kinds() {
		found := sandbox.Sandbox{Kind: kind, Dir: dir, Getenv: getenv}.Inspect(grants, dirs)
		s.Problems, s.Hints = append(s.Problems, found.Problems...), append(s.Hints, found.Hints...)
	}
	for _, orphan := range dir.Orphans(grants) {
		s.Problems = append(s.Problems, orphan.Problem+" "+orphan.Remedy)
	}
	s.Problems = append(s.Problems, deadRestrictions(dir)...)
	if config, _ := dir.Config(); config.Notify != nil { // A mistake in the file is reported elsewhere.
		if _, err := FindNotifier(config.Notify[0]); err != nil {
			s.Problems = append(s.Problems, fmt.Sprintf(`The "notify" command in %s cannot tell you of a question: %v.`, dir.ConfigFile(), err))
		}
	}
	for _, grant := range grants {
		if r := rule.Rule(grant.Rule); r.Masked().String() != r.String() {
			s.Hints = append(s.Hints, fmt.Sprintf("A grant seems to hold a secret. To remove it, run `%s %s`.", dir.Command("revoke"), grant.ID))
		}
	}
	teams, seen := team.NewCache(dir.Policy()), map[string]bool{}
	for _, workDir := range dirs {
		project := checkout.Find(workDir).Project
		if seen[project] {
			continue
		}
		seen[project] = true
		if problem := misnamedTeamFile(project); problem != "" {
			s.Problems = append(s.Problems, problem)
		}
		switch allows, err := teams.Unaccepted(project, grants); {
		case err != nil:
			s.Problems = append(s.Problems, fmt.Sprintf("Every call in %s is refused until you mend its team's rules: %v.", project, err))
		case len(allows) > 0:
			s.Hints = append(s.Hints, fmt.Sprintf("The allows in %s do not hold until you accept them (%d so far do not). Read them, and then run `%s --project .` in %s.",
				team.Path(project), len(allows), dir.Command("add"), project))
		}
	}
	return s
}

// OfFolder says why no server could start on the folder, or keep its history. A server that is
// running reports that by itself.
func OfFolder(ctx context.Context, dir home.Folder) (problems []string) {
	report := func(err error, remedy string) {
		if err != nil {
			problems = append(problems, fmt.Sprintf("No server can start, so every call is refused: %v. %s", err, remedy))
		}
	}
	report(cmp.Or(dir.Check(), checkWritable(string(dir))), "Make that folder yours to write, make room on its disk, or name another with `grantbook install --dir`.")
	_, err := dir.Config()
	report(err, "Mend that file.")
	opened, err := dir.Open(ctx, home.Options{})
	report(err, "Mend that file, or move it away to start afresh.")
	if err == nil {
		opened.Close()
	}
	if problem := database.ReadOnly(dir).Problem(ctx); problem != "" {
		problems = append(problems, problem)
	}
	return problems
}

// checkWritable tries the folder, or if that is missing the nearest one above it.
func checkWritable(dir string) error {
	for !home.Exists(dir) {
		dir = filepath.Dir(dir)
	}
	probe, err := os.CreateTemp(dir, ".grantbook-probe-*")
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", dir, cmp.Or(errors.Unwrap(err), err))
	}
	_, err = probe.Write(make([]byte, 16<<10)) // A full disk still has room for an empty file.
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}
