package shell

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A walker visits a syntax tree and lists what it does in a Line. Each of its
// switches over syntax ends in a default that adds an unreadable command, so
// syntax that a later parser learns cannot slip through.
type walker struct {
	line  *Line
	start Start

	text       string     // the script being walked, which node offsets refer to
	statement  string     // the simple command being walked, as written
	depth      int        // how deeply the current node is nested
	totalBytes int        // the length of all the scripts so far
	input      argv.Input // the standard input of the current node
	inValue    bool       // the current word is a value, and no argument of a command

	// printer is the command whose output is that of the last statement, if there is one.
	printer *argv.Command
	// These count the text that loops and braces have had walked more than once.
	loopBytes, braceBytes int

	callers
	directories
	variables
	assumptions
	secrets
	listings

	expander    paths.Expander
	globs       map[globKey]globbed
	usedMatches int
	mentions    []argv.Mention // a buffer for findNames
}

// callers is what the commands that lead to the current node say about it. Whoever
// changes it puts it back afterwards.
type callers struct {
	origin   Origin
	launched bool     // a launcher starts the node
	launcher *Command // that launcher, if the node's words are the end of its own
	remote   bool     // it runs in a container
	isPOSIX  bool     // the script is for sh, which may not be Bash
	// movedByOption says that an option such as git's -C has changed the directory.
	movedByOption bool
	inLoop        bool
	inChildShell  bool
	mayLackHome   bool // env has taken HOME away
}

// A walker is large, and reusing one saves up to a tenth of the time that a line takes.
var walkers = sync.Pool{New: func() any { return new(walker) }}

func newWalker(at Start) *walker {
	w := walkers.Get().(*walker) // finish has emptied it.
	w.line = &Line{frame: at.Frame, links: at.Links}
	w.startDir = &workDir{paths: []paths.Path{at.Frame.Root}}
	w.dir = w.startDir
	w.start, w.isPOSIX = at, at.IsPOSIX
	return w
}

// finish works out what is known only once the whole line has been walked. The walker
// must not be used afterwards.
func (w *walker) finish() *Line {
	w.checkNumbers()
	w.checkHome()
	w.line.Env = w.harmfulAssignments()
	if len(w.line.Commands) <= MaxCommands {
		w.locate()
		w.findPaths()
	}
	line := w.line
	line.links = nil
	clear(w.mentions)
	*w = walker{mentions: w.mentions[:0:min(cap(w.mentions), 64)]}
	walkers.Put(w)
	return line
}

// add appends a command that has the current directory.
func (w *walker) add(kind Kind, facts *argv.Command) *Command {
	c := &Command{
		Command: facts, Kind: kind, Line: w.line, Source: w.statement,
		dir: w.dir, Origin: w.origin, Launched: w.launched, Remote: w.remote,
	}
	w.line.Commands = append(w.line.Commands, c)
	return c
}

// unreadable adds an unreadable command, which is shown as text.
func (w *walker) unreadable(text, why string) {
	c := w.add(Unreadable, &argv.Command{Words: []argv.Word{argv.Unknown(text)}, Effect: catalog.Runs})
	c.Why = why
}

// unsupported adds an unreadable command for syntax that the walker does not know.
func (w *walker) unsupported(node syntax.Node) {
	w.unreadable(w.source(node), "its syntax is not understood")
}

// addSharedInputs adds files that are redirected to a block or a wrapper, and so may be
// read by any command.
func (w *walker) addSharedInputs(files []argv.Word) {
	if len(files) > 0 {
		c := w.add(LooseWords, &argv.Command{Words: files, Effect: catalog.Reads})
		c.inputFiles = files
	}
}

// source returns a node as it is written in the script.
func (w *walker) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(w.text))
	start := min(int(node.Pos().Offset()), end)
	return w.text[start:end]
}

// textAfter returns the script from the end of a node on, past any continued lines.
func (w *walker) textAfter(node syntax.Node) string {
	after := w.text[min(int(node.End().Offset()), len(w.text)):]
	for strings.HasPrefix(after, "\\\n") {
		after = strings.TrimPrefix(after, "\\\n")
	}
	return after
}

// nested calls walk one level deeper. Past maxDepth it adds an unreadable
// command instead.
func (w *walker) nested(walk func()) {
	if w.depth >= maxDepth {
		w.unreadable(w.text, errTooDeep.Error())
		return
	}
	w.depth++
	w.conditionally(walk)
	w.depth--
}

// script parses and walks shell text: the line itself, or literal text that
// the line gives to eval, trap or a shell.
func (w *walker) script(text string) {
	if len(text) > maxScriptBytes {
		w.unreadable(text, "it is longer than 256 KiB")
		return
	}
	w.totalBytes += len(text)
	if w.totalBytes > maxTotalBytes {
		w.unreadable(text, "the scripts inside it are longer than 1 MiB together")
		return
	}
	file, text, err := parseAsBash(text)
	if err != nil {
		w.unreadable(text, err.Error())
		return
	}
	w.checkSkippedBytes(text)

	outer := w.text
	w.text = text
	if w.isPOSIX {
		w.checkPOSIX(file)
	}
	w.lines(file.Stmts)
	w.text = outer
}
