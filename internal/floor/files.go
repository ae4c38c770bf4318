package floor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// sight is what a row looks at.
type sight struct {
	call      *call.Call
	action    *call.Action
	protected []paths.Dir
}

// anyPath tests the action's own paths, as read and on paper.
func (s sight) anyPath(test func(paths.Path) bool) bool {
	for _, p := range s.action.Paths {
		if test(p) {
			return true
		}
		text := p.Clean
		if p.Kind != paths.Unreadable {
			// As read, a leading $HOME is a directory of that name in the root.
			if text = strings.TrimPrefix(text, s.call.Frame.Root.Clean); !strings.HasPrefix(text, "/$") {
				continue
			}
			text = text[1:]
		} else if s.action.Shell != nil {
			continue // the command names it, from the right directory
		}
		paper := s.call.Frame.Paper(text)
		if paper.Moved = p.Moved; test(paper) {
			return true
		}
	}
	return false
}

func touchesProtected(s sight) bool {
	if len(s.protected) == 0 {
		return false
	}
	reaches := func(p paths.Path) bool {
		return slices.ContainsFunc(s.protected, func(dir paths.Dir) bool { return dir.Reaches(&p, s.call.Frame) })
	}
	if cmd := s.action.Shell; cmd != nil {
		// A crowded line may name paths that are not in the list.
		return cmd.Line.Crowded || slices.ContainsFunc(cmd.Names(), reaches) || s.anyPath(reaches)
	}
	return s.anyPath(func(p paths.Path) bool {
		inside := reaches(p)
		p.Moved = true
		return inside || reaches(p) && hasWord(s.call.Tool, removingWords)
	})
}

func writesStartup(s sight) bool {
	cmd := s.action.Shell
	var words []shell.Word
	switch {
	case cmd == nil:
		return s.anyPath(isStartup) && !hasWord(s.call.Tool, readingWords)
	case s.anyPath(isStartup) && (cmd.Kind == shell.Redirect || !hasWord(s.call.Tool, readingWords)):
		return true
	case cmd.Kind == shell.Redirect:
		words = cmd.Words
	case writers[cmd.Name], cmd.Name == "sed" && shell.AnySpells(cmd.Args(), "-i", "-I", "--in-place"):
		words = cmd.Args()
	}
	for _, word := range words {
		names := cmd.AppendNamed(nil, word)
		// The end of a word tells its file even where its start is unknown.
		names = append(names, paths.Path{Folded: "/" + paths.Fold(word.Text[strings.IndexByte(word.Text, '=')+1:])})
		if slices.ContainsFunc(names, isStartup) {
			return true
		}
	}
	return false
}

func isStartup(p paths.Path) bool {
	path := p.Folded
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
	return startupFiles[path[strings.LastIndexByte(path, '/')+1:]]
}

// hasWord reports whether a tool's name has one of the words, parted by
// punctuation or by a change of case.
func hasWord(tool string, words shell.Set) bool {
	var spaced strings.Builder
	runes := []rune(tool)
	for i, r := range runes {
		if unicode.IsUpper(r) && (i > 0 && unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	parts := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(word string) bool { return words[word] })
}
