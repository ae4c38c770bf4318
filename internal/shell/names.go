package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/paths"
)

// Names returns the paths that the command may name: its working directory, its
// input files, its words, and the value in --option=value. Each is read with
// paths.Frame.Paper. Those that it removes or moves come a second time, marked
// as Moved.
//
// The paths are worked out on first use, because most policies never ask.
func (c *Command) Names() []paths.Path {
	c.namesOnce.Do(func() { c.names = c.findNames() })
	return c.names
}

func (c *Command) findNames() []paths.Path {
	if c.Kind == Wrapper {
		return nil // The command that it starts is listed too, with the same words.
	}
	var names []paths.Path
	if c.Kind != Redirect {
		for _, dir := range c.Paths {
			if dir.Kind != paths.Unreadable {
				names = append(names, dir)
			}
		}
		names = append(names, c.possibleDirs[0])
	}
	for _, word := range c.wordsAndInputFiles() {
		names = c.AppendNamed(names, word)
		// A path may follow the "=" of --output=file, or of dd's of=file.
		equals := strings.IndexByte(word.plainPrefix(), '=')
		if equals > 0 && (word.IsOption() || c.Name == "dd") {
			names = c.AppendNamed(names, word.dropPrefix(equals+1))
		}
	}

	firstMoved := len(names)
	for _, word := range c.movedOperands() {
		// Removing all that is in a directory counts as removing the directory.
		// Any other glob leaves some of it.
		if _, rest := word.Split(); rest == "" || word.IsEverything() {
			names = c.AppendNamed(names, word)
		}
	}
	for i := firstMoved; i < len(names); i++ {
		names[i].Moved = true
	}
	return names
}

// wordsAndInputFiles returns every word of the command that may name a path.
func (c *Command) wordsAndInputFiles() []Word {
	return append(slices.Clip(c.Words), c.inputFiles...)
}

// AppendNamed appends the paths that one of the command's words may name. A
// relative word names one path for each directory that the command may run in.
func (c *Command) AppendNamed(names []paths.Path, word Word) []paths.Path {
	named, _ := word.Split()
	isAbsolute := strings.HasPrefix(named, "/") || strings.HasPrefix(named, "~")
	for _, dir := range c.possibleDirs {
		names = append(names, c.Line.frameAt(dir).Paper(named))
		if isAbsolute {
			break
		}
	}
	return names
}

// movedOperands returns the operands that the command removes or moves.
func (c *Command) movedOperands() []Word {
	name, args := c.Name, c.Args()
	if name == "git" && len(args) > 0 { // as in "git rm" and "git mv"
		name, args = args[0].Text, args[1:]
	}
	if !removers[name] {
		return nil
	}
	options, operands := SplitOptions(args)
	if name == "mv" && len(operands) > 0 && !AnySpells(options, "-t", "--target-directory") {
		return operands[:len(operands)-1] // The last operand is the destination.
	}
	return operands
}

// Naming returns a Mention of c's words whose Names are the given paths.
func (c *Command) Naming(names []paths.Path) *Command {
	mention := &Command{Kind: Mention, Words: c.Words, Line: c.Line}
	mention.namesOnce.Do(func() { mention.names = names })
	return mention
}

// Nothing returns a Mention of no words, to stand for a line that runs no program.
func (l *Line) Nothing() *Command {
	empty := &Command{Line: l}
	return empty.Naming(nil)
}
