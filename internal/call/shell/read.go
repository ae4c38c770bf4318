package shell

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// Past these limits a line is an unreadable command.
const (
	maxScriptBytes = 256 << 10 // in the line, or in one script inside it
	maxTotalBytes  = 1 << 20   // in the line and those scripts together
	maxDepth       = 64        // of nesting
)

// MaxCommands is the most commands that a Line may have. A Line with more is
// incomplete, and the caller must refuse it.
const MaxCommands = 10_000

// Start is where a line starts to run.
type Start struct {
	Frame *paths.Frame
	// Dirs are the call's path arguments, any of which may be the working
	// directory. If there are none, the line starts in the Frame's root.
	Dirs []paths.Path
	// Links is nil if the paths are not on this machine. Otherwise globs and ".." are
	// looked up on the disk.
	Links *paths.Resolver
	// TempDir is the value of TMPDIR, if that is known to be set.
	TempDir string
	// IsPOSIX says that the line is for sh, which may lack Bash's extensions.
	IsPOSIX bool
}

// ReadArgv reads a program and its arguments. There must be at least one word.
func ReadArgv(words []argv.Word, at Start) *Line {
	return read(at, func(w *walker) { w.run(argv.Read(slices.Clone(words), argv.Input{}), nil) })
}

// read walks a line. If it took something as known that turns out not to be, it walks
// again: first without those variables, and then with nothing known.
func read(at Start, walk func(*walker)) *Line {
	var next assumptions
	for {
		w := newWalker(at)
		w.assumptions = next
		walk(w)
		w.doubtRepeatedCds()
		wrong, othersHold := w.wrongAssumptions()
		if next.distrustAll || othersHold && len(wrong) == 0 {
			return w.finish()
		}
		next = assumptions{distrusted: wrong, distrustAll: !othersHold || next.distrusted != nil}
	}
}

// Opaque returns a line that is one unreadable command, for text that is not
// Bash at all.
func Opaque(text, why string, at Start) *Line {
	w := newWalker(at)
	w.unreadable(text, why)
	return w.finish()
}
