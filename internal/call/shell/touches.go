package shell

import (
	"cmp"
	"slices"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A Touch is one path that a command reads or edits.
type Touch struct {
	// Path is read strictly, for an allow. For a glob it is the directory before it.
	Path paths.Path
	// Named is what a deny compares. It has an unreadable path only if the touch may be anywhere.
	Named  []paths.Path
	Effect catalog.Effect
	// Folder says that Path is a folder, as far as is known.
	Folder bool
}

// maxSharedInputs bounds the files that are redirected to a block or a wrapper.
const maxSharedInputs = 8

// findTouches settles each command's effect, and resolves the files of those that only
// read or edit.
func (w *walker) findTouches() {
	// A file that is redirected to a block or a wrapper may be read by any command.
	var shared []Touch
	for _, c := range w.line.Commands {
		if c.Kind == LooseWords {
			c.Touches = w.inputTouches(c)
			shared = append(shared, c.Touches...)
		}
	}
	isUncertain := len(w.line.Env) > 0 || w.line.TooManyDirs || len(shared) > maxSharedInputs
	for _, c := range w.line.Commands {
		if c.Kind == Run && isUncertain {
			c.Effect, c.ReadsService = catalog.Runs, false
		}
		if c.Kind != Redirect && (c.Kind != Run || c.Effect == catalog.Runs) {
			continue
		}
		for _, f := range c.Files {
			c.Touches = w.appendTouches(c.Touches, c, f, c.Dirs)
		}
		if c.Kind == Run {
			c.Touches = slices.Concat(c.Touches, w.inputTouches(c), shared)
		}
	}
}

// inputTouches resolves the files redirected to a command, which the shell opens
// wherever it is itself.
func (w *walker) inputTouches(c *Command) []Touch {
	var touches []Touch
	for _, input := range c.inputFiles {
		if input.IsStream() {
			continue
		}
		dirs := w.resolveEveryDir(cmp.Or(c.shellDir, c.dir))
		touches = w.appendTouches(touches, c, argv.File{Word: input, Effect: catalog.Reads}, dirs)
	}
	return touches
}

// appendTouches appends a Touch for each path that a file may be from one of dirs.
func (w *walker) appendTouches(touches []Touch, c *Command, f argv.File, dirs []paths.Path) []Touch {
	word := f.Word
	touch := Touch{Effect: f.Effect, Folder: f.Folder || word.Glob}
	// $HOME counts as known here, since assigning to it makes the command's effect Runs.
	dir, rest := word.Split()
	target := argv.Literal(dir)
	isKnown := rest == "" || !word.Expanded && !paths.MayLeaveItsDirectory(rest) && c.Kind != Redirect
	if !isKnown {
		target = word
	}
	resolved := slices.Compact(w.readStrictly(target, dirs))
	for _, p := range resolved {
		touch.Path = p
		p.Moved = f.Removed
		touch.Named = []paths.Path{p}
		if p.Kind == paths.Unreadable || rest != "" {
			touch.Named = c.appendFile(nil, f)
			if !isKnown || w.startsFromLostDir(c, word) {
				touch.Named = append(touch.Named, p)
			}
		}
		for _, made := range f.LikelyCopies() {
			touch.Named = c.appendFile(touch.Named, made)
		}
		touches = append(touches, touch)
		if p.Kind == paths.Unreadable {
			break
		}
	}
	return touches
}

// startsFromLostDir reports whether a word is relative to a directory that the line
// does not show, even as a guess.
func (w *walker) startsFromLostDir(c *Command, word argv.Word) bool {
	if w.line.readGenerously(lostDir.paths[0], word.PlainPrefix()).Kind != paths.Unreadable {
		return false
	}
	for dir := c.dir; dir != nil; dir = dir.parent {
		if dir == lostDir || dir.unknown && (w.cdIsLost || w.distrustCd) {
			return true
		}
	}
	return false
}
