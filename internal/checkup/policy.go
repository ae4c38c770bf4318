package checkup

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/team"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/rule"
)

// deadRestrictions finds the denies and asks in the folder's policy that are valid, but that no
// agent's call would meet as their author meant.
func deadRestrictions(dir home.Folder) (problems []string) {
	file, _ := home.ReadPolicyFile(dir.Policy())
	policy, err := file.Parse()
	if err != nil {
		return nil // A policy that is missing is the default one, and a mistake is reported elsewhere.
	}
	for _, r := range policy.Rules {
		if why := whyDead(r, policy.Project); why != "" && r.Decision != grantbook.Allow {
			problems = append(problems, fmt.Sprintf("The rule %q in %s stops nothing: %s.", rule.Rule(r).Masked().String(), dir.Policy(), why))
		}
	}
	return problems
}

// whyDead returns "" for a rule that can apply. ownProject is the one that its policy names, if any.
func whyDead(r grantbook.Rule, ownProject string) string {
	switch {
	case len(r.Args) > 0 && r.Args[0] == r.Command:
		return `"args" starts after the program, so leave out its first word`
	case len(r.Args) > 0 && strings.Contains(r.Args[0], " ") && !r.Exact:
		return `each entry of "args" is one word, so write ["a", "b"] for "a b"`
	case r.Project == "" || r.Project == ownProject:
		return ""
	}
	return home.WhyNoAgentHas(r.Project)
}

// misnamedTeamFile says so if a project has its rules under a name that is not read.
func misnamedTeamFile(project string) (problem string) {
	path := team.Path(project)
	misnamed := strings.TrimSuffix(path, ".jsonc") + ".json"
	if home.Exists(path) || !home.Exists(misnamed) {
		return ""
	}
	return fmt.Sprintf("The rules in %s do not hold. Rename it to %s.", misnamed, filepath.Base(path))
}
