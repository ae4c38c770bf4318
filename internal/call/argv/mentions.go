package argv

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call/byteset"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// Mentions are the paths and URLs that a command's words may stand for. A deny cannot
// know what a program does with its words, so it looks at all of these.
type Mentions struct {
	Paths []Mention
	URLs  []hosts.URL

	opens bool // whether the word being added may be opened
}

// A Mention is a word, or a part of one, that may be a path.
type Mention struct {
	Word
	// IsOpened says that the command is not known to leave the content of such a file alone.
	IsOpened bool
	// IsSelection says that it is a pattern by which a search chooses files.
	IsSelection bool
}

var (
	spaces = byteset.Of(" \n")
	// An operand that has none of the valueMarks is no URL, and has no path inside it.
	valueMarks = byteset.Of(":=@<")
)

// Mentions returns each word that is not known to be a pattern or a message, and the
// paths inside words such as --output=file, @file and HEAD:file. It appends them to buffer.
func (c *Command) Mentions(buffer []Mention) Mentions {
	u := &c.usage
	m := Mentions{Paths: buffer}
	mayOpen := c.mayOpenAnyWord()
	for i, word := range c.Words {
		// A word with a space in it is most likely a message. If it is a known file, that is among Files.
		m.opens = i > 0 && mayOpen && !spaces.AnyIn(word.PlainPrefix())
		switch {
		case c.isText(word, i-1):
		case !word.IsOption() && !valueMarks.AnyIn(word.Text):
			m.add(word)
		case !m.addURL(word):
			m.add(word)
			m.addAttachedValue(word, c.Name == "dd")
			m.addSentFile(word)
			if u.Program != nil && u.Program.ColonPaths {
				m.addAroundColon(word)
			}
		}
	}
	if u.Entry == nil {
		return m
	}
	m.opens = mayOpen
	for _, o := range u.Options {
		// The catalog also finds a value at the end of a cluster, as in -rt/etc.
		if o.HasValue && o.End == o.Start+1 && !o.IsHarmless() {
			m.add(o.Value)
		}
	}
	for _, pattern := range c.selections() {
		m.Paths = append(m.Paths, Mention{Word: pattern, IsOpened: !u.Entry.NamesOnly, IsSelection: true})
	}
	if u.Entry.Operands == catalog.URLs {
		for _, o := range u.Operands {
			m.addURLWithoutScheme(o.Word)
		}
	}
	return m
}

// mayOpenAnyWord reports whether the command may read or change files besides its Files.
func (c *Command) mayOpenAnyWord() bool {
	entry := c.usage.Entry
	switch {
	case entry == nil || !c.IsGenuine():
		return true
	case entry.NamesOnly || c.Started != nil:
		return false
	}
	return c.Effect == catalog.Runs && (entry.Effect == catalog.Runs || entry.Operands.AreFiles()) || entry.Operands == catalog.Revisions
}

func (m *Mentions) add(word Word) { m.Paths = append(m.Paths, Mention{Word: word, IsOpened: m.opens}) }

// isText reports whether the argument at an index is a pattern, a script or a message.
func (c *Command) isText(arg Word, index int) bool {
	u := &c.usage
	if u.HasUnknownOption || !c.IsGenuine() || arg.MayBeSeveral() {
		return false
	}
	if u.Entry != nil && c.mayBeField(arg) {
		return true // If a file has that name, the word is judged as one of c.Files.
	}
	if index >= 0 && catalog.Has("echo printf", c.Name) && arg.Readable() && !strings.Contains(arg.Text, "/") {
		return true // A bare name is only printed, as in "echo .env >> .gitignore".
	}
	for _, script := range c.scripts {
		if script.Index == index {
			// A script for sed or awk that is not harmless may open the paths that it holds.
			return c.Effect != catalog.Runs || u.Entry.Language == catalog.NoLanguage
		}
	}
	return u.hasOption(func(o option) bool { return o.Kind == catalog.Text && o.HasValue && o.End-1 == index })
}

// addAttachedValue adds the value in a word such as --output=file or -o/file. With
// inOperand it also adds that of an operand such as of=file.
func (m *Mentions) addAttachedValue(word Word, inOperand bool) {
	plain := word.PlainPrefix()
	if equals := strings.IndexByte(plain, '='); equals > 0 {
		value := word.DropPrefix(equals + 1)
		if m.addURL(value) {
			return
		}
		if word.IsOption() || inOperand {
			m.add(value)
			return
		}
	}
	isShortOptionWithValue := word.IsOption() && !isLongOption(plain) && len(plain) > len("-o")
	if isShortOptionWithValue && strings.ContainsAny(word.Text, "./~") {
		m.add(word.DropPrefix(len("-o")))
	}
}

// addSentFile adds the file that curl sends for @file, -d@file, name=@file and name=<file.
// Its name may end at a semicolon.
func (m *Mentions) addSentFile(word Word) {
	plain := word.PlainPrefix()
	mark := strings.IndexAny(plain, "@<")
	if mark < 0 {
		return
	}
	startsValue := mark == 0 || plain[mark-1] == '=' || mark == len("-d") && word.IsOption()
	if startsValue {
		name, _, _ := strings.Cut(plain[mark+1:], ";")
		m.add(word.DropPrefix(mark + 1))
		m.add(Literal(name))
	}
}

// addAroundColon adds the paths on both sides of a colon, as in HEAD:file and --volume=dir:/mnt.
func (m *Mentions) addAroundColon(word Word) {
	if before, _, found := strings.Cut(word.PlainPrefix(), ":"); found {
		m.add(word.DropPrefix(len(before) + 1))
		m.add(Literal(before[strings.IndexByte(before, '=')+1:]))
	}
}

// addURL adds a word that is a URL, and reports whether it is nothing else. One with ".."
// can lead anywhere in a program that takes it for a path.
func (m *Mentions) addURL(word Word) (isOnlyURL bool) {
	goesUp := strings.Contains(word.Text, "/../")
	if paths.IsFileURI(word.Text) && strings.Contains(word.Text, ":/") && !goesUp {
		m.add(Literal(paths.FromFileURI(word.Text)))
		return true
	}
	if !strings.Contains(word.PlainPrefix(), "://") {
		return false
	}
	url, isURL := hosts.Named(word.Text)
	if isURL {
		m.URLs = append(m.URLs, url)
	}
	return isURL && !goesUp
}

// addURLWithoutScheme adds an operand such as example.org/a, which curl takes for a URL.
func (m *Mentions) addURLWithoutScheme(word Word) {
	if word.Plain == 0 || strings.Contains(word.Text, "://") {
		return
	}
	if url, isURL := hosts.Named("https://" + word.Text); isURL && url.Host != "" {
		m.URLs = append(m.URLs, url)
	}
}
