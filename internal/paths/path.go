// Package paths reads and compares file paths by their segments. Only
// Resolve touches the disk.
package paths

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Kind says what a path is measured from. Paths of different kinds cannot be
// compared.
type Kind uint8

// The kinds of path.
const (
	Unreadable Kind = iota
	POSIX
	Windows  // the first segment is the drive
	Relative // measured from a root that nobody has named
)

// Path is a path in canonical form. The zero value is unreadable.
type Path struct {
	// Clean has a slash before each segment, so the top is "". For an
	// unreadable path it is the text as given.
	Clean string
	// Folded is Clean without differences of case and Unicode form.
	Folded string
	Kind   Kind
	Fault  Fault
	// Moved says that the call moves or removes the path, and so all below it.
	Moved bool
}

// Fault is why a path is unreadable.
type Fault uint8

// The faults.
const (
	NotText Fault = iota
	DotDot
	BadBytes
	Backslash
	OtherHome
	NoHome
	OddWindows
	Expanded
	LostDir
	BadLink
)

// Advice says how to write the path so that it can be read.
func (f Fault) Advice() string {
	return [...]string{
		NotText:    "give it as a string",
		DotDot:     `give it without ".."`,
		BadBytes:   "give it as UTF-8 text without NUL",
		Backslash:  "give it with forward slashes",
		OtherHome:  `give it in full, without "~name"`,
		NoHome:     `give it in full, without "~"`,
		OddWindows: `give its full name from the drive, with no ":", "~", or dot or space at the end of a segment`,
		Expanded:   "give it without variables, substitutions or globs",
		LostDir:    `give an absolute path, or use one leading "cd DIR &&"`,
		BadLink:    "its symbolic links cannot be followed, so give the real path",
	}[f]
}

// Bad returns an unreadable path.
func Bad(text string, why Fault) Path { return Path{Clean: text, Fault: why} }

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

// Parent returns the directory that holds p. The top is its own parent.
func (p Path) Parent() Path {
	clean, folded := strings.LastIndexByte(p.Clean, '/'), strings.LastIndexByte(p.Folded, '/')
	if clean < 0 || folded < 0 || clean == 0 && p.Kind == Windows {
		return p
	}
	return Path{Clean: p.Clean[:clean], Folded: p.Folded[:folded], Kind: p.Kind}
}

// Shared returns the deepest directory that holds both p and other, which must
// be of one kind. It is unreadable if they are on different drives.
func (p Path) Shared(other Path) Path {
	mine, theirs := p.strict(), other.strict()
	for mine != "" && theirs != "" {
		segment, rest := Next(mine)
		theirSegment, theirRest := Next(theirs)
		if segment != theirSegment {
			break
		}
		mine, theirs = rest, theirRest
	}
	up := strings.Count(mine, "/")
	if up > p.Depth() {
		return Path{}
	}
	for range up {
		p = p.Parent()
	}
	return p
}

// In reports whether p is dir or lies below it, as an allow compares.
func (p Path) In(dir Path) bool {
	_, ok := Below(p.strict(), dir.strict())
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
	if n := len(dir); len(path) >= n && (len(path) == n || path[n] == '/') && path[:n] == dir {
		return path[n:], true
	}
	return "", false
}

// Next splits the first segment off a non-empty path in the form of Path.Clean.
func Next(path string) (segment, rest string) {
	for i := 1; i < len(path); i++ {
		if path[i] == '/' {
			return path[1:i], path[i:]
		}
	}
	return path[1:], ""
}

func (p Path) strict() string {
	if p.Kind == Windows {
		return windowsLower(p.Clean)
	}
	return p.Clean
}

// windowsLower joins only true pairs of upper and lower case: on Windows the
// Kelvin sign is not a K.
func windowsLower(s string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); unicode.ToUpper(lower) == r {
			return lower
		}
		return r
	}, s)
}

// Fold removes differences of case and Unicode form.
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(windowsLower(s))))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
