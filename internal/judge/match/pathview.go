package match

import (
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// A pathView says which of an action's paths a rule's directory and name speak of.
type pathView uint8

const (
	ownPaths     pathView = iota // the action's Paths, for a rule without "does"
	everyDir                     // for a command, every directory that it may run in
	touchedPaths                 // what the action reads or edits
	pathViews                    // how many there are
)

func (r *Rule) view() pathView {
	switch r.does {
	case 0:
		return ownPaths
	case catalog.Runs:
		return everyDir
	default:
		return touchedPaths
	}
}

// forAllow returns the view in which an allow sees one action. One for anything under a
// directory covers all that an allow for editing there would.
func (view pathView) forAllow(a *call.Action, hasCommand bool) pathView {
	if view == everyDir && !hasCommand && a.Effect != catalog.Runs {
		return touchedPaths
	}
	return view
}
