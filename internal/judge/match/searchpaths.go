package match

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// This file searches the two stages of the index that are about paths: "under" and "name".

func (s *search) tryDirs(root *node) bool {
	if !s.restricts {
		view := s.view.forAllow(s.action, s.hasCommand)
		if view == touchedPaths && s.action.Reach == catalog.NoFile {
			return s.tryAllBelow(root, byDir)
		}
		// An allow must hold every path, so the first path leads to it.
		list := allowedPaths(s.action, view)
		return len(list) > 0 && s.tryPath(root, &list[0], false)
	}
	own, named := restrictedPaths(s.action, s.view, s.hasCommand)
	if s.mayHaveAnyPath(own, named) {
		return s.tryAllBelow(root, byDir)
	}
	for i := range own {
		if s.tryPath(root, &own[i], own[i].Kind != paths.Unplaced && s.firesOnUnreadable()) {
			return true
		}
	}
	for i := range named {
		if s.tryPath(root, &named[i], false) {
			return true
		}
	}
	return false
}

// mayHaveAnyPath reports whether every restriction with a path has to be tried.
func (s *search) mayHaveAnyPath(own, named []paths.Path) bool {
	isUnreadable := func(p paths.Path) bool { return p.Kind == paths.Unreadable }
	return s.firesOnUnreadable() && (mayHaveAnyPath(s.call, s.action, len(own)+len(named) == 0, s.forEveryTool) ||
		slices.ContainsFunc(own, isUnreadable) || slices.ContainsFunc(named, isUnreadable))
}

// tryPath tries the directories that may hold a path, from each anchor in turn.
// mustCompare says that a restriction fires on a path that it cannot compare.
func (s *search) tryPath(root *node, p *paths.Path, mustCompare bool) bool {
	for n := root.firstChild; n != nil; n = n.nextSibling {
		base := s.call.Frame.Base(paths.Anchor(slices.Index(anchorKeys[:], n.key)))
		if p.Kind == base.Kind && s.tryPathFrom(n, &base, p) {
			return true
		}
		if p.Kind != base.Kind && mustCompare && s.tryAll(n) {
			return true
		}
	}
	return false
}

func (s *search) tryAll(n *node) bool { return s.try(n, byDir) || s.tryAllBelow(n, byDir) }

// tryPathFrom tries the directories below the node of one anchor, which stands for base.
func (s *search) tryPathFrom(n *node, base, p *paths.Path) bool {
	rest, inBase := paths.Below(p.Folded, base.Folded)
	if !inBase {
		mayLeadThere := p.TakesAllBelow() && base.Near(*p) || p.Glob && paths.GlobMayLeadTo(p.Folded, base.Folded)
		return s.restricts && mayLeadThere && s.tryAll(n)
	}
	return s.trySegments(n, rest, p)
}

// trySegments tries n, and then the directories below it along the rest of a path.
func (s *search) trySegments(n *node, rest string, p *paths.Path) bool {
	for !s.try(n, byDir) {
		if rest == "" {
			return p.TakesAllBelow() && s.restricts && s.tryAllBelow(n, byDir)
		}
		var segment string
		segment, rest = paths.Next(rest)
		if p.Glob && paths.HasGlob(segment) {
			for child := n.firstChild; child != nil; child = child.nextSibling {
				if paths.GlobMatches(segment, child.key) && s.trySegments(child, rest, p) {
					return true
				}
			}
			return false
		}
		n = n.child(segment)
		if n == nil {
			return false
		}
	}
	return true
}

func (s *search) tryNames(root *node) bool {
	if s.try(root.child(prefixes), byName) {
		return true
	}
	if !s.restricts {
		list := allowedPaths(s.action, s.view.forAllow(s.action, s.hasCommand))
		return len(list) > 0 && s.tryPatterns(root, list[0].LastSegment(), byName)
	}
	own, named := restrictedPaths(s.action, s.view, false)
	isGlob := func(p paths.Path) bool { return p.Glob }
	if s.mayHaveAnyPath(own, named) || slices.ContainsFunc(own, isGlob) || slices.ContainsFunc(named, isGlob) {
		return s.tryAllBelow(root, byName)
	}
	// Many paths share their segments, and each pattern is tried once.
	tried := map[*node]bool{}
	tryOnce := func(n *node) bool {
		if tried[n] || n.firstRule == nil && n.nextStage == nil {
			return false
		}
		tried[n] = true
		return s.try(n, byName)
	}
	for _, list := range [...][]paths.Path{own, named} {
		for i := range list {
			for segment := range strings.SplitSeq(list[i].Folded, "/") {
				if eachPattern(root, segment, tryOnce) {
					return true
				}
			}
		}
	}
	return false
}
