package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Search says which program's rules a glob follows.
type Search uint8

// The kinds of search. In each, "**" stands for any number of folders.
const (
	ShellGlob   Search = iota // a wildcard matches no leading dot
	FindVisible               // the same, for a program such as rg that follows no link
	FindAll                   // find, which also sees hidden files
	FindLinks                 // the same, for nothing but symbolic links
)

// A Match is a file that a glob stands for.
type Match struct {
	Path
	// Name is the part of the path that the glob matched.
	Name string
	// ViaLink says that this part has a symbolic link, so the file may be anywhere.
	ViaLink bool
}

// The errors of Expand.
var (
	ErrNoFolder = errors.New("the folder does not exist")
	ErrTooLarge = errors.New("the folder is too large to look through")
)

// An Expander looks for the files that globs match on this machine. All its searches
// share one bound on their work. The zero value is ready.
type Expander struct {
	visited, matched int
}

const (
	maxVisited = 50_000
	maxMatched = 4_000
)

// Expand returns the files below dir that a glob matches, in any letter case.
func (e *Expander) Expand(dir Path, glob string, search Search) ([]Match, error) {
	if !dir.isNative() {
		return nil, ErrNoFolder
	}
	if _, err := os.Stat(dir.native()); err != nil {
		return nil, ErrNoFolder
	}
	s := expansion{Expander: e, search: search}
	segments := strings.FieldsFunc(Fold(glob), func(r rune) bool { return r == '/' })
	if search != ShellGlob && s.matches(segments[len(segments)-1], dir.LastSegment()) {
		s.add(Match{Path: dir}) // A search also reports what it starts from.
	}
	s.visit(Match{Path: dir}, segments)
	if e.isSpent() {
		return nil, ErrTooLarge
	}
	return s.found, nil
}

func (e *Expander) isSpent() bool { return e.visited > maxVisited || e.matched > maxMatched }

// An expansion is the search for one glob.
type expansion struct {
	*Expander
	search Search
	found  []Match
}

func (s *expansion) add(m Match) {
	if s.search == FindLinks && !m.ViaLink {
		return
	}
	s.found = append(s.found, m)
	s.matched++
}

// visit matches the rest of a glob's segments below a folder.
func (s *expansion) visit(at Match, segments []string) {
	if len(segments) == 0 {
		s.add(at)
		return
	}
	if segments[0] == "." {
		s.visit(at, segments[1:])
		return
	}
	entries := s.list(at.Path)
	s.visitEntries(at, entries, segments)
}

func (s *expansion) visitEntries(at Match, entries []fs.DirEntry, segments []string) {
	isDeep := segments[0] == "**"
	if isDeep && len(segments) > 1 {
		s.visitEntries(at, entries, segments[1:])
	}
	for _, entry := range entries {
		if s.visited++; s.isSpent() {
			return
		}
		if !s.matches(segments[0], entry.Name()) {
			continue
		}
		isLink := isLink(entry.Type())
		next := Match{at.Child(entry.Name()), strings.TrimPrefix(at.Name+"/"+entry.Name(), "/"), at.ViaLink || isLink}
		// Git's own files are many, and hold neither links nor guarded files.
		if isDeep && entry.IsDir() && entry.Name() != ".git" {
			s.visit(next, segments)
		}
		// Without its option globstar, Bash takes "**" for "*", which follows a link.
		if !isDeep || len(segments) == 1 || isLink && s.search == ShellGlob {
			s.visit(next, segments[1:])
		}
	}
}

func (s *expansion) matches(glob, name string) bool {
	if s.search >= FindAll && strings.HasPrefix(name, ".") {
		return globMatchesAnyName(glob, Fold(name))
	}
	return GlobMatches(glob, Fold(name))
}

// list returns a folder's entries, but no more than would use up the bound. What cannot be
// listed here cannot be listed by the agent either.
func (s *expansion) list(dir Path) []fs.DirEntry {
	// Opening anything but a folder, such as a named pipe, could block.
	folder, err := os.Open(dir.native() + string(filepath.Separator) + ".")
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }() // It was only read.
	entries, _ := folder.ReadDir(maxVisited + 1)
	return entries
}
