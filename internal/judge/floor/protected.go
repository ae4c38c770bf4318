package floor

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// visitOwnPaths visits the action's own paths, both as they are read and as the tool may take them.
func (s *subject) visitOwnPaths(visit func(paths.Path)) {
	for _, p := range s.action.Paths {
		visit(p)
		if text, ok := s.ambiguousText(p); ok {
			likely := s.call.Frame.Guess(text)
			likely.Moved = p.Moved
			visit(likely)
		}
	}
	if s.action.Shell == nil {
		for _, p := range s.action.Named {
			visit(p)
		}
	}
}

// ambiguousText returns the text that p was read from, if the tool may take
// that text for some other path than p.
func (s *subject) ambiguousText(p paths.Path) (string, bool) {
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
func (s *subject) protectedPath() (worst Finding) {
	if len(s.protected) == 0 {
		return worst
	}
	// A tool such as delete_directory also removes all that is below its path.
	removes := s.action.Shell == nil && s.action.Effect != catalog.Reads && catalog.NameHasWord(s.call.Tool, catalog.RemovingWords)
	check := func(p paths.Path) {
		p.Moved = p.Moved || removes
		for i := 0; i < len(s.protected) && !worst.Denies; i++ {
			switch reaches := s.protected[i].Reaches(&p, s.call.Frame); {
			case reaches && p.Use&paths.Uncertain == 0:
				worst = Finding{Reason: &protectedPath, Denies: true, Word: p.String()}
			case reaches || s.protected[i].IsReadWith(&p, s.call.Frame):
				worst = Finding{Reason: &nearProtectedPath, Word: p.String()}
			}
		}
	}
	for _, p := range s.action.Names {
		check(p)
	}
	s.visitOwnPaths(check)
	return worst
}
