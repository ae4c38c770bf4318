package match

import (
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/shell"
)

// Doubt says what a guard that fired could not read, and how to write it so
// that it can. It is empty if the guard fired on a plain yes.
func (r *Rule) Doubt(c *call.Call, a *call.Action) string {
	switch {
	case r.Strength == Allow:
	case r.guardsCommand(c, a) == Unreadable:
		return commandDoubt(a.Shell)
	case r.guardsHost(c) == Unreadable && len(c.URLs) == 0:
		return "the call has no URL to check; give one"
	case r.guardsHost(c) == Unreadable:
		return "the URL cannot be checked; give a plain http or https URL, with an ASCII host and no user name"
	case r.guardsDir(c, a) == Unreadable:
		list, _ := guarded(a, r.Command != nil)
		if doubt := PathDoubt(list); doubt != "" {
			return doubt
		}
		if len(list) == 0 {
			return "the call has no path to check; give one"
		}
		if a.IsCommand() && a.Shell.Line.Crowded {
			return "the line changes directory too often to be checked; split it into smaller calls"
		}
		return "the path cannot be compared with that directory; give it in the same form, absolute or relative"
	}
	return ""
}

func commandDoubt(cmd *shell.Command) string {
	switch {
	case cmd == nil:
		return "the call has no command to check; give one"
	case cmd.Kind == shell.Unreadable:
		return CommandDoubt(cmd)
	}
	return "its arguments cannot be checked; write them without variables, substitutions or globs"
}

// CommandDoubt says why a command is unreadable.
func CommandDoubt(cmd *shell.Command) string {
	return "it cannot be checked, because " + safe.Text(safe.Clip(cmd.Why)) + "; write it as plain commands"
}

// PathDoubt says why the first unreadable path is so. It is empty if there is none.
func PathDoubt(list []paths.Path) string {
	for _, p := range list {
		switch {
		case p.Kind != paths.Unreadable:
		case p.Fault == paths.LostDir:
			return "the working directory is not known here; " + p.Fault.Advice()
		default:
			return "the path cannot be checked; " + p.Fault.Advice()
		}
	}
	return ""
}
