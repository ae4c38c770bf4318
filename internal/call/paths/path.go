// Package paths reads and compares file paths by their segments.
//
// An allow must be sure of a path and a deny must not miss one, so most
// operations come in pairs. Frame.Read, Path.In and Dir.Holds are strict, for an
// allow. Frame.Guess, Path.Near and Dir.Reaches are generous, for a deny. Only
// resolve.go, expand.go, links.go and places.go touch the disk.
package paths

import "strings"

// Kind says what a path starts from. Paths of different kinds cannot be
// compared.
type Kind uint8

// The kinds of path.
const (
	Unreadable Kind = iota
	POSIX
	Windows  // the first segment is the drive
	Relative // it starts from a root that nobody has named
	Unplaced // only the end of a path, whose start is unknown
)

// Path is a path in canonical form. The zero value is unreadable.
type Path struct {
	// Clean has a slash before each segment, so the top is "". For an
	// unreadable path it is the text as given.
	Clean string
	// Folded is Clean without differences of case and Unicode form.
	Folded string
	Kind   Kind
	// Fault is meaningful only if Kind is Unreadable.
	Fault Fault
	// Moved says that the call moves or removes the path, and so all below it.
	Moved bool
	// Glob says that segments may be patterns that a shell expands. Only a deny meets such a path.
	Glob bool
	Use  Use
}

// Use is a set of things that a call does with a path which it names. Only the floor,
// denies and asks look at it.
type Use uint8

// The uses.
const (
	Opened       Use = 1 << iota // its content may be read or changed
	Changed                      // it is written or removed
	MaybeChanged                 // it is written if it is a file and not a branch, or if a copy goes into a folder
	ReadsBelow                   // if it is a folder, all that is in it may be read
	Uncertain                    // a search may or may not report it
	SurelyRead                   // the catalog says that the command reads it
)

// TakesAllBelow reports whether the call moves, removes or reads all that is below the path.
func (p Path) TakesAllBelow() bool { return p.Moved || p.Use&ReadsBelow != 0 }

// Plain returns the path without what a call does with it.
func (p Path) Plain() Path {
	return Path{Clean: p.Clean, Folded: p.Folded, Kind: p.Kind, Fault: p.Fault}
}

// renamed returns another name of p, with what the call does with p.
func (p Path) renamed(name Path) Path {
	name.Moved, name.Glob, name.Use = p.Moved, p.Glob && name.Kind != Unreadable, p.Use
	return name
}

// Child returns the path of a name in the folder p.
func (p Path) Child(name string) Path {
	child := Path{Clean: p.Clean + "/" + name, Kind: p.Kind}
	if folded := Fold(name); folded == name && p.Folded == p.Clean {
		child.Folded = child.Clean // They can share their memory.
	} else {
		child.Folded = p.Folded + "/" + folded
	}
	return child
}

// Fault is why a path is unreadable.
type Fault uint8

// The faults.
const (
	NotText         Fault = iota // the value is not a JSON string
	DotDot                       // it has a ".." segment
	BadBytes                     // it has NUL or invalid UTF-8
	Backslash                    // it has a backslash that is not known to be a separator
	OtherHome                    // it starts with "~name"
	NoHome                       // it starts with "~", and home is unknown
	OddWindows                   // Windows may take it for another name
	Expanded                     // a shell would expand it
	LostDir                      // it is relative, and the working directory is unknown
	BadLink                      // its symbolic links cannot be followed
	TooLarge                     // it is a glob or a search in a folder that is too large to look through
	LooksLikeOption              // a glob matches it, and it starts with a dash
	Missing                      // it is relative and does not exist, so its tool looks for that name in other folders
	InHistory                    // a shell would expand it, but git looks it up only in the repository
)

// Advice says how to write the path so that it can be read.
func (f Fault) Advice() string {
	return [...]string{
		NotText:         "give it as a string",
		DotDot:          `give it without ".."`,
		BadBytes:        "give it as UTF-8 text without NUL",
		Backslash:       "give it with forward slashes",
		OtherHome:       `give it in full, without "~name"`,
		NoHome:          `give it in full, without "~"`,
		OddWindows:      `give its full name from the drive, with no ":", "~", or dot or space at the end of a segment`,
		Expanded:        "give it without variables, substitutions or globs",
		LostDir:         `give an absolute path, or use one leading "cd DIR &&"`,
		BadLink:         "its symbolic links cannot be followed, so give the real path",
		TooLarge:        "it stands for too many files to look through, so name a smaller folder",
		LooksLikeOption: `a program would take it for an option, so start the pattern with "./"`,
		Missing:         "no such file is there, so give its absolute path",
		InHistory:       "give it without variables, substitutions or globs",
	}[f]
}

// Bad returns an unreadable path.
func Bad(text string, why Fault) Path { return Path{Clean: text, Fault: why} }

// IsInHistory reports whether p stands for a file in a repository's history that may have any
// name. The repository's folder is then named beside it.
func (p Path) IsInHistory() bool { return p.Kind == Unreadable && p.Fault == InHistory }

// String returns the path as a person or a rule would write it.
func (p Path) String() string {
	switch {
	case p.Kind == Unreadable:
		return p.Clean
	case p.Kind == Relative:
		return "." + p.Clean
	case p.Kind == Windows && p.Depth() == 0:
		return p.Clean[1:] + "/"
	case p.Kind == Windows:
		return p.Clean[1:]
	case p.Clean == "":
		return "/"
	}
	return p.Clean
}

// Depth counts the segments below the top or the drive.
func (p Path) Depth() int {
	n := strings.Count(p.Clean, "/")
	if p.Kind == Windows {
		n--
	}
	return n
}

// Parent returns the directory that holds p. The top and a drive are their own
// parents.
func (p Path) Parent() Path {
	cleanEnd := strings.LastIndexByte(p.Clean, '/')
	foldedEnd := strings.LastIndexByte(p.Folded, '/')
	isDrive := p.Kind == Windows && cleanEnd == 0
	if cleanEnd < 0 || foldedEnd < 0 || isDrive {
		return p
	}
	return Path{Clean: p.Clean[:cleanEnd], Folded: p.Folded[:foldedEnd], Kind: p.Kind}
}

// Shared returns the deepest directory that holds both p and other, which must
// be of one kind. It is unreadable if they are on different drives.
func (p Path) Shared(other Path) Path {
	mine, theirs := p.strictForm(), other.strictForm()
	for mine != "" && theirs != "" {
		segment, rest := Next(mine)
		theirSegment, theirRest := Next(theirs)
		if segment != theirSegment {
			break
		}
		mine, theirs = rest, theirRest
	}
	// What is left of p is the segments that other does not share.
	unshared := strings.Count(mine, "/")
	if unshared > p.Depth() {
		return Path{}
	}
	for range unshared {
		p = p.Parent()
	}
	return p
}

// In reports whether p is dir or lies below it, as an allow compares.
func (p Path) In(dir Path) bool {
	_, ok := Below(p.strictForm(), dir.strictForm())
	return ok && p.Kind == dir.Kind && p.Kind != Unreadable
}

// Near is In as a deny compares: case and Unicode form do not count.
func (p Path) Near(dir Path) bool {
	_, ok := Below(p.Folded, dir.Folded)
	return ok && p.Kind == dir.Kind && p.Kind != Unreadable
}

// Below returns what follows dir in path, if path is dir or lies below it.
// Both are in the form of Path.Clean.
func Below(path, dir string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, dir)
	if !ok || (rest != "" && rest[0] != '/') {
		return "", false
	}
	return rest, true
}

// Next splits the first segment off a non-empty path in the form of Path.Clean.
func Next(path string) (segment, rest string) {
	path = path[1:]
	if slash := strings.IndexByte(path, '/'); slash >= 0 {
		return path[:slash], path[slash:]
	}
	return path, ""
}

// strictForm returns the form of p that an allow compares. Case is ignored only
// on Windows, because other file systems may tell "a" from "A".
func (p Path) strictForm() string {
	if p.Kind == Windows {
		return windowsLower(p.Clean)
	}
	return p.Clean
}
