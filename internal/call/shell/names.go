package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A deny cannot know what a program does with its words, so it looks at every path
// and URL that they may name. These are worked out on first use, because most
// policies never ask.

// Names returns the paths that the command may name: its working directory, its input
// files, its words, and the paths inside its words. Each is read with
// paths.Frame.Guess. Those that it removes or moves come a second time, marked as Moved.
func (c *Command) Names() []paths.Path {
	c.namesOnce.Do(c.findNames)
	return c.names
}

// URLs returns the URLs among the command's words.
func (c *Command) URLs() []hosts.URL {
	c.namesOnce.Do(c.findNames)
	return c.urls
}

func (c *Command) findNames() {
	if c.Kind == Wrapper {
		return // The command that it starts is listed too, with the same words.
	}
	if c.Kind != Redirect {
		for _, dir := range c.Paths {
			if dir.Kind != paths.Unreadable {
				c.names = append(c.names, dir)
			}
		}
		c.names = append(c.names, c.possibleDirs[0])
	}
	mentions := c.Mentions()
	c.urls = mentions.URLs
	for _, word := range append(mentions.Paths, c.inputFiles...) {
		c.names = c.AppendNamed(c.names, word)
	}
	for _, f := range c.Files {
		if f.Removed {
			c.names = c.appendFile(c.names, f)
		}
	}
}

// appendFile is AppendNamed for a file, and marks what is removed with all below it.
func (c *Command) appendFile(names []paths.Path, f argv.File) []paths.Path {
	first := len(names)
	names = c.AppendNamed(names, f.Word)
	// Removing all that is in a directory counts as removing the directory. Any other
	// glob leaves some of it, and removes only what it spells.
	_, rest := f.Split()
	for i := first; i < len(names) && f.Removed; i++ {
		names[i].Moved = rest == "" || f.IsEverything() || names[i].Glob
	}
	return names
}

// Removed returns the paths that a word would name if the command removed it. Those
// that would go with all below them are marked as Moved.
func (c *Command) Removed(word argv.Word) []paths.Path {
	return c.appendFile(nil, argv.File{Word: word, Removed: true})
}

// Changed returns the paths that the command is known to write or remove, as a deny
// reads them. maybe holds those that it writes only if its destination is a folder, or if
// a word is a file and not a branch.
func (c *Command) Changed() (sure, maybe []paths.Path) {
	for _, f := range c.Files {
		if f.Effect == catalog.Edits {
			sure = c.appendFile(sure, f)
		}
	}
	others, areSure := c.AlsoChanges()
	for _, f := range others {
		maybe = c.appendFile(maybe, f)
	}
	if areSure {
		return append(sure, maybe...), nil
	}
	return sure, maybe
}

// wordsAndInputFiles returns every word of the command that may name a path.
func (c *Command) wordsAndInputFiles() []argv.Word {
	return append(slices.Clip(c.Words), c.inputFiles...)
}

// AppendNamed appends the paths that one of the command's words may name. A relative
// word names one path for each directory that the command may run in.
func (c *Command) AppendNamed(names []paths.Path, word argv.Word) []paths.Path {
	dir, rest := word.Split()
	names = c.appendPaths(names, dir, false)
	switch {
	case rest == "":
	case expandsOnlyAsGlob(word, rest):
		names = c.appendPaths(names, word.Text, true)
		if strings.Contains(rest, "**/") { // In zsh, this may also stand for no directory.
			names = c.appendPaths(names, dir+strings.ReplaceAll(rest, "**/", ""), true)
		}
	default:
		// The end of a word tells a file's name even if its start is unknown.
		ending := rest[strings.LastIndexAny(rest, " \t\n)`")+1:]
		if ending != "" {
			names = append(names, paths.Ending(ending))
		}
	}
	return names
}

// expandsOnlyAsGlob reports whether the rest of a word, after its known directory, has
// no variable, substitution or braces.
func expandsOnlyAsGlob(word argv.Word, rest string) bool {
	return !word.Expanded || word.Glob && !strings.ContainsAny(rest, "$`{")
}

func (c *Command) appendPaths(names []paths.Path, text string, isGlob bool) []paths.Path {
	isAbsolute := startsAtTopOrHome(text)
	for _, dir := range c.possibleDirs {
		p := c.Line.readGenerously(dir, text)
		p.Glob = isGlob && p.Kind != paths.Unreadable
		names = append(names, p)
		if isAbsolute {
			break
		}
	}
	return names
}

// Naming returns c's words as LooseWords, whose Names are the given paths.
func (c *Command) Naming(names []paths.Path) *Command {
	loose := &Command{Command: &argv.Command{Words: c.Words, Effect: c.Effect}, Kind: LooseWords, Line: c.Line}
	loose.namesOnce.Do(func() { loose.names = names })
	return loose
}

// Nothing returns a Command of no words, to stand for a line that runs no program.
func (l *Line) Nothing() *Command {
	empty := &Command{Command: &argv.Command{Effect: catalog.Reads}, Line: l}
	if len(l.Env) > 0 || slices.ContainsFunc(l.Commands, func(c *Command) bool { return len(c.inputFiles) > 0 }) {
		empty.Effect = catalog.Runs
	}
	return empty.Naming(nil)
}
