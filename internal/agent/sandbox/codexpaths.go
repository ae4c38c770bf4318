package sandbox

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/home"
)

// Codex takes paths and patterns, and each has its limits. For a path that is missing, it makes a
// placeholder. A pattern needs none, but can only hide, and costs a mount for each file. It does
// not start at all if a placeholder's folder is missing or read-only, if a pattern matches
// inside a hidden folder, or if a path in the checkout leads through a symbolic link.

// A codexKey is a path or a pattern in Codex's profile.
type codexKey struct {
	path   string
	access access
}

// keysOfCodex returns an entry in a form with which Codex starts.
func keysOfCodex(p *plan, e entry) (keys []codexKey) {
	add := func(access access, paths ...string) {
		for _, each := range paths {
			keys = append(keys, codexKey{each, access})
		}
	}
	places, isInCheckout := p.placesOf(e)
	switch below, isInside := e.in(e.root); {
	case e.isSecret && e.name != "":
		add(hidden, e.pattern())
	case e.isSecret && isInside:
		add(hidden, asPattern(below.path)) // For an absolute pattern, every command would search every checkout.
	case e.name != "":
		add(hidden, e.pattern(), e.pattern()+"/**")
	case e.access == hidden && isInCheckout && !slices.ContainsFunc(places, isLargeFolder):
		add(hidden, asPattern(e.path), asPattern(e.path)+"/**")
		add(readOnly, slices.DeleteFunc(places, isFile)...) // A script could otherwise move the folder out of the pattern.
	case filepath.IsAbs(e.path) && (e.root == "" && p.canHoldPlaceholder(e.path) || home.Exists(e.path)):
		add(e.access, e.path)
	case e.access == readOnly && !strings.Contains(e.path, "/") && p.linkTargets(e) == nil:
		add(readOnly, e.path)
	default:
		add(e.access, places...)
	}
	return keys
}

// placesOf returns the paths at which an entry exists in the checkouts, and whether it could.
func (p *plan) placesOf(e entry) (places []string, isInCheckout bool) {
	for _, w := range p.worktrees() {
		// Home may be a checkout too, but the credentials need no pattern.
		if below, isInside := e.in(w.Root); isInside && !(entry{path: w.Root}).covers(p.home) {
			isInCheckout = true
			if place := filepath.Join(w.Root, below.path); home.Exists(place) {
				places = append(places, checkout.RealPath(place))
			}
		}
	}
	return places, isInCheckout || !filepath.IsAbs(e.path)
}

func (p *plan) canHoldPlaceholder(file string) bool {
	isLocked := slices.ContainsFunc(p.entries, func(e entry) bool { return e.access == readOnly && e.path != file && e.covers(file) })
	return home.Exists(filepath.Dir(file)) && !isLocked
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// isLargeFolder reports whether a folder has too many files to hide them one by one.
func isLargeFolder(name string) bool {
	const limit = 200
	count := 0
	_ = filepath.WalkDir(name, func(string, fs.DirEntry, error) error { // What cannot be read is not mounted either.
		if count++; count > limit {
			return fs.SkipAll
		}
		return nil
	})
	return count > limit
}

// asPattern returns a pattern that matches only one path: [s]ub/key.pem. Codex searches from the
// folder before the set, so that is the checkout's top or else as deep as can be.
func asPattern(file string) string {
	dir, name := "", file
	if filepath.IsAbs(file) {
		dir, name = path.Split(file)
	}
	// A set matches one byte, and some signs have a meaning in it.
	i := strings.IndexFunc(name, func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) })
	if i < 0 {
		return file
	}
	return dir + name[:i] + "[" + name[i:i+1] + "]" + name[i+1:]
}
