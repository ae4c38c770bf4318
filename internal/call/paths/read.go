package paths

import (
	"strings"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/call/byteset"
)

// Frame holds the directories that paths are resolved against.
type Frame struct {
	Root Path // where relative paths start; Unrooted if there is none
	Home Path // what "~" means; unreadable if there is none
}

// IsOutsideProject reports whether p is outside the root, or the root is no project at
// all but holds home.
func (f *Frame) IsOutsideProject(p Path) bool { return !p.In(f.Root) || f.Home.In(f.Root) }

// Unrooted is the root of a tool that has none.
var Unrooted = Path{Kind: Relative}

// Read reads a path strictly, as an allow needs: whatever could mean two things
// is unreadable. The result shares no memory with raw.
func (f *Frame) Read(raw []byte) Path { return f.read(string(raw)) }

func (f *Frame) read(text string) Path {
	if p, isPlain := f.readPlain(text); isPlain {
		return p
	}
	return f.readSegments(text)
}

// readSegments is Read for any path.
func (f *Frame) readSegments(text string) Path {
	base, rest := f.splitBase(text)
	switch {
	case base.Kind == Unreadable:
		return Bad(text, base.Fault)
	case strings.Contains(rest, "\x00") || !utf8.ValidString(rest):
		return Bad(text, BadBytes)
	case base.Kind == Windows:
		rest = strings.ReplaceAll(rest, `\`, "/")
	case strings.Contains(rest, `\`):
		return Bad(text, Backslash)
	}

	var clean strings.Builder
	clean.Grow(len(base.Clean) + len("/") + len(rest))
	clean.WriteString(base.Clean)
	for segment := range strings.SplitSeq(rest, "/") {
		switch {
		case segment == "" || segment == ".":
		case segment == "..":
			// Where it leads depends on whether the segment before is a symbolic link.
			return Bad(text, DotDot)
		case base.Kind == Windows && oddOnWindows(segment):
			return Bad(text, OddWindows)
		default:
			clean.WriteByte('/')
			clean.WriteString(segment)
		}
	}
	return newPath(clean.String(), base.Kind)
}

func newPath(clean string, kind Kind) Path {
	return Path{Clean: clean, Folded: Fold(clean), Kind: kind}
}

// readPlain is the fast path of Read and Guess, which agree on the usual path: one that is
// already in the form of Clean, from the top or from the root. Every word of a shell line is read
// as a path, and such a one costs one pass and one allocation. It is always safe to return false.
func (f *Frame) readPlain(text string) (p Path, isPlain bool) {
	rest, isAbsolute := strings.CutPrefix(text, "/")
	if !isAbsolute {
		rest = strings.TrimPrefix(text, "./")
	}
	isPlain, isFolded := checkSegments(rest)
	switch {
	case isPlain && isAbsolute:
		p.Clean, p.Kind = text, POSIX
	case isPlain && (f.Root.Kind == POSIX || f.Root.Kind == Relative):
		p.Clean, p.Kind = f.Root.Clean+"/"+rest, f.Root.Kind
		isFolded = isFolded && f.Root.Folded == f.Root.Clean
	default:
		return Path{}, false
	}
	if p.Folded = p.Clean; !isFolded {
		p.Folded = Fold(p.Clean)
	}
	return p, true
}

var plainCharacters = byteset.Of("abcdefghijklmnopqrstuvwxyz0123456789-_.,=+@ ")

// checkSegments reports whether each segment of text is a name that means only itself, and
// whether they are all in lower case.
func checkSegments(text string) (isPlain, isFolded bool) {
	start, isFolded := 0, true
	for i := range len(text) {
		switch c := text[i]; {
		case plainCharacters[c]:
		case isUpper(c):
			isFolded = false
		case c == '/' && isName(text[start:i]):
			start = i + 1
		default:
			return false, false
		}
	}
	return isName(text[start:]), isFolded
}

func isName(segment string) bool { return segment != "" && segment != "." && segment != ".." }

// splitBase splits text into the directory that it starts from and the rest.
// If that directory is unknown, base is unreadable and rest is all of text.
func (f *Frame) splitBase(text string) (base Path, rest string) {
	switch {
	case strings.HasPrefix(text, "/"):
		return Path{Kind: POSIX}, text
	case strings.HasPrefix(text, `\`):
		return Path{Fault: Backslash}, text
	case startsWithDrive(text):
		drive, rest := text[:2], text[2:]
		if !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, `\`) {
			// "C:name" starts from the current directory of that drive.
			return Path{Fault: OddWindows}, text
		}
		return Path{Kind: Windows, Clean: "/" + drive}, rest
	case text == "~" || strings.HasPrefix(text, "~/"):
		if f.Home.Kind == Unreadable {
			return Path{Fault: NoHome}, text
		}
		return f.Home, text[1:]
	case strings.HasPrefix(text, "~"):
		return Path{Fault: OtherHome}, text
	case f.Root.Kind == Unreadable:
		return Path{Fault: LostDir}, text
	}
	return f.Root, text
}

// startsWithDrive reports whether text starts with a letter and a colon.
func startsWithDrive(text string) bool {
	return len(text) >= 2 && text[1] == ':' && (isUpper(text[0]) || isLower(text[0]))
}

// oddOnWindows reports whether Windows may take a segment for another name. It
// reads ":" as a data stream and "~" as a short name, and drops dots and spaces
// at the end.
func oddOnWindows(segment string) bool {
	return strings.ContainsAny(segment, ":~") || strings.TrimRight(segment, ". ") != segment
}

// IsAnchored reports whether text starts at the top, at a drive or at a home directory.
func IsAnchored(text string) bool {
	return strings.IndexAny(text, `/\~`) == 0 || startsWithDrive(text) && strings.IndexAny(text[2:], `/\`) == 0
}
