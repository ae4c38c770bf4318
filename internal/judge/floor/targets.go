package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// programDanger returns the worst of a command's own dangers.
func (s *subject) programDanger() (worst Finding) {
	if s.action.Shell == nil {
		return worst
	}
	for _, danger := range s.action.Shell.Dangers {
		word, applies := s.findTarget(danger)
		found := Finding{Reason: danger.Reason, Denies: danger.Reason.Deny && !danger.InDoubt, InDoubt: danger.InDoubt, Word: word}
		if applies && (worst.Reason == nil || found.Denies && !worst.Denies) {
			worst = found
		}
	}
	return worst
}

// deleteElsewhere finds a recursive delete outside both the root and the temporary folder.
func (s *subject) deleteElsewhere() Finding {
	a := s.action
	isRecursive := func(danger argv.Danger) bool { return danger.Target == catalog.Broad && !danger.InDoubt }
	deletesBelow := a.Shell != nil && (a.Shell.DeletesBelow || a.ChangesFiles && slices.ContainsFunc(a.Shell.Dangers, isRecursive))
	// An optional action with another name has an alias, which may look as if it were elsewhere.
	if !deletesBelow || a.Shell.Remote || a.Optional && a.IsOtherName || !s.isOwnView {
		return Finding{}
	}
	for _, p := range a.Touched {
		isSafe := p.In(s.call.Frame.Root) || slices.ContainsFunc(s.call.TempDirs, p.In)
		if !isSafe {
			return Finding{Reason: &deletesElsewhere, Word: p.String()}
		}
	}
	return Finding{}
}

// findTarget returns the word that a danger is about, and reports whether it applies: that
// one of its operands is the kind of path that it names, if it names one.
func (s *subject) findTarget(danger argv.Danger) (word string, applies bool) {
	isTarget := func(w argv.Word) bool {
		switch danger.Target {
		case catalog.Vital:
			return s.coversVital(w)
		case catalog.VitalOrRoot:
			return s.coversVital(w) || w.Plain == len(w.Text) && s.namesRoot(w)
		case catalog.Broad:
			// In "rm $f", the one unknown word is taken for a file, and not for "-r" as well.
			return s.coversVital(w) || s.isBroad(w) || isUnknown(w) && !danger.InDoubt
		default:
			return s.mayBeWholeTree(w)
		}
	}
	if i := slices.IndexFunc(danger.Operands, isTarget); i >= 0 {
		return danger.Operands[i].Text, true
	}
	return danger.Word, danger.Target == catalog.AnyTarget
}

// isUnknown reports whether a word comes from an unknown variable or substitution, or from a search.
func isUnknown(w argv.Word) bool {
	return w.Search != paths.ShellGlob || w.Expanded && w.Tail == "" && (w.Plain < len(w.Text) || !strings.HasPrefix(w.Text, "~/"))
}

// namesRoot reports whether a word is the tool's root, or a directory above it.
func (s *subject) namesRoot(w argv.Word) bool {
	holdsRoot := func(p paths.Path) bool { return !p.Glob && s.call.Frame.Root.Near(p) }
	return slices.ContainsFunc(s.action.Shell.AppendNamed(nil, w), holdsRoot)
}

// isVital reports whether p is the top, home, or a directory above home.
func (s *subject) isVital(p paths.Path) bool {
	return isAbsolute(p) && p.Depth() == 0 || s.call.Frame.Home.Near(p)
}

func isAbsolute(p paths.Path) bool { return p.Kind == paths.POSIX || p.Kind == paths.Windows }

// coversVital reports whether a word is a vital directory, or all that is in one.
func (s *subject) coversVital(w argv.Word) bool {
	isWholeAndVital := func(p paths.Path) bool { return p.Moved && !p.Glob && s.isVital(p) }
	return w.Text != "" && slices.ContainsFunc(s.action.Shell.Removed(w), isWholeAndVital)
}

// isBroad reports whether removing a word takes the working directory, the root, a
// top-level directory, or an unknown part of a vital one.
func (s *subject) isBroad(w argv.Word) bool {
	named, rest := w.Split()
	takesAll := rest == "" && named != "" || w.IsEverything()
	isNearTheTop := func(p paths.Path) bool {
		if w.Tail != "" {
			return p.Kind == paths.Unreadable || s.isVital(p)
		}
		return p.Kind == paths.Unreadable || isAbsolute(p) && p.Depth() == 1
	}
	return takesAll && onlyDots(named) ||
		slices.ContainsFunc(s.action.Shell.AppendNamed(nil, argv.Literal(named)), isNearTheTop) ||
		slices.ContainsFunc(s.action.Shell.Removed(w), s.takesRoot)
}

// takesRoot reports whether removing p removes the tool's root.
func (s *subject) takesRoot(p paths.Path) bool {
	root := paths.Dir{Anchor: paths.AtRoot}
	isNoDeeper := strings.Count(p.Folded, "/") <= strings.Count(s.call.Frame.Root.Folded, "/")
	return p.Moved && isNoDeeper && root.Reaches(&p, s.call.Frame)
}

// mayBeWholeTree reports whether a pathspec of git may be the working directory, the root or more.
func (s *subject) mayBeWholeTree(pathspec argv.Word) bool {
	if pathspec.IsRevision {
		return false
	}
	if pathspec.Expanded && pathspec.Plain < len(pathspec.Text) {
		return onlyDots(pathspec.PlainPrefix())
	}
	// Git expands a quoted star itself, and a colon starts its magic, such as ":/" for the top.
	text := strings.TrimPrefix(strings.TrimPrefix(pathspec.Text, ":/"), ":(top)")
	if strings.HasPrefix(text, ":") || onlyDots(strings.ReplaceAll(text, "*", "")) {
		return true
	}
	return !pathspec.Glob && s.namesRoot(pathspec)
}

// onlyDots reports whether a path is made of "." and ".." alone.
func onlyDots(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), func(s string) bool { return s != "" && s != "." && s != ".." })
}
