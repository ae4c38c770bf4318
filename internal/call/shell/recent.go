package shell

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// The agents of a fleet run the same few lines, and a waiting call is mostly its Line. So
// recent short lines are kept, and shared, which takes a quarter off the memory of a large
// fleet. A new line replaces whatever has its slot.
var (
	recentLines [64]atomic.Pointer[recentLine]
	recentSeed  = maphash.MakeSeed()
)

const maxRecentBytes = 1 << 10

type recentLine struct {
	key  recentKey
	line *Line
}

// A recentKey is all that a Line depends on, for a Start that has no Dirs.
type recentKey struct {
	text            string
	frame           paths.Frame
	isPOSIX, onDisk bool
	tempDir         string
}

// ReadLine reads a line in Bash syntax. The Line may be shared, so it must not be changed.
func ReadLine(text string, at Start) *Line {
	walk := func(w *walker) { w.script(text) }
	if len(at.Dirs) > 0 || len(text) > maxRecentBytes {
		return read(at, walk)
	}
	key := recentKey{text, *at.Frame, at.IsPOSIX, at.Links != nil, at.TempDir}
	slot := &recentLines[maphash.String(recentSeed, text)%uint64(len(recentLines))]
	if recent := slot.Load(); recent != nil && recent.key == key {
		return recent.line
	}
	line := read(at, walk)
	if !line.usesDisk {
		slot.Store(&recentLine{key, line})
	}
	return line
}
