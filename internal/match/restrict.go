package match

import (
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// certainty is what one narrower of a restriction says about an action.
type certainty uint8

const (
	no certainty = iota
	unreadable
	yes
)

// restricts reports whether a deny or an ask fires, which it does unless one of
// its narrowers rules the action out.
func (r *Rule) restricts(c *call.Call, a *call.Action) bool {
	if a.Optional && r.program == nil && !r.hasUnder() {
		return false
	}
	return r.meetsCommand(c, a) != no && r.meetsHost(c) != no && r.meetsUnder(c, a) != no
}

// lacking is the answer about a kind of argument that the call does not have.
// The tool may fill in a default that we cannot see, so that is unreadable,
// unless the tool has no such argument or the rule is about every tool.
func lacking(c *call.Call, kind call.Kinds, forEveryTool bool) certainty {
	if c.Takes&kind == 0 || forEveryTool {
		return no
	}
	return unreadable
}

func (r *Rule) meetsCommand(c *call.Call, a *call.Action) certainty {
	cmd := a.Shell
	switch {
	case r.program == nil:
		return yes
	case cmd == nil:
		return lacking(c, call.Commands, r.forEveryTool())
	case cmd.Kind == shell.Unreadable:
		return unreadable
	case cmd.Kind == shell.Redirect || cmd.Kind == shell.Mention:
		return no
	case !r.program.baseName.Matches(cmd.Name) || !r.mayMatchArgs(cmd.Args()):
		return no
	}
	known := shell.Known(cmd.Args())
	if len(known) == len(cmd.Args()) || r.mayMatchArgs(known) {
		return yes
	}
	return unreadable
}

func (r *Rule) mayMatchArgs(args []shell.Word) bool {
	if len(r.Spec.ArgsAny) > 0 && !shell.MayHave(args, r.Spec.ArgsAny) {
		return false
	}
	return shell.MayBegin(args, r.Spec.Args, r.Spec.Exact)
}

func (r *Rule) meetsHost(c *call.Call) certainty {
	if !r.hasHost() {
		return yes
	}
	if len(c.URLs) == 0 {
		return lacking(c, call.URLs, r.forEveryTool())
	}
	result := no
	for _, url := range c.URLs {
		if url.Host == "" {
			result = unreadable
		} else if r.host.Matches(url.Host) {
			return yes
		}
	}
	return result
}

func (r *Rule) meetsUnder(c *call.Call, a *call.Action) certainty {
	if !r.hasUnder() {
		return yes
	}
	list, named := restrictedPaths(a, r.program != nil)
	if len(list) == 0 && !named {
		return lacking(c, call.Paths, r.forEveryTool())
	}
	result := no
	if named && a.Shell.Line.Crowded && a.Shell.Kind != shell.Wrapper {
		result = unreadable
	}
	for i := range list {
		path := &list[i]
		if r.under.Reaches(path, c.Frame) {
			return yes
		}
		if path.Kind == paths.Unreadable || !named && !r.under.Comparable(path, c.Frame) {
			result = unreadable
		}
	}
	return result
}

// restrictedPaths returns the paths that a restriction's directory is compared
// with. For a command those are the paths that its words name, which it reports,
// unless the rule has a command too and so means the working directory.
func restrictedPaths(a *call.Action, ruleHasCommand bool) (list []paths.Path, named bool) {
	if a.IsCommand() && !ruleHasCommand {
		return a.Shell.Names(), true
	}
	return a.Paths, false
}
