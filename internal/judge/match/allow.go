package match

import (
	"path"
	"slices"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// allows reports whether every narrower of an allow certainly holds.
func (r *Rule) allows(c *call.Call, a *call.Action, chosen choices) bool {
	return r.allowsEffect(c, a) && r.allowsCommand(a) && r.allowsHosts(a) && r.allowsPaths(c, a) &&
		r.allowsEscapes(c) && r.allowsValues(c, chosen)
}

// namesGuarded reports whether an allow is narrow enough to cover a guarded thing.
func (r *Rule) namesGuarded(c *call.Call, a *call.Action) bool {
	if !a.Guard.IsFile {
		return r.program != nil && r.Spec.Exact
	}
	return r.name != "" && call.NamesSecretFiles(r.name) || r.hasUnder() && r.under.In(c.Frame).In(a.Guard.Within)
}

// allowsEffect checks the rule's "does".
func (r *Rule) allowsEffect(c *call.Call, a *call.Action) bool {
	// An unknown tool may run its commands anywhere, such as on another machine.
	return r.does == 0 || a.Effect <= r.does && (c.Known || !r.forEveryTool())
}

// allowsEscapes reports whether the rule names every argument with which the call asks
// to leave its sandbox. Whoever wrote any other allow meant it for inside.
func (r *Rule) allowsEscapes(c *call.Call) bool {
	for _, escape := range c.Escapes {
		if !slices.ContainsFunc(r.where, func(cond condition) bool { return cond.key == call.FoldKey(escape) }) {
			return false
		}
	}
	return true
}

// allowsCommand checks the rule's program, its arguments, and the variables that the line sets.
func (r *Rule) allowsCommand(a *call.Action) bool {
	if r.program == nil {
		return true
	}
	cmd := a.Shell
	if cmd == nil || cmd.Kind != shell.Run && cmd.Kind != shell.Wrapper {
		return false
	}
	want := r.program.written
	isSamePath := !want.Prefix && want.Text == cmd.Words[0].Text
	if !isSamePath && (cmd.Bare == "" || !want.Matches(cmd.Bare)) {
		return false
	}
	for _, assignment := range cmd.Line.Env {
		if !slices.Contains(r.Spec.Env, assignment) {
			return false
		}
	}
	if len(r.Spec.ArgsAny) > 0 && !argv.Has(cmd.Args(), r.Spec.ArgsAny) {
		return false
	}
	hasShape := r.Spec.Exact && cmd.Shape != nil && !a.MustNameOption && argv.Begins(cmd.Shape, r.Spec.Args, true)
	return hasShape || r.allowsArgs(cmd.Args(), a) || r.allowsArgs(cmd.MainArgs, a)
}

func (r *Rule) allowsArgs(args []argv.Word, a *call.Action) bool {
	if !argv.Begins(args, r.Spec.Args, r.Spec.Exact) {
		return false
	}
	leftOut := len(args) - len(r.Spec.Args)
	// An allow of "sort" does not cover the file that "sort -o out" writes. One of "sort -o out" does.
	isForAnyUse := len(r.Spec.Args) == 0 && !r.Spec.Exact
	endsBeforeOption := leftOut > int(a.ArgsAfter)
	if a.MustNameOption && (isForAnyUse || endsBeforeOption) {
		return false
	}
	return a.Shell.MayLeaveOut(leftOut, r.does != 0)
}

// allowsHosts checks that the action has URLs, and that all are on the rule's host.
func (r *Rule) allowsHosts(a *call.Action) bool {
	if !r.hasHost() {
		return true
	}
	for _, url := range a.URLs {
		if !r.host.Matches(url.Host) {
			return false
		}
	}
	return len(a.URLs) > 0
}

// allowsPaths checks the rule's "under" and "name" against every path that they are about.
func (r *Rule) allowsPaths(c *call.Call, a *call.Action) bool {
	if !r.hasUnder() && r.name == "" {
		return true
	}
	view := r.view().forAllow(a, r.program != nil)
	switch {
	case view != touchedPaths && r.program == nil && a.IsCommand():
		return false // A path alone never allows a command that can touch any file.
	case view == touchedPaths && (a.Reach == catalog.Service || len(a.URLs) > 0 && !r.hasHost()):
		return false
	case view == touchedPaths && a.Reach == catalog.NoFile:
		return r.name == ""
	case view == touchedPaths && r.name != "" && a.Folders:
		return false // The files in the folder have other names.
	}
	// "Any cp command in this project" is about the files that cp touches, as well as where
	// it runs. Without "does", that holds for the files that it changes.
	touchesCount := a.Effect == catalog.Edits || a.Effect == catalog.Reads && view == everyDir
	if view != touchedPaths && a.IsCommand() && touchesCount && r.hasUnder() {
		if slices.ContainsFunc(a.Touched, func(p paths.Path) bool { return !r.under.Holds(&p, c.Frame) }) {
			return false
		}
	}
	list := allowedPaths(a, view)
	for i := range list {
		if r.hasUnder() && !r.under.Holds(&list[i], c.Frame) || r.name != "" && !r.allowsName(&list[i]) {
			return false
		}
	}
	return len(list) > 0
}

// allowedPaths returns the paths that an allow's directory and name must all hold.
func allowedPaths(a *call.Action, view pathView) []paths.Path {
	switch {
	case view == ownPaths:
		return a.Paths
	case view == everyDir && a.IsCommand() && a.Effect != catalog.Runs:
		return a.Dirs()
	}
	return a.Touched
}

func (r *Rule) allowsName(p *paths.Path) bool {
	if p.Kind == paths.Unreadable || p.Clean == "" {
		return false
	}
	if p.Glob {
		return r.name == p.LastSegment()
	}
	matches, _ := path.Match(r.name, p.LastSegment()) // The pattern is valid.
	return matches
}
