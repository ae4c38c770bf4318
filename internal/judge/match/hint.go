package match

import (
	"cmp"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/safe"
)

// Hint tells the model what a restriction that fired could not read, and how to
// write the call so that it can. It is empty if the rule plainly matched.
func (r *Rule) Hint(c *call.Call, a *call.Action) string {
	switch {
	case r.Strength == Allow:
		return ""
	case r.meetsCommand(c, a) == unreadable:
		return commandHint(a.Shell)
	case r.meetsHost(c, a) == unreadable && len(restrictedURLs(a)) == 0:
		return "the call has no URL to check; give one"
	case r.meetsHost(c, a) == unreadable:
		return "the URL cannot be checked; give a plain http or https URL, with an ASCII host and no user name"
	case r.meetsUnder(c, a) == unreadable, r.meetsName(c, a) == unreadable:
		return r.pathsHint(a)
	case r.meetsWhere(c) == unreadable:
		return "an argument that the rule names is missing or cannot be checked; give it as a string or a number"
	}
	return ""
}

func (r *Rule) pathsHint(a *call.Action) string {
	own, named := restrictedPaths(a, r.view(), r.program != nil && r.hasUnder())
	switch hint := cmp.Or(PathHint(own), PathHint(named)); {
	case hint != "":
		return hint
	case len(own)+len(named) == 0:
		return "the call has no path to check; give one"
	case a.IsCommand() && a.Shell.Line.TooManyDirs:
		return "the line changes directory too often to be checked; split it into smaller calls"
	}
	return "the path cannot be compared with that directory; give it in the same form, absolute or relative"
}

func commandHint(cmd *shell.Command) string {
	switch {
	case cmd == nil:
		return "the call has no command to check; give one"
	case cmd.Kind == shell.Unreadable:
		return UnreadableCommandHint(cmd)
	}
	return "its arguments cannot be checked; write them without variables, substitutions or globs"
}

// UnreadableCommandHint says why a command is unreadable.
func UnreadableCommandHint(cmd *shell.Command) string {
	return "it cannot be checked, because " + safe.Text(safe.Clip(cmd.Why)) + "; write it as plain commands"
}

// PathHint says why the first unreadable path in a list is unreadable. It is
// empty if all are readable.
func PathHint(list []paths.Path) string {
	for _, p := range list {
		if p.Kind != paths.Unreadable {
			continue
		}
		if p.Fault == paths.LostDir {
			return "the working directory is not known here; " + p.Fault.Advice()
		}
		return "the path cannot be checked; " + p.Fault.Advice()
	}
	return ""
}
