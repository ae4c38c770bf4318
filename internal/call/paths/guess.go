package paths

import (
	"bytes"
	"strings"
)

// Guess reads a path generously, as a deny needs, for what it most likely names.
// "..", "~", "~name" and "$HOME" are resolved from the
// text alone, and what Windows ignores in a name is dropped. The result is
// unreadable only if the directory that it starts from is unknown.
func (f *Frame) Guess(raw string) Path {
	if p, isPlain := f.readPlain(raw); isPlain {
		return p
	}
	return f.guessSegments(raw)
}

// guessSegments is Guess for any path.
func (f *Frame) guessSegments(raw string) Path {
	raw, _, _ = strings.Cut(raw, "\x00") // A program written in C stops reading here.
	for _, home := range []string{"$HOME", "${HOME}"} {
		if rest, ok := Below(raw, home); ok {
			raw = "~" + rest
		}
	}
	base, rest := f.guessBase(raw)
	if base.Kind == Unreadable {
		return Bad(raw, base.Fault)
	}
	if base.Kind == Windows {
		rest = strings.ReplaceAll(rest, `\`, "/")
	}

	clean := make([]byte, 0, len(base.Clean)+len("/")+len(rest))
	clean = append(clean, base.Clean...)
	for segment := range strings.SplitSeq(rest, "/") {
		if segment == ".." {
			clean = goUp(clean, base.Kind)
			continue
		}
		if base.Kind == Windows {
			segment, _, _ = strings.Cut(segment, ":")
			segment = strings.TrimRight(segment, ". ")
		}
		if segment != "" && segment != "." {
			clean = append(clean, '/')
			clean = append(clean, segment...)
		}
	}
	return newPath(string(clean), base.Kind)
}

// guessBase is splitBase with a guess where that gives up. "~name" is taken to
// be next to home, and `\name` and "C:name" to be in the root.
func (f *Frame) guessBase(text string) (base Path, rest string) {
	base, rest = f.splitBase(text)
	switch {
	case base.Kind != Unreadable:
		return base, rest
	case base.Fault == OtherHome && f.Home.Kind != Unreadable:
		return f.Home.Parent(), text[1:]
	case (base.Fault == Backslash || base.Fault == OddWindows) && f.Root.Kind != Unreadable:
		return f.Root, text
	}
	return base, rest
}

// goUp applies a ".." segment to a path in the form of Path.Clean.
func goUp(clean []byte, kind Kind) []byte {
	if kind == Relative && (len(clean) == 0 || bytes.HasSuffix(clean, []byte("/.."))) {
		return append(clean, "/.."...) // What is above an unnamed root has no other name.
	}
	slash := bytes.LastIndexByte(clean, '/')
	if slash < 0 || (slash == 0 && kind == Windows) {
		return clean // The top and a drive are their own parents.
	}
	return clean[:slash]
}
