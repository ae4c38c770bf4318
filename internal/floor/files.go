package floor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// anyPath reports whether test holds for one of the action's own paths, either
// as it was read or as it was most likely meant.
func (s subject) anyPath(test func(paths.Path) bool) bool {
	for _, p := range s.action.Paths {
		if test(p) {
			return true
		}
		if text, ok := s.ambiguousText(p); ok {
			likely := s.call.Frame.Paper(text)
			likely.Moved = p.Moved
			if test(likely) {
				return true
			}
		}
	}
	return false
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
		return cmd.Line.Crowded || slices.ContainsFunc(cmd.Names(), s.reachesProtected) || s.anyPath(s.reachesProtected)
	}
	return s.anyPath(func(p paths.Path) bool {
		if s.reachesProtected(p) {
			return true
		}
		// A tool such as delete_directory also removes all that is below its path.
		p.Moved = true
		return s.reachesProtected(p) && nameHasWord(s.call.Tool, removingWords)
	})
}

func (s subject) reachesProtected(p paths.Path) bool {
	return slices.ContainsFunc(s.protected, func(dir paths.Dir) bool { return dir.Reaches(&p, s.call.Frame) })
}

// writesStartupFile reports whether the action may write a file that later runs
// by itself.
func writesStartupFile(s subject) bool {
	cmd := s.action.Shell
	if s.anyPath(isStartupFile) {
		isRedirect := cmd != nil && cmd.Kind == shell.Redirect
		if isRedirect || !nameHasWord(s.call.Tool, readingWords) {
			return true
		}
	}
	if cmd == nil {
		return false
	}
	for _, word := range writtenWords(cmd) {
		if slices.ContainsFunc(cmd.AppendNamed(nil, word), isStartupFile) || endsInStartupFile(word) {
			return true
		}
	}
	return false
}

// writtenWords returns the words that may name a file that cmd writes.
func writtenWords(cmd *shell.Command) []shell.Word {
	switch {
	case cmd.Kind == shell.Redirect:
		return cmd.Words
	case writers[cmd.Name]:
		return cmd.Args()
	case cmd.Name == "sed" && shell.AnySpells(cmd.Args(), "-i", "-I", "--in-place"):
		return cmd.Args()
	}
	return nil
}

// endsInStartupFile judges a word by its text alone, which shows the file even
// if the directory is unknown, as in "$dir/.bashrc".
func endsInStartupFile(word shell.Word) bool {
	text := word.Text
	if _, value, ok := strings.Cut(text, "="); ok {
		text = value
	}
	return isStartupFile(paths.Path{Folded: "/" + paths.Fold(text)})
}

// isStartupFile reports whether p is a shell start-up file, a git hook or git's
// configuration. It looks only at p.Folded.
func isStartupFile(p paths.Path) bool {
	path := p.Folded
	// Every path of every call comes here, so each list is searched only if the
	// path has what all of that list's entries start with.
	if strings.HasPrefix(path, "/etc/") {
		for _, file := range systemFiles {
			if _, ok := paths.Below(path, file); ok {
				return true
			}
		}
	}
	if strings.Contains(path, "/.") {
		for _, part := range startupPaths {
			if strings.HasSuffix(path, part) || strings.Contains(path, part+"/") {
				return true
			}
		}
	}
	baseName := path[strings.LastIndexByte(path, '/')+1:]
	return startupFiles[baseName]
}

// nameHasWord reports whether a tool's name has one of the words. A name is
// split at whatever is not a letter and where the case changes, so "read_file"
// and "FSReadFile" have the word "read", and "thread" does not.
func nameHasWord(tool string, words shell.Set) bool {
	var spaced strings.Builder
	runes := []rune(tool)
	for i, r := range runes {
		afterLower := i > 0 && unicode.IsLower(runes[i-1])
		beforeLower := i+1 < len(runes) && unicode.IsLower(runes[i+1])
		if unicode.IsUpper(r) && (afterLower || beforeLower) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	parts := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(word string) bool { return words[word] })
}
