package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/paths"
)

// A line's directories are tracked twice. An allow needs the one directory
// that a command surely runs in: a workDir. A deny needs every directory that
// it may run in: the places.

// workDir is a working directory. It is resolved only after the walk, because
// a cd late in a loop also moves the commands before it.
type workDir struct {
	parent *workDir // nil at the start of the line
	target string   // of the leading cd, if one leads here
	lost   bool
	paths  []paths.Path
}

var lostDir = &workDir{paths: []paths.Path{paths.Bad("", paths.LostDir)}}

type directories struct {
	dir        *workDir
	startDir   workDir
	root       [1]paths.Path
	cds        []*Command
	distrustCd bool       // a function changes directory, or is itself named cd
	later      []*workDir // of functions and traps, which run at some later time
}

const (
	// maxDir is the longest working directory that is read, as on Linux.
	maxDir = 4096
	// While there are fewPlaces, a cd is measured from each of them. After
	// that it is measured from the first and the latest, unless that is a longPlace.
	fewPlaces = 16
	longPlace = 512
	// maxNameBytes bounds words times places.
	maxNameBytes = 32 << 20
)

func (w *walker) changeDir(c *Command) {
	w.cds, w.dir = append(w.cds, c), lostDir
	for _, dir := range w.later {
		dir.lost = true
	}
	w.later = nil
}

// enter moves to the target of s, if s is "cd LITERAL" and was just walked.
func (w *walker) enter(s *syntax.Stmt, from *workDir) bool {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || s.Negated || w.distrustCd || len(call.Assigns) > 0 || len(call.Args) != 2 || call.Args[0].Lit() != "cd" {
		return false
	}
	target := w.cds[len(w.cds)-1].Words[1]
	if !target.Readable() || target.Text == "" || target.Text[0] == '-' {
		return false
	}
	w.dir = &workDir{parent: from, target: target.Text}
	return true
}

// repeated walks a loop, and returns the directory that its body starts in.
func (w *walker) repeated(walk func()) *workDir {
	dir, cds := &workDir{parent: w.dir}, len(w.cds)
	w.dir = dir
	w.nested(walk)
	if dir.lost = len(w.cds) > cds; !dir.lost {
		w.dir = dir.parent
	}
	return dir
}

// postponed walks the body of a function or a trap.
func (w *walker) postponed(walk func()) {
	dir := w.repeated(walk)
	w.distrustCd = w.distrustCd || dir.lost
	dir.lost = dir.lost || dir.parent != &w.startDir // it may run after that chain
	w.later = append(w.later, dir)
}

// locate gives each command its paths and places.
func (w *walker) locate() {
	w.root[0] = w.start.Frame.Root
	w.startDir.paths = w.root[:]
	if len(w.start.Dirs) > 0 {
		w.startDir.paths = w.start.Dirs
	}
	if len(w.startDir.paths) > fewPlaces || slices.ContainsFunc(w.startDir.paths, func(p paths.Path) bool { return len(p.Clean) > maxDir }) {
		w.startDir.paths = lostDir.paths
		w.crowded()
	}
	places := w.places()
	if (len(places) > 1 || len(places[0].Clean) > longPlace) && w.nameBytes(places) > maxNameBytes {
		places = lostDir.paths
		w.crowded()
	}
	for _, c := range w.line.Commands {
		if c.places == nil {
			c.places = places
		}
		if w.line.Crowded {
			c.dir = lostDir
		}
		if c.Paths = w.resolve(c.dir); c.Kind == Redirect {
			c.Paths = w.measure(c.Words[0], c.Paths)
		}
	}
}

func (w *walker) crowded() {
	w.line.Crowded = true
	w.unreadable("cd …", "it has too many or too long working directories to follow")
}

func (w *walker) resolve(dir *workDir) []paths.Path {
	switch {
	case dir.lost:
		return lostDir.paths
	case dir.paths != nil:
	case dir.target == "":
		dir.paths = w.resolve(dir.parent)
	default:
		if dir.paths = w.measure(Literal(dir.target), w.resolve(dir.parent)); len(dir.paths[0].Clean) > maxDir {
			dir.paths = lostDir.paths
		}
	}
	return dir.paths
}

// measure reads a word strictly, as a path from each of dirs.
func (w *walker) measure(word Word, dirs []paths.Path) []paths.Path {
	if !word.Readable() {
		return []paths.Path{paths.Bad(word.Text, paths.Expanded)}
	}
	out := make([]paths.Path, len(dirs))
	for i, dir := range dirs {
		out[i] = (&paths.Frame{Root: dir, Home: w.line.home}).Read([]byte(word.Text))
	}
	return out
}

// places returns the start of the line and each literal cd target, on paper.
func (w *walker) places() []paths.Path {
	places := slices.Clip(w.startDir.paths)
	for i, p := range w.startDir.paths {
		if p.Kind == paths.Unreadable {
			if p.Fault == paths.NotText { // such as null, which a tool takes for none
				p.Clean = ""
			}
			places = slices.Clone(places)
			places[i] = w.start.Frame.Paper(p.Clean)
		}
	}
	if len(w.cds) == 0 {
		return places
	}
	places = slices.Grow(places, 3)
	var seen map[paths.Path]bool // only once there are many
	latest := places[0]
	for _, c := range w.cds {
		if c.places = places; len(places) > fewPlaces {
			c.places = []paths.Path{places[0], latest}
		}
		target := "~"
		if i := slices.IndexFunc(c.Args(), func(w Word) bool { return !w.IsOption() }); i >= 0 {
			target, _ = c.Args()[i].Split()
		} else if c.Name != "cd" {
			continue
		}
		for _, from := range c.places {
			p := (&paths.Frame{Root: from, Home: w.line.home}).Paper(target)
			if latest = p; len(p.Clean) > longPlace {
				latest = places[0]
			}
			if seen[p] || slices.Contains(places[:min(len(places), fewPlaces)], p) {
				continue
			}
			if places = append(places, p); len(places) > fewPlaces {
				if seen == nil {
					seen = map[paths.Path]bool{}
				}
				seen[p] = true
			}
		}
	}
	return places
}

// nameBytes estimates the memory that measuring all words from places takes.
func (w *walker) nameBytes(places []paths.Path) int64 {
	const overhead = 64
	var words, text, placeBytes int64
	for _, c := range w.line.Commands {
		if c.places != nil || c.Kind == Wrapper {
			continue
		}
		for _, list := range [...][]Word{c.Words, c.inputs} {
			for _, word := range list {
				words, text = words+1, text+int64(word.Plain)
			}
		}
	}
	for _, p := range places {
		placeBytes += int64(len(p.Clean)) + overhead
	}
	return words*placeBytes + text*int64(len(places))
}
