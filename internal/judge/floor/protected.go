package floor

import (
	"iter"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// ownPaths returns the action's own paths, both as they are read and as the tool may take them.
func (s subject) ownPaths() iter.Seq[paths.Path] {
	return func(yield func(paths.Path) bool) {
		for _, p := range s.action.Paths {
			if !yield(p) {
				return
			}
			if text, ok := s.ambiguousText(p); ok {
				likely := s.call.Frame.Guess(text)
				likely.Moved = p.Moved
				if !yield(likely) {
					return
				}
			}
		}
		if s.action.Shell == nil {
			slices.Values(s.action.Named)(yield)
		}
	}
}

// ambiguousText returns the text that p was read from, if the tool may take
// that text for some other path than p.
func (s subject) ambiguousText(p paths.Path) (string, bool) {
	if p.Kind == paths.Unreadable {
		// In a shell line it may not start from the root. There it is covered by
		// the command's Names, which start from the right directories.
		return p.Clean, s.action.Shell == nil
	}
	// A leading $HOME was read as a directory of that name in the root, but the
	// tool may expand it.
	belowRoot := strings.TrimPrefix(p.Clean, s.call.Frame.Root.Clean)
	if strings.HasPrefix(belowRoot, "/$") {
		return belowRoot[1:], true
	}
	return "", false
}

// protectedPath finds a protected path that the action names, or a directory above one
// that it removes or moves. It asks if the action only may reach one.
func (s subject) protectedPath() (worst Finding) {
	if len(s.protected) == 0 {
		return worst
	}
	// A tool such as delete_directory also removes all that is below its path.
	removes := s.action.Shell == nil && s.action.Effect != catalog.Reads && catalog.NameHasWord(s.call.Tool, catalog.RemovingWords)
	isDenied := func(p paths.Path) bool {
		p.Moved = p.Moved || removes
		for i := range s.protected {
			reaches := s.protected[i].Reaches(&p, s.call.Frame)
			if reaches && p.Use&paths.Uncertain == 0 {
				worst = Finding{Reason: &protectedPath, Denies: true, Word: p.String()}
				return true
			}
			if reaches || s.protected[i].IsReadWith(&p, s.call.Frame) {
				worst = Finding{Reason: &nearProtectedPath, Word: p.String()}
			}
		}
		return false
	}
	if slices.ContainsFunc(s.action.Names, isDenied) {
		return worst
	}
	for p := range s.ownPaths() {
		if isDenied(p) {
			break
		}
	}
	return worst
}
