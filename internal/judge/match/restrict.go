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
	// inDoubt is for a shell line that may or may not be what the rule names, such as
	// "git $x" for a deny of "git push". Such lines are ordinary work, so the human is asked.
	inDoubt
	// unchecked is for a tool's argument that cannot be read. The model can give it plainly.
	unchecked
	yes
)

// unreadableIn returns the certainty about something that cannot be read in an action.
func unreadableIn(a *call.Action) certainty {
	if a.Shell != nil {
		return inDoubt
	}
	return unchecked
}

// StrengthOn returns the strength of a rule that fires on an action. With the floor on, a
// deny that only may apply makes a danger question.
func (r *Rule) StrengthOn(c *call.Call, a *call.Action) Strength {
	if r.Strength == Deny && c.HasFloor && r.certaintyOn(c, a) == inDoubt {
		return Danger
	}
	return r.Strength
}

// certaintyOn is like meets, but for a deny it also looks at the command whose option the action
// comes from. A static rule may allow a command but not its option. Then the grants are
// asked only about the option, and "always deny" must still stop the command.
func (r *Rule) certaintyOn(c *call.Call, a *call.Action) certainty {
	result := r.meets(c, a)
	if r.Strength == Deny && result != yes && r.mayFireOnOrigin(a) {
		result = max(result, r.meets(c, a.Origin))
	}
	return result
}

// meets says whether a deny or an ask is about an action. It fires unless the answer is no.
func (r *Rule) meets(c *call.Call, a *call.Action) certainty {
	hasTarget := r.program != nil || r.text != nil || r.hasUnder() || r.name != "" || r.hasHost() && a.Shell == nil
	if a.Effect < r.does || a.Optional && !hasTarget {
		return no
	}
	result := yes
	for _, narrower := range [...]func(*Rule, *call.Call, *call.Action) certainty{
		(*Rule).meetsCommand, (*Rule).meetsText, (*Rule).meetsHost, (*Rule).meetsUnder, (*Rule).meetsName, (*Rule).meetsWhere,
	} {
		if result = min(result, narrower(r, c, a)); result == no {
			break
		}
	}
	return result
}

// certaintyIfAbsent is the answer about a kind of argument that the call does not have. A deny of
// "list_files under /etc" fires on a call of list_files with no path, since the tool may
// fill in a default. A deny of "* under /etc" does not, or it would stop nearly every tool.
func certaintyIfAbsent(c *call.Call, a *call.Action, kind call.Kinds, forEveryTool bool) certainty {
	isExtra := a.Optional && a.Shell == nil || a.Guard != nil // The call's main action shows what it lacks.
	switch {
	case c.Takes&kind == 0 || forEveryTool || isExtra && kind != call.Others:
		return no
	case kind == call.Others:
		return unchecked
	}
	return unreadableIn(a)
}

func (r *Rule) meetsCommand(c *call.Call, a *call.Action) certainty {
	cmd := a.Shell
	switch {
	case r.program == nil:
		return yes
	case cmd == nil:
		return certaintyIfAbsent(c, a, call.Commands, r.forEveryTool())
	case cmd.Kind == shell.Unreadable:
		return inDoubt
	case cmd.Kind == shell.Redirect || cmd.Kind == shell.LooseWords || !r.program.baseName.Matches(cmd.Name):
		return no
	}
	return [...]certainty{argv.No: no, argv.Maybe: inDoubt, argv.Yes: yes}[cmd.Meets(r.program.args, r.program.argsAny, r.Spec.Exact)]
}

// meetsText compares a command as it is written, and then its words alone. So "* main"
// meets `A=1 git push origin "main" 2>&1`. A command that starts no program has no action
// of its own, and so counts for every action of its line.
func (r *Rule) meetsText(c *call.Call, a *call.Action) certainty {
	cmd := a.Shell
	switch {
	case r.text == nil:
		return yes
	case cmd == nil:
		return certaintyIfAbsent(c, a, call.Commands, r.forEveryTool())
	case r.text.Matches(cmd.Source) || slices.ContainsFunc(cmd.Line.WithoutProgram, r.text.Matches):
		return yes
	case cmd.Kind == shell.Unreadable:
		return inDoubt
	case (cmd.Kind == shell.Run || cmd.Kind == shell.Wrapper) && r.text.Matches(cmd.String()):
		return yes
	}
	return no
}

func (r *Rule) meetsHost(c *call.Call, a *call.Action) certainty {
	if !r.hasHost() {
		return yes
	}
	result := no
	if mayLackURL(a) {
		result = certaintyIfAbsent(c, a, call.URLs, r.forEveryTool())
	}
	for i, url := range restrictedURLs(a) {
		isArgument := i < len(a.URLs)
		switch {
		case url.Host == "" && isArgument:
			result = unchecked
		case url.Host == "":
			result = max(result, inDoubt)
		case r.host.Matches(url.Host):
			return yes
		}
	}
	return result
}

// restrictedURLs returns the URLs that a restriction's host is compared with.
func restrictedURLs(a *call.Action) []hosts.URL {
	if a.IsCommand() && len(a.Shell.URLs) > 0 {
		return append(slices.Clip(a.URLs), a.Shell.URLs...)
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
	result, _ := r.findUnder(c, a)
	return result
}

// findUnder is meetsUnder with the path that gives the answer, if one does.
func (r *Rule) findUnder(c *call.Call, a *call.Action) (certainty, *paths.Path) {
	own, named := restrictedPaths(a, r.view(), r.program != nil)
	result, found := r.findPath(c, a, own, named, func(p *paths.Path) certainty {
		switch {
		case r.under.Reaches(p, c.Frame):
			return yes
		case r.under.IsReadWith(p, c.Frame):
			return inDoubt
		}
		return no
	})
	for i := range own {
		if result < unreadableIn(a) && own[i].Kind != paths.Unplaced && !r.under.Comparable(&own[i], c.Frame) {
			result, found = unreadableIn(a), &own[i]
		}
	}
	return result, found
}

func (r *Rule) meetsName(c *call.Call, a *call.Action) certainty {
	if r.name == "" {
		return yes
	}
	result, _ := r.findName(c, a)
	return result
}

// findName is meetsName with the path that gives the answer, if one does.
func (r *Rule) findName(c *call.Call, a *call.Action) (certainty, *paths.Path) {
	own, named := restrictedPaths(a, r.view(), false)
	return r.findPath(c, a, own, named, func(p *paths.Path) certainty {
		if p.IsInHistory() {
			return inDoubt
		}
		if part, isInDir := r.partWithName(c, *p); isInDir && part.HasSegment(r.name) {
			return yes
		}
		return no
	})
}

// partWithName returns the part of a path in which the rule's name counts. If the rule has
// a directory too, one path must meet both, or "source /lib/.env" in /app would meet a deny
// of .env under /app. For a relative directory, the folders that lead to the root do not count.
func (r *Rule) partWithName(c *call.Call, p paths.Path) (part paths.Path, isInDir bool) {
	meansWorkingDir := r.program != nil && r.view() != touchedPaths
	if !r.hasUnder() || meansWorkingDir || !r.under.Comparable(&p, c.Frame) {
		return p, true
	}
	isInDir = r.under.Reaches(&p, c.Frame)
	if rest, isInRoot := paths.Below(p.Folded, c.Frame.Root.Folded); isInRoot && r.under.Anchor == paths.AtRoot {
		p.Folded = rest
	}
	return p, isInDir
}

// findPath returns the highest answer that test gives about one of an action's paths, and that path.
func (r *Rule) findPath(c *call.Call, a *call.Action, own, named []paths.Path, test func(*paths.Path) certainty) (result certainty, found *paths.Path) {
	if mayHaveAnyPath(c, a, len(own)+len(named) == 0, r.forEveryTool()) {
		result = unreadableIn(a)
	}
	for _, list := range [...][]paths.Path{own, named} {
		for i := range list {
			p, answer := &list[i], unreadableIn(a)
			if p.Kind != paths.Unreadable || p.IsInHistory() {
				answer = test(p)
			}
			if p.Use&paths.Uncertain != 0 || r.effectIsInDoubt(a, p) {
				answer = min(answer, inDoubt)
			}
			if answer == yes {
				return yes, p
			}
			if answer > result {
				result, found = answer, p
			}
		}
	}
	return result, found
}

// effectIsInDoubt reports whether a rule is about reading or editing, and nothing says that a
// command does so to a path that it names. "go vet ./vendor/a" may not edit vendor.
func (r *Rule) effectIsInDoubt(a *call.Action, p *paths.Path) bool {
	if r.view() != touchedPaths || a.Shell == nil || a.Shell.Kind == shell.Redirect || a.Shell.Effect != catalog.Runs {
		return false
	}
	isSure := p.Use&paths.Changed != 0 || r.does == catalog.Reads && p.Use&paths.SurelyRead != 0
	return !isSure
}

// mayHaveAnyPath reports whether an action may have paths that its lists do not show.
func mayHaveAnyPath(c *call.Call, a *call.Action, showsNone, forEveryTool bool) bool {
	if a.Shell != nil {
		return a.Shell.Line.TooManyDirs && a.Shell.Kind != shell.Wrapper
	}
	return showsNone && certaintyIfAbsent(c, a, call.Paths, forEveryTool) != no
}

// restrictedPaths returns the paths that a restriction is compared with. own are surely
// paths, such as a redirect's, so it fires if it cannot compare one, as with a Windows path
// and /etc. named are words of a command that may be paths, and there it does not.
// meansWorkingDir says that the rule has a command, so its directory is where that runs.
func restrictedPaths(a *call.Action, view pathView, meansWorkingDir bool) (own, named []paths.Path) {
	switch {
	case a.IsGuardedFile() && meansWorkingDir && view != touchedPaths && a.Shell != nil:
		return a.Shell.Paths, nil
	case a.IsGuardedFile():
		return nil, a.Touched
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
	return nil, a.Names
}
