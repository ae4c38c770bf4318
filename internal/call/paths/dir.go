package paths

import (
	"errors"
	"slices"
	"strings"
)

// Anchor is what a rule's directory starts from. A Dir keeps its anchor, and is
// not resolved against one Frame, because one grant serves policies with
// different roots and homes.
type Anchor uint8

// The anchors.
const (
	NoDir   Anchor = iota // the rule has no directory
	AtTop                 // "/a"
	AtDrive               // "C:/a", where the drive is the first segment
	AtRoot                // "a"
	AtHome                // "~/a"
)

// Dir is the directory of a rule. The zero value is no directory.
type Dir struct {
	// Clean and Folded are as in Path, but hold only what follows the anchor.
	Clean, Folded string
	Anchor        Anchor
	// Odd says that Windows may take a segment for another name, so the directory
	// cannot be compared if the root or home turns out to be a Windows path.
	Odd bool
}

// ParseDir reads a rule's directory. The text of an error is meant to follow
// the directory in a sentence.
func ParseDir(text string) (Dir, error) {
	switch {
	case strings.Contains(text, "*"):
		return Dir{}, errors.New(`has a "*"; write the directory alone, which covers all below it`)
	case strings.HasPrefix(text, "$"):
		return Dir{}, errors.New(`starts with "$", and variables are not expanded; write the path, or "~" for home`)
	case strings.TrimSpace(text) != text:
		return Dir{}, errors.New(`starts or ends with a space; remove it, or write "./" before or "/" after it`)
	}
	// With an empty root and home, p is only what follows the anchor.
	empty := Frame{Root: Unrooted, Home: Unrooted}
	p := empty.Read([]byte(text))
	d := Dir{Clean: p.Clean, Folded: p.Folded, Anchor: AtRoot}
	switch {
	case p.Kind == Unreadable && p.Fault == DotDot:
		return Dir{}, errors.New(`has a ".." segment; write the directory that it means`)
	case p.Kind == Unreadable:
		return Dir{}, errors.New("cannot be compared; " + p.Fault.Advice())
	case p.Kind == POSIX:
		d.Anchor = AtTop
	case p.Kind == Windows:
		d.Anchor = AtDrive
	default:
		if strings.HasPrefix(text, "~") {
			d.Anchor = AtHome
		}
		d.Odd = slices.ContainsFunc(strings.Split(p.Clean, "/"), oddOnWindows)
	}
	return d, nil
}

// From returns the absolute directory that a relative d is, when measured from root.
func (d Dir) From(root Path) Dir {
	d.Clean, d.Folded, d.Anchor = root.Clean+d.Clean, root.Folded+d.Folded, AtTop
	if root.Kind == Windows {
		d.Anchor = AtDrive
	}
	return d
}

// In returns the path that d is in a frame. It is unreadable if its anchor is.
func (d Dir) In(f *Frame) Path {
	base := f.Base(d.Anchor)
	return Path{Clean: base.Clean + d.Clean, Folded: base.Folded + d.Folded, Kind: base.Kind}
}

// Base returns the directory that an anchor stands for.
func (f *Frame) Base(a Anchor) Path {
	switch a {
	case AtTop:
		return Path{Kind: POSIX}
	case AtDrive:
		return Path{Kind: Windows}
	case AtHome:
		return f.Home
	}
	return f.Root
}

// Comparable reports whether p can be compared with d at all.
func (d *Dir) Comparable(p *Path, f *Frame) bool {
	if p.Kind == Unreadable || (p.Kind == Windows && d.Odd) {
		return false
	}
	return p.Kind == f.Base(d.Anchor).Kind
}

// Holds reports whether p is surely in d, as an allow compares.
func (d *Dir) Holds(p *Path, f *Frame) bool {
	if !d.Comparable(p, f) {
		return false
	}
	rest, inBase := Below(p.strictForm(), f.Base(d.Anchor).strictForm())
	if !inBase {
		return false
	}
	_, ok := Below(rest, Path{Clean: d.Clean, Kind: p.Kind}.strictForm())
	return ok
}

// Reaches reports whether p is in d as a deny compares, or is a directory above
// d that the call moves or removes.
func (d *Dir) Reaches(p *Path, f *Frame) bool {
	if !d.Comparable(p, f) {
		return false
	}
	base := f.Base(d.Anchor)
	if p.Glob {
		return globReaches(p.Folded, base.Folded+d.Folded, p.Moved)
	}
	rest, inBase := Below(p.Folded, base.Folded)
	if !inBase {
		return p.Moved && base.Near(*p)
	}
	_, inside := Below(rest, d.Folded)
	_, above := Below(d.Folded, rest)
	return inside || (p.Moved && above)
}

// IsReadWith reports whether d lies below p, and the call may read all that is in p.
func (d *Dir) IsReadWith(p *Path, f *Frame) bool { return p.Use&ReadsBelow != 0 && d.In(f).Near(*p) }
