package suggest

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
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
	count, isPrefix := 0, false
	switch {
	case s.onceOnly:
		return s.wholeCommand(a)
	case s.purpose == Deny:
		count, isPrefix = deniedArgs(cmd)
	case s.purpose == Wider && !cmd.StartsOthers() && cmd.Started == nil && cmd.MayLeaveOut(len(cmd.Args()), true):
		return s.commandRule(a, nil, false)
	case cmd.Effect == catalog.Reads && cmd.Usage.Entry != nil && cmd.Usage.Entry.Keep != catalog.KeepName:
		return s.forReadingProgram(a)
	default:
		count, isPrefix = s.namingArgs(cmd)
		// An option that must be spelled out is remembered with the whole command.
		isPrefix = isPrefix && cmd.MayLeaveOut(len(cmd.Args())-count, true)
	}
	if !isPrefix || len(shell.Known(firstEssential(cmd, count))) < len(firstEssential(cmd, count)) {
		return s.wholeCommand(a)
	}
	if s.purpose == Deny {
		return s.commandRule(a, cmd.Args()[:count], false)
	}
	return s.commandRule(a, firstEssential(cmd, count), false)
}

// firstEssential returns a command's first count arguments, without the options that an
// allow passes over.
func firstEssential(cmd *shell.Command, count int) []shell.Word {
	return cmd.Essential[:max(0, len(cmd.Essential)-(len(cmd.Args())-count))]
}

// forReadingProgram returns the rule for whatever a program or its subcommand only reads.
func (s suggester) forReadingProgram(a *call.Action) []rule.Rule {
	u := &a.Shell.Usage
	name := firstEssential(a.Shell, u.NameEnd)
	if u.Entry == nil || u.Entry.Effect != catalog.Reads || u.NameEnd == 0 && len(u.Entry.Subcommands) > 0 || len(shell.Known(name)) < len(name) {
		return s.wholeCommand(a)
	}
	rules := s.commandRule(a, name, false)
	for i := range rules {
		rules[i].Does, rules[i].Under = rule.Read, ""
	}
	return rules
}

// wholeCommand returns the rule for just this command, if its words say all that it does.
func (s suggester) wholeCommand(a *call.Action) []rule.Rule {
	args := a.Shell.Args()
	if len(shell.Known(args)) < len(args) || takesScriptOnInput(a.Shell, a.Shell.Input) {
		return nil
	}
	return s.commandRule(a, args, true)
}

// commandRule returns the rule for a command's program with the given arguments.
func (s suggester) commandRule(a *call.Action, args []shell.Word, exact bool) []rule.Rule {
	cmd := a.Shell
	if cmd.Kind != shell.Run && cmd.Kind != shell.Wrapper {
		return nil
	}
	if cmd.Name == "" || strings.Contains(cmd.Words[0].Text, "*") {
		return nil // A rule would read these as no program, or as a prefix.
	}
	r := rule.Rule{Command: cmd.Bare, Exact: exact}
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

// takesScriptOnInput reports whether the command may run a script from standard
// input. A rule cannot describe that script, so it would allow every other one too.
func takesScriptOnInput(cmd *shell.Command, input shell.Input) bool {
	u := &cmd.Usage
	switch {
	case cmd.ScriptUnseen:
		return true
	case cmd.Started != nil:
		return takesScriptOnInput(cmd.Started, input)
	case cmd.Effect != catalog.Runs:
		return false
	case u.Entry != nil && u.Entry.Operands == catalog.Script:
		return !namesScript(cmd)
	case u.Entry != nil && (u.Entry.Session || u.Program.Session):
		return input != shell.Inherited
	default:
		return input == shell.Document && (u.Entry == nil || u.Entry.Effect == catalog.Runs)
	}
}

// namesScript reports whether an interpreter's arguments surely give it something to do.
func namesScript(cmd *shell.Command) bool {
	u := &cmd.Usage
	options := cmd.Args()
	if len(u.Operands) > 0 {
		options = options[:u.Operands[0].Index]
	}
	hasOption := func(names string) bool {
		return slices.ContainsFunc(options, func(w shell.Word) bool { return catalog.Has(names, w.Text) })
	}
	switch {
	case slices.ContainsFunc(u.Options, func(o shell.Option) bool { return o.Kind == catalog.Inline }):
		return !hasOption(catalog.InteractiveOptions) || u.Has(catalog.InteractiveOptions) && isEditing(u)
	case hasOption(catalog.InteractiveOptions), slices.ContainsFunc(cmd.Args(), func(w shell.Word) bool { return shell.IsStandardInput(w.Text) }):
		return false
	case len(u.Operands) == 0:
		return hasOption(catalog.IdleOptions) || hasOption(u.Entry.KeepAfter)
	default: // After an unknown option, the operand may be that option's value.
		return !u.HasUnknownOption || strings.ContainsAny(u.Operands[0].Text, "./")
	}
}

func isEditing(u *shell.Usage) bool {
	return slices.ContainsFunc(u.Options, func(o shell.Option) bool { return o.Kind == catalog.Editing })
}
