package paths

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// Frame is what paths are measured from.
type Frame struct {
	Root Path // of relative paths; Unrooted if there is none
	Home Path // of "~"; unreadable if there is none
}

// Unrooted is the root of a tool that has none.
var Unrooted = Path{Kind: Relative}

// Read reads a path strictly: whatever could mean two things is unreadable.
// A readable path costs one allocation.
func (f *Frame) Read(raw []byte) Path {
	if isCanonical(raw) {
		text := string(raw)
		return Path{Clean: text, Folded: text, Kind: POSIX}
	}
	return f.clean(raw)
}

func (f *Frame) clean(raw []byte) Path {
	base, rest := f.anchor(raw)
	var stack [256]byte
	buf, fault, ok := base.extend(stack[:0], rest)
	if !ok {
		return Bad(string(raw), fault)
	}
	return build(buf, base.Kind)
}

// isCanonical spots the usual path, which is its own Clean and Folded form.
func isCanonical(raw []byte) bool {
	if len(raw) == 0 || raw[0] != '/' {
		return false
	}
	afterSlash := true
	for _, c := range raw[1:] {
		if c-'A' < 26 || c-1 >= 0x7f || c == '\\' || afterSlash && (c == '/' || c == '.') {
			return false
		}
		afterSlash = c == '/'
	}
	return !afterSlash
}

// anchor splits raw into the directory that it starts from and the rest.
func (f *Frame) anchor(raw []byte) (Path, []byte) {
	switch {
	case len(raw) > 0 && raw[0] == '/':
		return Path{Kind: POSIX}, raw
	case len(raw) > 0 && raw[0] == '\\':
		return Path{Fault: Backslash}, raw
	case len(raw) > 1 && raw[1] == ':' && raw[0]|0x20-'a' < 26:
		if len(raw) == 2 || raw[2] != '/' && raw[2] != '\\' {
			return Path{Fault: OddWindows}, raw
		}
		return Path{Kind: Windows, Clean: "/" + string(raw[:2])}, raw[2:]
	case len(raw) > 1 && raw[0] == '~' && raw[1] != '/':
		return Path{Fault: OtherHome}, raw
	case len(raw) > 0 && raw[0] == '~':
		return Path{Kind: f.Home.Kind, Clean: f.Home.Clean, Fault: NoHome}, raw[1:]
	}
	return Path{Kind: f.Root.Kind, Clean: f.Root.Clean, Fault: LostDir}, raw
}

// extend appends p and the segments of rest to buf.
func (p Path) extend(buf, rest []byte) ([]byte, Fault, bool) {
	switch {
	case p.Kind == Unreadable:
		return nil, p.Fault, false
	case bytes.IndexByte(rest, 0) >= 0 || !utf8.Valid(rest):
		return nil, BadBytes, false
	case bytes.IndexByte(rest, '\\') < 0:
	case p.Kind == Windows:
		rest = bytes.ReplaceAll(rest, []byte(`\`), []byte("/"))
	default:
		return nil, Backslash, false
	}
	buf = append(buf, p.Clean...)
	for len(rest) > 0 {
		n := 0
		for n < len(rest) && rest[n] != '/' {
			n++
		}
		switch segment := rest[:n]; {
		case n == 0 || string(segment) == ".":
		case string(segment) == "..":
			return nil, DotDot, false
		case p.Kind == Windows && oddOnWindows(string(segment)):
			return nil, OddWindows, false
		default:
			buf = append(append(buf, '/'), segment...)
		}
		rest = rest[min(n+1, len(rest)):]
	}
	return buf, 0, true
}

// oddOnWindows reports whether Windows may take a segment for another name.
func oddOnWindows(segment string) bool {
	return strings.ContainsAny(segment, ":~") || strings.TrimRight(segment, ". ") != segment
}

// build makes a Path of its Clean form.
func build(clean []byte, kind Kind) Path {
	var upper, high bool
	for _, c := range clean {
		upper = upper || c-'A' < 26
		high = high || c >= utf8.RuneSelf
	}
	n := len(clean)
	if upper && !high { // both forms share one allocation
		for _, c := range clean[:n] {
			if c-'A' < 26 {
				c |= 0x20
			}
			clean = append(clean, c)
		}
	}
	text := string(clean)
	p := Path{Clean: text[:n], Folded: text[len(text)-n:], Kind: kind}
	if high {
		p.Folded = Fold(text)
	}
	return p
}

// Paper reads a path generously, for what it most likely names: "..", "~",
// "~name" and "$HOME" are resolved on paper, and the oddities of Windows are
// dropped. The result is unreadable only if its start is unknown.
func (f *Frame) Paper(raw string) Path {
	raw, _, _ = strings.Cut(raw, "\x00")
	for _, home := range [...]string{"$HOME", "${HOME}"} {
		if rest, ok := Below(raw, home); ok {
			raw = "~" + rest
		}
	}
	base, tail := f.anchor([]byte(raw))
	rest := raw[len(raw)-len(tail):]
	switch {
	case base.Kind != Unreadable:
	case base.Fault == OtherHome && f.Home.Kind != Unreadable:
		base, rest = f.Home.Parent(), raw[1:]
	case (base.Fault == Backslash || base.Fault == OddWindows) && f.Root.Kind != Unreadable:
		base = f.Root
	default:
		return Bad(raw, base.Fault)
	}
	if base.Kind == Windows {
		rest = strings.ReplaceAll(rest, `\`, "/")
	}
	var stack [256]byte
	buf := append(stack[:0], base.Clean...)
	for segment := range strings.SplitSeq(rest, "/") {
		if base.Kind == Windows && segment != ".." {
			segment, _, _ = strings.Cut(segment, ":")
			segment = strings.TrimRight(segment, ". ")
		}
		switch {
		case segment == "" || segment == ".":
		case segment != "..", base.Kind == Relative && (len(buf) == 0 || bytes.HasSuffix(buf, []byte("/.."))):
			buf = append(append(buf, '/'), segment...)
		default:
			if i := bytes.LastIndexByte(buf, '/'); i > 0 || i == 0 && base.Kind != Windows {
				buf = buf[:i]
			}
		}
	}
	return build(buf, base.Kind)
}
