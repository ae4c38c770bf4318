package match

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// certainty is what one narrower of a restriction says about an action.
type certainty uint8

// The certainties, in the order that makes min their "and".
const (
	no certainty = iota
	unreadable
	yes
)

// restricts reports whether a deny or an ask fires, which it does unless one of
// its narrowers rules the action out.
func (r *Rule) restricts(c *call.Call, a *call.Action) bool {
	if a.Effect < r.does || a.Optional && r.program == nil && !r.hasUnder() && r.name == "" {
		return false
	}
	return r.meetsCommand(c, a) != no && r.meetsHost(c, a) != no && r.meetsUnder(c, a) != no &&
		r.meetsName(c, a) != no && r.meetsWhere(c) != no
}

// lacking is the answer about a kind of argument that the call does not have. A deny of
// "list_files under /etc" fires on a call of list_files with no path, since the tool may
// fill in a default. A deny of "* under /etc" does not, or it would stop nearly every tool.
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
	case cmd.Kind == shell.Redirect || cmd.Kind == shell.LooseWords:
		return no
	case !r.program.baseName.Matches(cmd.Name) || !r.mayMatchArgs(cmd, cmd.Args()):
		return no
	}
	known := argv.Known(cmd.Args())
	if len(known) == len(cmd.Args()) || r.mayMatchArgs(cmd, known) {
		return yes
	}
	return unreadable
}

func (r *Rule) mayMatchArgs(cmd *shell.Command, args []argv.Word) bool {
	if len(r.program.argsAny) > 0 && !cmd.MayHaveAny(args, r.program.argsAny) {
		return false
	}
	return cmd.MayMatch(args, r.program.args, r.Spec.Exact)
}

func (r *Rule) meetsHost(c *call.Call, a *call.Action) certainty {
	if !r.hasHost() {
		return yes
	}
	result := no
	if mayLackURL(a) {
		result = lacking(c, call.URLs, r.forEveryTool())
	}
	for _, url := range restrictedURLs(a) {
		if url.Host == "" {
			result = unreadable
		} else if r.host.Matches(url.Host) {
			return yes
		}
	}
	return result
}

// restrictedURLs returns the URLs that a restriction's host is compared with.
func restrictedURLs(a *call.Action) []hosts.URL {
	if a.IsCommand() && len(a.Shell.URLs()) > 0 {
		return append(slices.Clip(a.URLs), a.Shell.URLs()...)
	}
	return a.URLs
}

// mayLackURL reports whether the action may go to a host that it does not show.
// A URL among a command's words does not rule out that another word is a host.
func mayLackURL(a *call.Action) bool { return len(a.URLs) == 0 }

func (r *Rule) meetsUnder(c *call.Call, a *call.Action) certainty {
	if !r.hasUnder() {
		return yes
	}
	own, named := restrictedPaths(a, r.view(), r.program != nil)
	result := r.meetsPaths(c, a, own, named, func(p *paths.Path) bool { return r.under.Reaches(p, c.Frame) })
	for i := range own {
		if own[i].Kind != paths.Unplaced && !r.under.Comparable(&own[i], c.Frame) {
			result = max(result, unreadable)
		}
	}
	return result
}

func (r *Rule) meetsName(c *call.Call, a *call.Action) certainty {
	if r.name == "" {
		return yes
	}
	own, named := restrictedPaths(a, r.view(), false)
	return r.meetsPaths(c, a, own, named, func(p *paths.Path) bool { return p.HasSegment(r.name) })
}

// meetsPaths says whether one of an action's paths passes a test.
func (r *Rule) meetsPaths(c *call.Call, a *call.Action, own, named []paths.Path, test func(*paths.Path) bool) certainty {
	result := no
	if mayHaveAnyPath(c, a, len(own)+len(named) == 0, r.forEveryTool()) {
		result = unreadable
	}
	for _, list := range [...][]paths.Path{own, named} {
		for i := range list {
			if list[i].Kind == paths.Unreadable {
				result = unreadable
			} else if test(&list[i]) {
				return yes
			}
		}
	}
	return result
}

// mayHaveAnyPath reports whether an action may have paths that its lists do not show.
func mayHaveAnyPath(c *call.Call, a *call.Action, showsNone, forEveryTool bool) bool {
	if a.IsCommand() {
		return a.Shell.Line.TooManyDirs && a.Shell.Kind != shell.Wrapper
	}
	return showsNone && lacking(c, call.Paths, forEveryTool) == unreadable
}

// restrictedPaths returns the paths that a restriction is compared with. own are surely
// paths, such as a redirect's, so it fires if it cannot compare one, as with a Windows path
// and /etc. named are words of a command that may be paths, and there it does not.
// meansWorkingDir says that the rule has a command, so its directory is where that runs.
func restrictedPaths(a *call.Action, view pathView, meansWorkingDir bool) (own, named []paths.Path) {
	switch {
	case a.Shell == nil && view == touchedPaths:
		return a.Touched, a.Named
	case a.Shell == nil:
		return a.Paths, a.Named
	case !a.IsCommand():
		return a.Named, nil
	case view == touchedPaths && a.Effect != catalog.Runs && a.Shell.Kind == shell.Run:
		return nil, a.Named
	case meansWorkingDir && view != touchedPaths:
		return a.Paths, nil
	}
	return nil, a.Shell.Names()
}
