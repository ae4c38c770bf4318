package match

import (
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// A pathView says which of an action's paths a rule's directory and name are
// about. That depends on the rule's "does". For "cd api && cp a /tmp/b" in the root /w:
//
//	does          view          compares
//	none          ownPaths      /w/api, the one directory that cp surely runs in
//	run           everyDir      each directory that it may run in, which here is the same
//	read or edit  touchedPaths  /w/api/a and /tmp/b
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

// forAllow returns the view in which an allow sees one action. A rule such as "allow
// anything under /w" has no command, and sees a read or an edit as "allow editing under /w" does.
func (view pathView) forAllow(a *call.Action, hasCommand bool) pathView {
	if a.IsGuardedFile() || view == everyDir && !hasCommand && a.Effect != catalog.Runs {
		return touchedPaths
	}
	return view
}
