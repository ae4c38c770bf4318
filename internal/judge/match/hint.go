package match

import (
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/safe"
)

// Explain says what a restriction that fired is about. word is the path or the word of a
// command that it met, if it is about one. hint tells the model what could not be read, and
// how to write the call so that it can. It is empty if the rule plainly matched.
func (r *Rule) Explain(c *call.Call, a *call.Action) (word, hint string) {
	if r.Strength == Allow {
		return "", ""
	}
	if r.mayFireOnOrigin(a) && r.meets(c, a) < r.certaintyOn(c, a) {
		a = a.Origin
	}
	answer, p := r.pathAtFault(c, a)
	switch {
	case r.meetsCommand(c, a) != yes:
		return explainCommand(a.Shell)
	case r.meetsHost(c, a) != yes && len(restrictedURLs(a)) == 0:
		return "", "the call has no URL to check; give one"
	case r.meetsHost(c, a) != yes:
		return "", "the URL cannot be checked; give a plain http or https URL, with an ASCII host and no user name"
	case answer != yes && p != nil && p.Kind != paths.Unreadable && r.effectIsInDoubt(a, p):
		return p.String(), "the command names that path, and it is not known what it does with it; leave the path out if you can"
	case answer != yes:
		return explainPath(a, p)
	case p != nil:
		word = p.String()
	}
	if r.meetsWhere(c, a) != yes {
		hint = "an argument that the rule names is missing or cannot be checked; give it as a string or a number"
	}
	return word, hint
}

// pathAtFault returns what the rule's directory and name say about an action, and the path
// that gives that answer, if one does.
func (r *Rule) pathAtFault(c *call.Call, a *call.Action) (answer certainty, p *paths.Path) {
	answer = yes
	if r.hasUnder() {
		answer, p = r.findUnder(c, a)
	}
	if r.name != "" && answer == yes {
		answer, p = r.findName(c, a)
	}
	return answer, p
}

// FiresLikeAnyPathRule reports whether a rule that fired did so only because a shell line has
// a path that may be anywhere. A rule about any other path would have fired as well.
func (r *Rule) FiresLikeAnyPathRule(c *call.Call, a *call.Action) bool {
	if r.program != nil || r.text != nil || r.hasHost() {
		return false
	}
	answer, p := r.pathAtFault(c, a)
	return answer == inDoubt && (p == nil || p.Kind == paths.Unreadable && !p.IsInHistory())
}

// explainPath explains a restriction that fired on a path which it could not rule out. p is
// nil if the action shows no such path.
func explainPath(a *call.Action, p *paths.Path) (word, hint string) {
	switch {
	case p == nil && a.Shell != nil:
		return "", "the line changes directory too often to be checked; split it into smaller calls"
	case p == nil:
		return "", "the call has no path to check; give one"
	case p.Kind == paths.Unreadable:
		return p.String(), PathHint([]paths.Path{*p})
	case p.Use&paths.Uncertain != 0:
		return p.String(), "that file may be among those that the command is given; leave it out of the search"
	case p.Use&paths.ReadsBelow != 0:
		return p.String(), "that folder holds what the rule names, and may be read whole; name a smaller one"
	}
	return p.String(), "the path cannot be compared with that directory; give it in the same form, absolute or relative"
}

func explainCommand(cmd *shell.Command) (word, hint string) {
	switch {
	case cmd == nil:
		return "", "the call has no command to check; give one"
	case cmd.Kind == shell.Unreadable:
		return "", UnreadableCommandHint(cmd)
	}
	for args := range cmd.EachArgs() {
		if known := argv.Known(args); len(known) < len(args) && word == "" {
			word = args[len(known)].Text
		}
	}
	return word, "the word cannot be checked; write it out, without variables, substitutions or globs"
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
