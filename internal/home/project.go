package home

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// FindProject returns the project that a user means by a folder, which may be "." or any
// folder of any worktree. A path that is gone stands for itself, and never for a repository
// above it, so that what it left behind can still be found.
func FindProject(name string) (string, error) {
	dir, err := Abs(name)
	if err != nil {
		return "", err
	}
	dir = checkout.RealPath(dir)
	if !Exists(dir) {
		return dir, nil
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	// A repository's own folder, such as shop.git, lies in no worktree.
	switch projects := checkout.WorktreeProjects(dir); {
	case slices.Contains(projects, dir):
		return dir, nil
	case len(projects) > 0:
		return projects[0], nil
	}
	return checkout.Find(dir).Project, nil
}

// FreeProject is FindProject for a book or a policy whose projects may have any name. Only
// a name that starts at ".", ".." or "~" is taken for a folder.
func FreeProject(name string) (string, error) {
	first, _, _ := strings.Cut(filepath.ToSlash(name), "/")
	if first != "." && first != ".." && first != "~" {
		return name, nil
	}
	project, err := FindProject(name)
	if err != nil {
		return "", err
	}
	return project, CheckProject(project)
}

// CheckProject returns an error for a project that no real agent can have. A deny for the
// project "shop" would silently never fire.
func CheckProject(project string) error {
	if reason := WhyNoAgentHas(project); reason != "" {
		return fmt.Errorf("grants for the project %q would bind no agent: %s", project, reason)
	}
	return nil
}

// WhyNoAgentHas says why no hook would give a project this name, or returns "".
func WhyNoAgentHas(project string) string {
	reason, _ := whyOrphaned(project)
	return reason
}

// whyOrphaned is WhyNoAgentHas, with the name that a hook would give in its place, if that is known.
func whyOrphaned(project string) (reason, successor string) {
	if !filepath.IsAbs(project) {
		return "a project is the whole path of a repository's main checkout", ""
	}
	found, err := FindProject(project)
	switch {
	case err != nil:
		return err.Error(), ""
	case !Exists(found):
		return "there is no such folder", ""
	case found != project:
		return fmt.Sprintf("agents in that folder have the project %q", found), found
	}
	return "", ""
}

// Orphan is a project that has grants, and that no real agent can have. Its text is not escaped.
type Orphan struct {
	Project string
	Grants  int
	// Problem says why the grants bind nobody, and Remedy gives the commands that move or revoke them.
	Problem, Remedy string
}

// Orphans returns the orphans among the grants of the folder's book, in the order of their names.
func (f Folder) Orphans(grants []grantbook.Grant) (orphans []Orphan) {
	counts := map[string]int{}
	for _, grant := range grants {
		counts[grant.Project]++
	}
	delete(counts, "")
	for _, project := range slices.Sorted(maps.Keys(counts)) {
		reason, successor := whyOrphaned(project)
		if reason == "" {
			continue
		}
		where, target := "To keep them, run this in the repository", "."
		if successor != "" {
			where, target = "To keep them, run", shellWord(successor)
		}
		old := " --project " + shellWord(project)
		orphans = append(orphans, Orphan{
			Project: project,
			Grants:  counts[project],
			Problem: fmt.Sprintf("The grants for the project %q bind no agent: %s.", project, reason),
			Remedy: fmt.Sprintf("%s: `%s --json%s | %s --project %s -`. Then remove the old ones: `%s%s`.",
				where, f.Command("list"), old, f.Command("add"), target, f.Command("revoke"), old),
		})
	}
	return orphans
}

func shellWord(text string) string {
	word, _ := syntax.Quote(text, syntax.LangBash) // It fails only on a NUL, which no path has.
	return word
}
