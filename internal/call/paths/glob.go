package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/byteset"
)

// Where the folder of a glob does not exist, or the disk is not read, a deny meets it by
// what it spells: ".env*" and ".en?" both spell ".env", but a bare "*" spells nothing.

// HasGlob reports whether a segment has a character that is special in a glob.
func HasGlob(segment string) bool { return globCharacters.AnyIn(segment) }

var globCharacters = byteset.Of("*?[")

func isBareStar(segment string) bool { return strings.Trim(segment, "*") == "" }

// GlobMatches reports whether a shell would expand one segment of a glob to a name.
// A glob that cannot be read may match anything.
func GlobMatches(glob, name string) bool {
	if !HasGlob(glob) || glob == name {
		return glob == name
	}
	if strings.HasPrefix(name, ".") && strings.ContainsAny(glob[:1], "*?") {
		return false
	}
	return globMatchesAnyName(glob, name)
}

// globMatchesAnyName is GlobMatches without the rule about a leading dot.
func globMatchesAnyName(glob, name string) bool {
	if strings.Contains(glob, "[:") {
		return true // path.Match does not know classes such as [[:alpha:]].
	}
	if !strings.Contains(glob, "]") {
		return matches(glob, name)
	}
	matched, err := path.Match(strings.ReplaceAll(glob, "[!", "[^"), name)
	return matched || err != nil
}

// matches is path.Match, with false for a bad pattern. A glob in a line is compared with dozens
// of guarded names, and the last byte tells most of them apart.
func matches(pattern, name string) bool {
	if last := len(pattern) - 1; last >= 0 && !wildcardEnds[pattern[last]] && !strings.HasSuffix(name, pattern[last:]) {
		return false
	}
	matched, _ := path.Match(pattern, name)
	return matched
}

var wildcardEnds = byteset.Of("*?]")

// MayLeaveItsDirectory reports whether a glob has a segment that may be "..".
func MayLeaveItsDirectory(glob string) bool {
	for segment := range strings.SplitSeq(glob, "/") {
		if strings.HasPrefix(segment, ".") && GlobMatches(segment, "..") {
			return true
		}
	}
	return false
}

// GlobMayLeadTo reports whether a glob and a directory agree as far as both go. Both are
// in the form of Path.Folded.
func GlobMayLeadTo(glob, dir string) bool {
	for glob != "" && dir != "" {
		var pattern, name string
		pattern, glob = Next(glob)
		name, dir = Next(dir)
		if !GlobMatches(pattern, name) {
			return false
		}
	}
	return true
}

// globReaches reports whether a glob leads into a directory, or is moved and leads to
// one above it. Both are in the form of Path.Folded.
func globReaches(glob, dir string, moved bool) bool {
	spelled := true
	for dir != "" {
		if glob == "" {
			return moved && spelled
		}
		var pattern, name string
		pattern, glob = Next(glob)
		name, dir = Next(dir)
		if !GlobMatches(pattern, name) {
			return false
		}
		spelled = !isBareStar(pattern)
	}
	return spelled
}

// HasSegment reports whether any segment of the path matches a pattern as in
// path.Match, as a deny compares. The pattern must be folded.
func (p *Path) HasSegment(pattern string) bool {
	for rest := p.Folded; rest != ""; {
		var segment string
		segment, rest = Next(rest)
		if p.SegmentMeets(segment, pattern) {
			return true
		}
	}
	return false
}

// SegmentMeets is HasSegment for one segment of the path.
func (p *Path) SegmentMeets(segment, pattern string) bool {
	if !p.Glob || !HasGlob(segment) {
		return matches(pattern, segment)
	}
	if isBareStar(segment) {
		return false
	}
	// Either side may spell the other. A star in the pattern stands for no text, or
	// for text that only a wildcard in the glob can match.
	const anyText = "\x00"
	spelledByPattern := strings.ReplaceAll(strings.TrimRight(pattern, "*"), "*", anyText)
	return matches(pattern, segment) || matches(pattern, strings.ReplaceAll(segment, "*", "")) || GlobMatches(segment, spelledByPattern)
}

// LastSegment returns the last segment of a readable path, as it is written.
func (p *Path) LastSegment() string { return p.Clean[strings.LastIndexByte(p.Clean, '/')+1:] }

// Ending returns the end of a path whose start is unknown. It has segments, but is
// in no directory.
func Ending(text string) Path { return newPath("/"+strings.Trim(text, "/"), Unplaced) }

// GlobMatchesPath reports whether a shell would expand a glob to a path, as both are written.
func GlobMatchesPath(glob, path string) bool {
	globs, names := strings.Split(glob, "/"), strings.Split(path, "/")
	return strings.Contains(glob, "**") || slices.EqualFunc(globs, names, func(glob, name string) bool { return name != "" && GlobMatches(glob, name) || glob == name })
}
