package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/catalog"
	"github.com/grantbook/grantbook/internal/hosts"
	"github.com/grantbook/grantbook/internal/paths"
)

// A deny cannot know what a program does with its words, so it looks at every path
// and URL that they may name. These are worked out on first use, because most
// policies never ask.

// Names returns the paths that the command may name: its working directory, its input
// files, its words, and the paths inside its words. Each is read with
// paths.Frame.Paper. Those that it removes or moves come a second time, marked as Moved.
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
	isText := c.textArguments()
	for i, word := range c.wordsAndInputFiles() {
		if !isText[i-1] {
			c.addNamesIn(word)
		}
	}
	for _, o := range c.Usage.Options {
		// The table also finds a value at the end of a cluster, as in -rt/etc.
		if o.HasValue && o.End == o.Start+1 && !o.IsHarmless() {
			c.names = c.AppendNamed(c.names, o.Value)
		}
	}
	if c.Usage.Entry != nil && c.Usage.Entry.Operands == catalog.URLs {
		for _, operand := range c.Usage.Operands {
			if operand.Plain > 0 && !strings.Contains(operand.Text, "://") {
				c.addURL(Literal("https:/").join(operand.Word), true)
			}
		}
	}
	for _, f := range c.files {
		if f.removed {
			c.names = c.appendFile(c.names, f)
		}
	}
}

// textArguments returns the indexes of the arguments that the table knows to be a
// pattern, a script or a message, and so no path.
func (c *Command) textArguments() map[int]bool {
	u := &c.Usage
	if u.HasUnknownOption || c.Bare != c.Name {
		return nil
	}
	var isText map[int]bool
	mark := func(text Word, index int) {
		if text.mayBeSeveral() {
			return
		}
		if isText == nil {
			isText = map[int]bool{}
		}
		isText[index] = true
	}
	for _, script := range c.scripts {
		// A script that is not vouched for may open the paths that it holds.
		if c.Effect != catalog.Runs || u.Entry.Language == catalog.NoLanguage {
			mark(script.Word, script.Index)
		}
	}
	for _, o := range u.Options {
		if o.Kind == catalog.Text && o.HasValue {
			mark(o.Value, o.End-1)
		}
	}
	return isText
}

// addNamesIn adds what a word names, and what the parts of it may name.
func (c *Command) addNamesIn(word Word) {
	if c.addURL(word, false) {
		return
	}
	c.names = c.AppendNamed(c.names, word)
	plain := word.plainPrefix()
	addFrom := func(start int) { c.names = c.AppendNamed(c.names, word.dropPrefix(start)) }
	equals := strings.IndexByte(plain, '=')
	switch {
	case equals > 0 && c.addURL(word.dropPrefix(equals+1), false):
	case equals > 0 && (word.IsOption() || c.Name == "dd"): // --output=file, of=file
		addFrom(equals + 1)
	case word.IsOption() && !isLongOption(plain) && len(plain) > 2 && strings.ContainsAny(word.Text, "./~"): // -o/file
		addFrom(2)
	}
	if at := strings.IndexAny(plain, "@<"); at >= 0 && (at == 0 || plain[at-1] == '=' || at == 2 && word.IsOption()) {
		// curl sends the file in @file, name=@file and name=<file, up to a semicolon.
		name, _, _ := strings.Cut(plain[at+1:], ";")
		addFrom(at + 1)
		c.names = c.AppendNamed(c.names, Literal(name))
	}
	if before, _, found := strings.Cut(plain, ":"); found && c.Usage.Program != nil && c.Usage.Program.ColonPaths {
		addFrom(len(before) + 1)
		c.names = c.AppendNamed(c.names, Literal(before[strings.IndexByte(before, '=')+1:]))
	}
}

// addURL adds a word that is a URL, and reports whether it is one. guessed says that
// the word has no scheme of its own, and so may be no URL at all.
func (c *Command) addURL(word Word, guessed bool) bool {
	if paths.IsFileURI(word.Text) && strings.Contains(word.Text, ":/") && !strings.Contains(word.Text, "/../") {
		c.names = append(c.names, c.Line.paper(c.possibleDirs[0], paths.FromFileURI(word.Text)))
		return true
	}
	if !strings.Contains(word.plainPrefix(), "://") {
		return false
	}
	isURL := false
	for _, alternative := range word.alternatives() {
		url, ok := hosts.Named(alternative.Text)
		if ok && (url.Host != "" || !guessed) {
			c.urls = append(c.urls, url)
			isURL = true
		}
	}
	// With "..", a program that takes the word for a path can get anywhere.
	return isURL && !strings.Contains(word.Text, "/../")
}

// wordsAndInputFiles returns every word of the command that may name a path.
func (c *Command) wordsAndInputFiles() []Word {
	return append(slices.Clip(c.Words), c.inputFiles...)
}

// AppendNamed appends the paths that one of the command's words may name. A relative
// word names one path for each directory that the command may run in.
func (c *Command) AppendNamed(names []paths.Path, word Word) []paths.Path {
	for _, alternative := range word.alternatives() {
		dir, rest := alternative.Split()
		names = c.appendPaths(names, dir, false)
		switch {
		case rest == "":
		case !alternative.Expanded || alternative.Glob && !strings.ContainsAny(rest, "$`{"):
			names = c.appendPaths(names, alternative.Text, true)
			if strings.Contains(rest, "**/") { // In zsh, this may also stand for no directory.
				names = c.appendPaths(names, dir+strings.ReplaceAll(rest, "**/", ""), true)
			}
		default:
			// The end of a word tells a file's name even if its start is unknown.
			if ending := rest[strings.LastIndexAny(rest, " \t\n)`")+1:]; ending != "" {
				names = append(names, paths.Ending(ending))
			}
		}
	}
	return names
}

func (c *Command) appendPaths(names []paths.Path, text string, isGlob bool) []paths.Path {
	isAbsolute := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~")
	for _, dir := range c.possibleDirs {
		p := c.Line.paper(dir, text)
		p.Glob = isGlob && p.Kind != paths.Unreadable
		names = append(names, p)
		if isAbsolute {
			break
		}
	}
	return names
}

// appendFile is AppendNamed for a file, and marks what is removed with all below it.
func (c *Command) appendFile(names []paths.Path, f file) []paths.Path {
	for _, word := range f.alternatives() {
		first := len(names)
		names = c.AppendNamed(names, word)
		// Removing all that is in a directory counts as removing the directory. Any other
		// glob leaves some of it, and removes only what it spells.
		_, rest := word.Split()
		for i := first; i < len(names) && f.removed; i++ {
			names[i].Moved = rest == "" || word.IsEverything() || names[i].Glob
		}
	}
	return names
}

// Removed returns the paths that a word would name if the command removed it. Those
// that would go with all below them are marked as Moved.
func (c *Command) Removed(word Word) []paths.Path {
	return c.appendFile(nil, file{Word: word, removed: true})
}

// Changed returns the paths that the command is known to write or remove, as a deny
// reads them. maybe holds those that it writes only if its destination is a folder, or if
// a word is a file and not a branch.
func (c *Command) Changed() (sure, maybe []paths.Path) {
	for _, f := range c.files {
		if f.effect == catalog.Edits {
			sure = c.appendFile(sure, f)
		}
	}
	copies, intoFolder := c.copiesInFolder()
	if entry := c.Usage.Entry; entry != nil && entry.MayChangeOperands {
		copies = operandWords(c.Usage.Operands)
	}
	for _, word := range copies {
		maybe = c.AppendNamed(maybe, word)
	}
	if intoFolder {
		return append(sure, maybe...), nil
	}
	return sure, maybe
}

// Naming returns a Mention of c's words whose Names are the given paths.
func (c *Command) Naming(names []paths.Path) *Command {
	mention := &Command{Kind: Mention, Words: c.Words, Line: c.Line, Effect: c.Effect}
	mention.namesOnce.Do(func() { mention.names = names })
	return mention
}

// Nothing returns a Mention of no words, to stand for a line that runs no program.
func (l *Line) Nothing() *Command {
	empty := &Command{Line: l, Effect: catalog.Reads}
	if len(l.Env) > 0 || slices.ContainsFunc(l.Commands, func(c *Command) bool { return len(c.inputFiles) > 0 }) {
		empty.Effect = catalog.Runs
	}
	return empty.Naming(nil)
}
