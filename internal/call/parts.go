package call

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// This file splits the action of a whole command into one for each place that it acts
// on, so that different rules can cover the parts.

// A command's first separateTouches paths are an action each. Later ones share an action
// with those that the same rule is likely to cover. Past maxTouchActions of these, the
// rest share one that no directory holds. Each action is searched for among the rules, so
// this keeps that work in step with the line.
const (
	separateTouches = 16
	maxTouchActions = 64
)

// parts gathers the actions of one command at the end of a list.
type parts struct {
	actions []Action
	first   int
	frame   *paths.Frame
}

func (p *parts) add(a Action) {
	a.Continues = len(p.actions) > p.first
	p.actions = append(p.actions, a)
}

// appendParts appends the parts of a command's action.
func appendParts(actions []Action, whole Action, frame *paths.Frame) []Action {
	cmd := whole.Shell
	p := parts{actions, len(actions), frame}
	switch {
	case cmd.Kind == shell.LooseWords:
		whole.Effect = cmd.Effect
		return append(actions, whole)
	case cmd.Kind == shell.Wrapper || cmd.Kind == shell.Unreadable:
		return append(actions, whole)
	case cmd.Kind == shell.Run && cmd.Effect == catalog.Runs:
		p.addDirs(whole)
	default:
		p.addFileless(whole)
	}
	for i, touch := range cmd.Touches {
		if part, isPart := p.partFor(whole, touch); isPart {
			p.addTouch(part, i >= separateTouches)
		}
	}
	return p.actions
}

// addDirs adds a command that may do anything. After "cd /tmp/a; make" it runs in one of
// two places, and needs an allow for each.
func (p *parts) addDirs(whole Action) {
	isOutside := func(dir paths.Path) bool { return !dir.In(p.frame.Root) }
	if len(whole.Touched) == 1 || !slices.ContainsFunc(whole.Touched, isOutside) {
		p.add(whole)
		return
	}
	for i := range whole.Touched {
		part := whole
		part.Touched = whole.Touched[i : i+1 : i+1]
		p.add(part)
	}
}

// addFileless adds the reading of a service, or an action for a command that touches nothing.
func (p *parts) addFileless(part Action) {
	cmd := part.Shell
	part.Touched, part.Effect, part.Reach = nil, cmd.Effect, catalog.Service
	switch {
	case cmd.Fetches != nil:
		for i := range cmd.Fetches {
			fetch := part
			fetch.URLs = append(slices.Clip(part.URLs), cmd.Fetches[i])
			p.add(fetch)
		}
	case cmd.ReadsService:
		p.add(part)
	case len(cmd.Touches) == 0:
		part.Reach = catalog.NoFile
		p.add(part)
	}
}

// partFor returns the action for one of a command's files, if that needs one.
func (p *parts) partFor(whole Action, touch shell.Touch) (part Action, isPart bool) {
	cmd := whole.Shell
	part = whole
	part.Effect, part.Reach, part.Folders = touch.Effect, catalog.ItsPaths, touch.Folder
	part.Touched, part.Named = []paths.Path{touch.Path}, slices.Clip(touch.Named)
	// The allow of a launcher is for what it starts here, and not for that command's files elsewhere.
	if cmd.Launched && !cmd.Remote && !touch.Path.In(p.frame.Root) {
		part.Optional = false
	}
	switch {
	case cmd.Kind == shell.Redirect:
		part.Effect = cmd.Effect // What find -delete removes counts as a redirect with the effect Runs.
		return part, true
	case cmd.Effect != catalog.Runs:
		whole.Effect, whole.Touched = cmd.Effect, nil
	case touch.IsIncidental:
		return part, false
	case touch.Effect == catalog.Edits:
		part.Effect, part.ChangesFiles, part.Paths = catalog.Runs, true, part.Touched
	}
	if touch.IsAbsolute && part.Origin == nil && !touch.Path.In(p.frame.Root) {
		// An allow that has all the command's words names this file too.
		part.Origin = new(whole)
		part.Origin.MustNameOption = true
	}
	return part, true
}

// addTouch adds the action for one file, or with mayShare adds the file to an earlier one.
func (p *parts) addTouch(part Action, mayShare bool) {
	own := p.actions[p.first:]
	if len(own) >= maxTouchActions {
		part.Touched, part.Optional = []paths.Path{paths.Bad("…", paths.TooLarge)}, own[0].Optional && part.Optional
	}
	at := -1
	if mayShare {
		at = slices.IndexFunc(own, func(a Action) bool { return p.goTogether(&a, &part) })
	}
	if at < 0 {
		p.add(part)
		return
	}
	shared := &own[at]
	shared.Touched, shared.Named = append(shared.Touched, part.Touched...), append(shared.Named, part.Named...)
	shared.Folders = shared.Folders || part.Folders
	if shared.ChangesFiles {
		shared.Paths = shared.Touched
	}
}

// goTogether reports whether two actions do the same in the root, or in one folder.
func (p *parts) goTogether(a, b *Action) bool {
	if a.Effect != b.Effect || a.ChangesFiles != b.ChangesFiles || a.Optional != b.Optional || len(a.Touched) == 0 {
		return false
	}
	first, second := a.Touched[0], b.Touched[0]
	inOneFolder := first.Kind == second.Kind && (first.Kind == paths.Unreadable || first.Parent() == second.Parent())
	return inOneFolder || first.In(p.frame.Root) && second.In(p.frame.Root)
}
