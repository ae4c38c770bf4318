package argv

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// Mentions are the paths and URLs that a command's words may stand for. A deny cannot
// know what a program does with its words, so it looks at all of these.
type Mentions struct {
	Paths []Word
	URLs  []hosts.URL
}

// Mentions returns each word that is not known to be a pattern or a message, and the
// paths inside words such as --output=file, @file and HEAD:file.
func (c *Command) Mentions() Mentions {
	u := &c.usage
	m := Mentions{Paths: make([]Word, 0, len(c.Words))}
	for i, word := range c.Words {
		if !c.isText(word, i-1) && !m.addURL(word) {
			m.Paths = append(m.Paths, word)
			m.addAttachedValue(word, c.Name == "dd")
			m.addSentFile(word)
			if u.Program != nil && u.Program.ColonPaths {
				m.addAroundColon(word)
			}
		}
	}
	for _, o := range u.Options {
		// The catalog also finds a value at the end of a cluster, as in -rt/etc.
		if o.HasValue && o.End == o.Start+1 && !o.IsHarmless() {
			m.Paths = append(m.Paths, o.Value)
		}
	}
	if u.Entry != nil && u.Entry.Operands == catalog.URLs {
		for _, o := range u.Operands {
			m.addURLWithoutScheme(o.Word)
		}
	}
	return m
}

// isText reports whether the argument at an index is a pattern, a script or a message.
func (c *Command) isText(arg Word, index int) bool {
	u := &c.usage
	if u.HasUnknownOption || !c.IsGenuine() || arg.MayBeSeveral() {
		return false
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
			m.Paths = append(m.Paths, value)
			return
		}
	}
	isShortOptionWithValue := word.IsOption() && !isLongOption(plain) && len(plain) > len("-o")
	if isShortOptionWithValue && strings.ContainsAny(word.Text, "./~") {
		m.Paths = append(m.Paths, word.DropPrefix(len("-o")))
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
		m.Paths = append(m.Paths, word.DropPrefix(mark+1), Literal(name))
	}
}

// addAroundColon adds the paths on both sides of a colon, as in HEAD:file and --volume=dir:/mnt.
func (m *Mentions) addAroundColon(word Word) {
	if before, _, found := strings.Cut(word.PlainPrefix(), ":"); found {
		m.Paths = append(m.Paths, word.DropPrefix(len(before)+1), Literal(before[strings.IndexByte(before, '=')+1:]))
	}
}

// addURL adds a word that is a URL, and reports whether it is nothing else. One with ".."
// can lead anywhere in a program that takes it for a path.
func (m *Mentions) addURL(word Word) (isOnlyURL bool) {
	goesUp := strings.Contains(word.Text, "/../")
	if paths.IsFileURI(word.Text) && strings.Contains(word.Text, ":/") && !goesUp {
		m.Paths = append(m.Paths, Literal(paths.FromFileURI(word.Text)))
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
