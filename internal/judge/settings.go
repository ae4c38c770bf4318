package judge

import (
	"maps"
	"os"
	"os/user"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
)

// configure validates the settings, and sets up how calls are read.
func (s *Static) configure(settings rule.Settings) *rule.Problem {
	home, problem := parseHome(settings.Home)
	if problem != nil {
		return problem
	}
	roots, problem := parseRoots(settings.Roots, home)
	if problem != nil {
		return problem
	}
	for _, pattern := range slices.Sorted(maps.Keys(settings.Params)) {
		if problem := match.CheckToolPattern("params", pattern); problem != nil {
			return problem
		}
		if problem := checkParams(settings.Params[pattern]); problem != nil {
			return problem
		}
	}
	s.protected, problem = parseProtected(settings.Protected)
	if problem != nil {
		return problem
	}
	if !settings.NoSymlinks && !settings.NoFloor {
		s.watchFloor()
	}
	if problem := checkProject(settings.Project); problem != nil {
		return problem
	}
	s.family.home = home
	s.scope = call.NewScope(call.Setup{
		Roots: roots, Home: home, Params: settings.Params, Project: settings.Project, ResolveSymlinks: !settings.NoSymlinks,
		HasFloor: !settings.NoFloor, Environment: s.family.environmentOf(settings.Env),
	})
	return nil
}

// checkProject checks that a rule can hold the project, as every suggestion will.
func checkProject(project string) *rule.Problem {
	if project == "" {
		return nil
	}
	_, problem := match.Compile(rule.Grant{Rule: rule.Rule{Tool: "*", Decision: rule.Ask, Project: project}})
	return problem
}

func checkParams(params rule.Params) *rule.Problem {
	if _, known := catalog.LookupTool(params.Like); params.Like != "" && !known {
		return rule.Invalid("params", params.Like, `is no known tool to be "like"; write the exact name of one, such as "Bash", "Read", "Write" or "apply_patch"`)
	}
	if params.Does != "" && call.EffectOf(params.Does) == 0 {
		return rule.Invalid("params", string(params.Does), `is nothing that a tool "does"; write "read", "edit" or "run"`)
	}
	for _, key := range params.Pin {
		if problem := match.CheckArgumentKey("params", key); problem != nil {
			return problem
		}
	}
	return nil
}

// parseHome returns what "~" means. The default is unreadable if this user has
// no home directory.
func parseHome(text string) (paths.Path, *rule.Problem) {
	dir, err := os.UserHomeDir()
	if err != nil {
		if u, err := user.Current(); err == nil {
			dir = u.HomeDir
		}
	}
	userHome := new(paths.Frame).Read([]byte(dir))
	if text == "" {
		return userHome, nil
	}
	return parseAbsolute("home", text, userHome)
}

func parseRoots(texts map[string]string, home paths.Path) (map[string]paths.Path, *rule.Problem) {
	roots := map[string]paths.Path{}
	for _, prefix := range slices.Sorted(maps.Keys(texts)) {
		if strings.Contains(prefix, "*") {
			return nil, rule.Invalid("roots", prefix, `has a "*"; write the start of the tools' names alone, or "" for every tool`)
		}
		root, problem := parseAbsolute("roots", texts[prefix], home)
		if problem != nil {
			return nil, problem
		}
		roots[prefix] = root
	}
	return roots, nil
}

func parseAbsolute(field, text string, home paths.Path) (paths.Path, *rule.Problem) {
	frame := paths.Frame{Home: home}
	p := frame.Read([]byte(text))
	switch {
	case p.Kind != paths.Unreadable:
		return p, nil
	case p.Fault == paths.LostDir:
		return p, rule.Invalid(field, text, `is not absolute; write the whole path, or start it with "~/"`)
	}
	return p, rule.Invalid(field, text, "cannot be read; "+p.Fault.Advice())
}

func parseProtected(texts []string) ([]paths.Dir, *rule.Problem) {
	var dirs []paths.Dir
	for _, text := range texts {
		if text == "" {
			return nil, rule.Invalid("protected", text, "has an empty path; remove it")
		}
		dir, err := paths.ParseDir(text)
		if err != nil {
			return nil, rule.Invalid("protected", text, err.Error())
		}
		dirs = append(dirs, dir)
	}
	return dirs, nil
}
