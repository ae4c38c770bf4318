package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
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
		argIndex := i - 1 // The first word is the program.
		if !isText[argIndex] {
			c.addNamesIn(word)
		}
	}
	for _, o := range c.Usage.Options {
		// The table also finds a value at the end of a cluster, as in -rt/etc.
		hasAttachedValue := o.HasValue && o.End == o.Start+1
		if hasAttachedValue && !o.IsHarmless() {
			c.addNamed(o.Value)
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
	isURL := c.addURL(word, false)
	if isURL {
		return
	}
	c.addNamed(word)
	c.addAttachedValue(word)
	c.addSentFile(word)
	if c.Usage.Program != nil && c.Usage.Program.ColonPaths {
		c.addAroundColon(word)
	}
}

func (c *Command) addNamed(word Word) { c.names = c.AppendNamed(c.names, word) }

// addAttachedValue adds the value in a word such as --output=file, of=file or -o/file.
func (c *Command) addAttachedValue(word Word) {
	plain := word.plainPrefix()
	equals := strings.IndexByte(plain, '=')
	if equals > 0 {
		value := word.dropPrefix(equals + 1)
		isURL := c.addURL(value, false)
		if isURL {
			return
		}
		if word.IsOption() || c.Name == "dd" {
			c.addNamed(value)
			return
		}
	}
	isShortOptionWithValue := word.IsOption() && !isLongOption(plain) && len(plain) > len("-o")
	if isShortOptionWithValue && strings.ContainsAny(word.Text, "./~") {
		c.addNamed(word.dropPrefix(len("-o")))
	}
}

// addSentFile adds the file that curl sends for @file, -d@file, name=@file and name=<file.
// Its name may end at a semicolon.
func (c *Command) addSentFile(word Word) {
	plain := word.plainPrefix()
	mark := strings.IndexAny(plain, "@<")
	if mark < 0 {
		return
	}
	startsValue := mark == 0 || plain[mark-1] == '=' || mark == len("-d") && word.IsOption()
	if startsValue {
		name, _, _ := strings.Cut(plain[mark+1:], ";")
		c.addNamed(word.dropPrefix(mark + 1))
		c.addNamed(Literal(name))
	}
}

// addAroundColon adds the paths on both sides of a colon, as in HEAD:file and --volume=dir:/mnt.
func (c *Command) addAroundColon(word Word) {
	before, _, found := strings.Cut(word.plainPrefix(), ":")
	if found {
		c.addNamed(word.dropPrefix(len(before) + 1))
		c.addNamed(Literal(before[strings.IndexByte(before, '=')+1:]))
	}
}

// addURL adds a word that is a URL, and reports whether it is one. guessed says that
// the word has no scheme of its own, and so may be no URL at all.
func (c *Command) addURL(word Word, guessed bool) bool {
	if paths.IsFileURI(word.Text) && strings.Contains(word.Text, ":/") && !climbsUp(word) {
		c.names = append(c.names, c.Line.readGenerously(c.possibleDirs[0], paths.FromFileURI(word.Text)))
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
	return isURL && !climbsUp(word)
}

// climbsUp reports whether a URL has "..", with which a program that takes it for a path can get anywhere.
func climbsUp(url Word) bool { return strings.Contains(url.Text, "/../") }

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
		case expandsOnlyAsGlob(alternative, rest):
			names = c.appendPaths(names, alternative.Text, true)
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
	}
	return names
}

// expandsOnlyAsGlob reports whether the rest of a word, after its known directory, has
// no variable, substitution or braces.
func expandsOnlyAsGlob(word Word, rest string) bool {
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
