package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// anyPath reports whether test holds for one of the action's own paths, either
// as it was read or as it was most likely meant.
func (s subject) anyPath(test func(paths.Path) bool) bool {
	for _, p := range s.action.Paths {
		if test(p) {
			return true
		}
		if text, ok := s.ambiguousText(p); ok {
			likely := s.call.Frame.Guess(text)
			likely.Moved = p.Moved
			if test(likely) {
				return true
			}
		}
	}
	return s.action.Shell == nil && slices.ContainsFunc(s.action.Named, test)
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

// touchesProtected reports whether the action names a protected path, or
// removes or moves a directory above one.
func touchesProtected(s subject) bool {
	if len(s.protected) == 0 {
		return false
	}
	if cmd := s.action.Shell; cmd != nil {
		// A crowded line may name paths that Names leaves out.
		return cmd.Line.TooManyDirs || slices.ContainsFunc(cmd.Names(), s.reachesProtected) || s.anyPath(s.reachesProtected)
	}
	return s.anyPath(func(p paths.Path) bool {
		if s.reachesProtected(p) {
			return true
		}
		// A tool such as delete_directory also removes all that is below its path.
		p.Moved = true
		return s.reachesProtected(p) && catalog.NameHasWord(s.call.Tool, catalog.RemovingWords)
	})
}

func (s subject) reachesProtected(p paths.Path) bool {
	return slices.ContainsFunc(s.protected, func(dir paths.Dir) bool { return dir.Reaches(&p, s.call.Frame) })
}
