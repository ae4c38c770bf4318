package suggest

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/rule"
)

// maxEnv is the most assignments that a human is asked to accept in a rule.
const maxEnv = 64

// forCommand returns the rule that names a command, or none if no rule is narrow enough.
func (s suggester) forCommand(a *call.Action) []rule.Rule {
	cmd := a.Shell
	var name []argv.Word
	hasName := false
	switch {
	case s.onceOnly:
	case s.purpose == Deny:
		name, hasName = cmd.DenyName()
	case s.purpose == Wider && cmd.ProgramAloneIsAName():
		hasName = true
	case cmd.ReadsOnlyThisTime():
		return s.forReadingProgram(a)
	default:
		name, hasName = cmd.AllowName(s.Project != "")
	}
	if !hasName {
		return s.wholeCommand(a)
	}
	return s.commandRule(a, name)
}

// forReadingProgram returns the rule for whatever a program or its subcommand only reads.
func (s suggester) forReadingProgram(a *call.Action) []rule.Rule {
	name, hasName := a.Shell.ReadingName()
	if !hasName {
		return s.wholeCommand(a)
	}
	rules := s.commandRule(a, name)
	for i := range rules {
		rules[i].Does, rules[i].Under = rule.Read, ""
	}
	return rules
}

// wholeCommand returns the rule for just this command, if its words say all that it does.
func (s suggester) wholeCommand(a *call.Action) []rule.Rule {
	if !argv.AllReadable(a.Shell.Args()) || a.Shell.TakesScriptOnInput() {
		return nil
	}
	rules := s.commandRule(a, a.Shell.Args())
	for i := range rules {
		rules[i].Exact = true
	}
	return rules
}

// commandRule returns the rule for a command's program with the given arguments.
func (s suggester) commandRule(a *call.Action, args []argv.Word) []rule.Rule {
	cmd := a.Shell
	if cmd.Kind != shell.Run && cmd.Kind != shell.Wrapper {
		return nil
	}
	if cmd.Name == "" || strings.Contains(cmd.Words[0].Text, "*") {
		return nil // A rule would read these as no program, or as a prefix.
	}
	r := rule.Rule{Command: cmd.Bare}
	if cmd.Bare == "" {
		r.Command = cmd.Words[0].Text
	}
	for _, arg := range args {
		r.Args = append(r.Args, arg.Text)
	}
	if s.purpose == Deny {
		return []rule.Rule{r}
	}
	if len(cmd.Line.Env) > maxEnv {
		return nil
	}
	r.Env = rule.CloneWords(cmd.Line.Env)
	if s.Project != "" {
		r.Does = rule.Run
		if s.runsInRoot(a) {
			r.Under = "."
		}
	}
	return []rule.Rule{r}
}

func (s suggester) runsInRoot(a *call.Action) bool {
	isElsewhere := func(dir paths.Path) bool { return isUnreadable(dir) || !dir.In(s.Frame.Root) }
	dirs := a.Dirs()
	if a.Effect == catalog.Runs {
		dirs = a.Touched
	}
	return len(dirs) > 0 && !slices.ContainsFunc(dirs, isElsewhere)
}
