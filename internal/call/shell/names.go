package shell

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A deny cannot know what a program does with its words, so it looks at every path
// that they may name. This file finds those.

// findNames adds to a command's Names its working directory and its words. Its files are
// there already.
func (w *walker) findNames(c *Command) {
	if c.Kind == Redirect {
		return
	}
	mentions := c.Mentions(w.mentions[:0])
	w.mentions, c.URLs = mentions.Paths, mentions.URLs
	c.Names = slices.Grow(c.Names, len(c.Paths)+len(mentions.Paths))
	for _, dir := range c.Paths {
		if dir.Kind != paths.Unreadable && dir != c.possibleDirs[0] {
			c.Names = append(c.Names, dir)
		}
	}
	c.Names = append(c.Names, c.possibleDirs[0])
	for i := range mentions.Paths {
		mention, first := &mentions.Paths[i], len(c.Names)
		isLiteral := mention.Plain == len(mention.Text) && mention.Tail == ""
		switch {
		case mention.IsSelection:
			for _, pattern := range Pattern(mention.Text) {
				c.Names = c.AppendNamed(c.Names, pattern)
			}
		case isLiteral && (w.line.links == nil || !goesUp(mention.Text)): // The disk has nothing to add.
			c.Names = c.appendPaths(c.Names, mention.Text, false)
		default:
			c.Names = w.appendNamed(c.Names, c, mention.Word, w.expand(c.possibleDirs, mention.Word))
		}
		if mention.IsOpened {
			addUse(c.Names[first:], paths.Opened)
		}
	}
	for _, word := range c.MayChange() {
		first := len(c.Names)
		c.Names = c.AppendNamed(c.Names, word)
		addUse(c.Names[first:], paths.MaybeChanged)
	}
}

func addUse(names []paths.Path, use paths.Use) {
	for i := range names {
		names[i].Use |= use
	}
}

// globbed is what the disk says about a word that has a glob.
type globbed struct {
	// isComplete says that its folder exists, and that matches has all that it stands for.
	isComplete bool
	isTooLarge bool
	matches    []paths.Match
}

type globKey struct {
	dir    paths.Path
	glob   string
	search paths.Search
}

// caseSensitiveBracket finds [!a], []a] or a range of more than digits, with the rest of its segment.
// In [[!a] it starts at the outer bracket, so that none is left open.
var caseSensitiveBracket = regexp.MustCompile(`\[([^\]/]*\[)?([!^\]]|[^\]]*([^0-9\\]-|[0-9]-[^0-9]))[^/]*`)

// widened returns a glob that matches at least as much when case is ignored, as it is for
// a deny. ".[!E]nv" matches .env, and ".[!e]nv" would not.
func widened(glob string) string {
	if !strings.Contains(glob, "]") {
		return glob
	}
	return caseSensitiveBracket.ReplaceAllString(glob, "?*")
}

// expand looks for the files that a word matches from each of some directories.
func (w *walker) expand(dirs []paths.Path, word argv.Word) globbed {
	dir, glob := word.GlobInFolder()
	if glob == "" || paths.MayLeaveItsDirectory(glob) || !w.useDisk() {
		return globbed{}
	}
	all := globbed{isComplete: true}
	if startsAtTopOrHome(dir) {
		dirs = dirs[:1]
	}
	for _, from := range dirs {
		key := globKey{w.line.read(from, dir), widened(glob), word.Search}
		found, isCached := w.globs[key]
		if !isCached {
			const maxGlobs = 1000 // Each costs at least one look at the disk.
			if len(w.globs) == maxGlobs {
				return globbed{isTooLarge: true}
			}
			matches, err := w.expander.Expand(key.dir, key.glob, word.Search)
			found = globbed{isComplete: err == nil, isTooLarge: errors.Is(err, paths.ErrTooLarge), matches: matches}
			if w.globs == nil {
				w.globs = map[globKey]globbed{}
			}
			w.globs[key] = found
		}
		// A glob that a line repeats must not multiply the paths to compare.
		const maxUsedMatches = 20_000
		w.usedMatches += len(found.matches)
		if found.isTooLarge || w.usedMatches > maxUsedMatches {
			return globbed{isTooLarge: true}
		}
		all.isComplete, all.matches = all.isComplete && found.isComplete, append(all.matches, found.matches...)
	}
	return all
}

// appendNamed is AppendNamed with the help of the disk.
func (w *walker) appendNamed(names []paths.Path, c *Command, word argv.Word, found globbed) []paths.Path {
	dir, glob := word.GlobInFolder()
	if w.line.links != nil && goesUp(dir) && w.useDisk() {
		// After a symbolic link, ".." leads elsewhere than the text suggests.
		for _, from := range c.startsOf(dir) {
			if p := c.Line.read(from, dir); p.Kind != paths.Unreadable {
				names = append(names, p)
			}
		}
	}
	for _, match := range found.matches {
		if word.Search != paths.ShellGlob || word.Tail != "" && !word.Glob {
			match.Use |= paths.Uncertain // The search has tests of its own, and a number is only one number.
		}
		names = append(names, match.Path)
	}
	switch {
	case !found.isComplete:
		return c.AppendNamed(names, word)
	case !word.Glob: // The file that has the number may be new.
		return c.AppendNamed(names, argv.Literal(dir+glob))
	}
	return c.appendPaths(names, dir, false)
}

// AppendNamed appends the paths that one of the command's words may name, from its text
// alone. A relative word names one path for each directory that the command may run in.
func (c *Command) AppendNamed(names []paths.Path, word argv.Word) []paths.Path {
	dir, rest := word.Split()
	names = c.appendPaths(names, dir, false)
	_, glob := word.GlobInFolder()
	switch {
	case rest == "":
	case glob != "":
		glob = widened(glob)
		names = c.appendPaths(names, dir+glob, true)
		if strings.Contains(glob, "**/") { // This may also stand for no directory.
			names = c.appendPaths(names, dir+strings.ReplaceAll(glob, "**/", ""), true)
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

func (c *Command) appendPaths(names []paths.Path, text string, isGlob bool) []paths.Path {
	for _, dir := range c.startsOf(text) {
		p := c.Line.guess(dir, text)
		p.Glob = isGlob && p.Kind != paths.Unreadable
		names = append(names, p)
	}
	return names
}

// startsOf returns the directories that a path may be measured from.
func (c *Command) startsOf(path string) []paths.Path {
	if startsAtTopOrHome(path) {
		return c.possibleDirs[:1]
	}
	return c.possibleDirs
}

// Removed returns the paths that a word would name if the command removed it. Those
// that would go with all below them are marked as Moved.
func (c *Command) Removed(word argv.Word) []paths.Path {
	names := c.AppendNamed(nil, word)
	c.markRemoved(names, word)
	return names
}

// markRemoved marks the paths of a word that go with all below them. Removing all that is
// in a directory counts as removing the directory. Any other glob removes only what it matches.
func (c *Command) markRemoved(names []paths.Path, word argv.Word) {
	dir, rest := word.Split()
	var kept []paths.Path
	if rest != "" && !word.IsEverything() {
		kept = c.appendPaths(nil, dir, false)
	}
	for i := range names {
		names[i].Moved = names[i].Kind != paths.Unplaced && !slices.Contains(kept, names[i])
	}
}

// Nothing returns a Command of no words, to stand for a line that runs no program.
func (l *Line) Nothing() *Command {
	effect := catalog.Reads
	if len(l.Env) > 0 || slices.ContainsFunc(l.Commands, func(c *Command) bool { return len(c.inputFiles) > 0 }) {
		effect = catalog.Runs
	}
	return &Command{Command: &argv.Command{Effect: effect}, Kind: LooseWords, Line: l}
}
