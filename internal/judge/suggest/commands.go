package suggest

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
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
	case cmd.Shape != nil:
		return exactly(s.confinedCommandRule(a, cmd.Shape))
	case cmd.ReadsOnlyThisTime() && s.Project == "":
		return s.forReadingProgram(a)
	default:
		name, hasName = cmd.AllowName(s.Project != "")
	}
	if !hasName {
		return s.wholeCommand(a)
	}
	return s.confinedCommandRule(a, name)
}

// forReadingProgram returns the rule for whatever a program or its subcommand only reads.
func (s suggester) forReadingProgram(a *call.Action) []rule.Rule {
	name, hasName := a.Shell.ReadingName()
	if !hasName {
		return s.wholeCommand(a)
	}
	rules := s.commandRule(a, name)
	for i := range rules {
		rules[i].Does = rule.Read
	}
	return rules
}

// wholeCommand returns the rule for just this command, if its words say all that it does.
func (s suggester) wholeCommand(a *call.Action) []rule.Rule {
	// A deny compares a glob by its text, but not a variable.
	cannotBeKept := func(w argv.Word) bool { return !w.Readable() && (!w.IsRepeatable() || s.purpose == Deny && w.Expanded) }
	if slices.ContainsFunc(a.Shell.Args(), cannotBeKept) || a.Shell.TakesScriptOnInput() {
		return nil
	}
	return exactly(s.confinedCommandRule(a, a.Shell.Args()))
}

func exactly(rules []rule.Rule) []rule.Rule {
	for i := range rules {
		rules[i].Exact = true
	}
	return rules
}

// confinedCommandRule is commandRule, and in a project confines an allow to where the action is.
func (s suggester) confinedCommandRule(a *call.Action, args []argv.Word) []rule.Rule {
	rules := s.commandRule(a, args)
	if len(rules) == 0 || s.Project == "" || s.purpose == Deny {
		return rules
	}
	dir, ok := s.placeOf(a)
	if !ok {
		return nil
	}
	rules[0].Does, rules[0].Under = rule.Run, dir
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
	return []rule.Rule{r}
}
