package check

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/gate/team"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/rule"
)

// Explanation is the verdict on a shell line, with all that a person needs to understand it.
type Explanation struct {
	Line    string
	Folder  home.Folder
	Project string
	Verdict grantbook.Verdict
	Parts   []Part
}

// Part is one command or redirect of a line.
type Part struct {
	grantbook.Verdict
	// Actions are what it was read to do.
	Actions []call.Action
	// File holds the rule that decided, if a static rule did.
	File string
}

// Why judges a shell line from the working directory, as ByFolder does any call.
func Why(ctx context.Context, dir home.Folder, line string) (*Explanation, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	arguments, err := json.Marshal(map[string]string{"command": line})
	if err != nil {
		return nil, err
	}
	checker, err := Config{}.ByFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	bash := grantbook.Call{Tool: "Bash", Arguments: arguments, Dir: workDir}
	verdict, err := checker.Evaluate(ctx, bash)
	if err != nil {
		return nil, err
	}
	parts, err := checker.Explain(ctx, bash)
	if err != nil {
		return nil, err
	}
	worktree := checkout.Find(workDir)
	unexplained, err := readActions(checker.settings, worktree, bash)
	if err != nil {
		return nil, err
	}
	teamRules, _ := team.NewCache(dir.Policy()).Rules(worktree.Project) // The verdict has any error.

	e := &Explanation{Line: line, Folder: dir, Project: worktree.Project, Verdict: verdict}
	for _, v := range parts {
		part := Part{Verdict: v}
		// The verdicts are in the order of the commands, but leave out those that need no allow.
		if at := slices.IndexFunc(unexplained, func(actions []call.Action) bool { return isAbout(v, actions) }); at >= 0 {
			part.Actions, unexplained = unexplained[at], unexplained[at+1:]
		}
		if v.Source == grantbook.SourceRule {
			part.File = dir.Policy()
			if slices.ContainsFunc(teamRules, func(r grantbook.Rule) bool { return reflect.DeepEqual(&r, v.Rule) }) {
				part.File = team.Path(worktree.Project)
			}
		}
		e.Parts = append(e.Parts, part)
	}
	return e, nil
}

func isAbout(v grantbook.Verdict, actions []call.Action) bool {
	return v.Part != "" && slices.ContainsFunc(actions, func(a call.Action) bool { return strings.HasSuffix(v.Part, a.Describe()) })
}

// readActions returns the actions of each command of a call, which a Policy does not give
// out. They are only shown, and decide nothing. A malformed call has none.
func readActions(opts *grantbook.PolicyOptions, worktree checkout.Checkout, c grantbook.Call) ([][]call.Action, error) {
	settings := rule.Settings{
		Roots: map[string]string{}, Params: map[string]rule.Params{}, Project: worktree.Project,
		Home: opts.Home, Env: agent.Environment(), NoFloor: opts.NoFloor, NoSymlinks: opts.NoSymlinks,
	}
	maps.Copy(settings.Roots, opts.Roots)
	settings.Roots[""] = worktree.Root
	for pattern, params := range opts.Params {
		settings.Params[pattern] = rule.Params(params)
	}
	static, problem := judge.New(settings, nil, nil)
	if problem != nil {
		return nil, errors.New(problem.Sentence())
	}
	var parsed judge.ParsedCall
	var commands [][]call.Action
	if static.Parse(&parsed, c.Tool, c.Arguments, c.Dir) == nil {
		for _, action := range parsed.Actions {
			if !action.Continues {
				commands = append(commands, nil)
			}
			commands[len(commands)-1] = append(commands[len(commands)-1], action)
		}
	}
	return commands, nil
}
