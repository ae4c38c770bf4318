package shell

import (
	"strings"

	"github.com/grantbook/grantbook/internal/paths"
)

// Names returns the paths that the command names, on paper: its working
// directory, its input, its words, and the value in --option=value. Those that
// it removes or moves are marked. They are worked out on first use, because
// most policies never ask.
func (c *Command) Names() []paths.Path {
	c.once.Do(func() {
		if c.Kind == Wrapper {
			return
		}
		if c.Kind != Redirect {
			for _, dir := range c.Paths {
				if dir.Kind != paths.Unreadable {
					c.names = append(c.names, dir)
				}
			}
			c.names = append(c.names, c.places[0])
		}
		for _, list := range [...][]Word{c.Words, c.inputs} {
			for _, word := range list {
				c.names = c.AppendNamed(c.names, word)
				if at := strings.IndexByte(word.Text[:word.Plain], '='); at > 0 && (word.IsOption() || c.Name == "dd") {
					c.names = c.AppendNamed(c.names, word.from(at+1))
				}
			}
		}
		moved := len(c.names)
		for _, word := range c.removed() {
			// Taking all that is in a directory is as good as taking it.
			if _, rest := word.Split(); rest == "" || word.IsEverything() {
				c.names = c.AppendNamed(c.names, word)
			}
		}
		for i := moved; i < len(c.names); i++ {
			c.names[i].Moved = true
		}
	})
	return c.names
}

// Naming returns a Mention of c's words that names the given paths instead.
func (c *Command) Naming(names []paths.Path) *Command {
	mention := &Command{Kind: Mention, Words: c.Words, Line: c.Line, names: names}
	mention.once.Do(func() {})
	return mention
}

// Nothing returns a Mention of no words, to stand for a line that runs no program.
func (l *Line) Nothing() *Command { return (&Command{Line: l}).Naming(nil) }

// AppendNamed appends the paths that one of the command's words may name.
func (c *Command) AppendNamed(names []paths.Path, word Word) []paths.Path {
	named, _ := word.Split()
	for _, place := range c.places {
		names = append(names, (&paths.Frame{Root: place, Home: c.Line.home}).Paper(named))
		if named != "" && (named[0] == '/' || named[0] == '~') {
			break
		}
	}
	return names
}

// IsEverything reports whether the word is "*" directly in what it names.
func (w Word) IsEverything() bool {
	_, rest := w.Split()
	return w.Glob && rest != "" && strings.Trim(strings.TrimRight(rest, "/"), "*") == ""
}

// removed returns the operands that the command removes or moves.
func (c *Command) removed() []Word {
	name, args := c.Name, c.Args()
	if name == "git" && len(args) > 0 {
		name, args = args[0].Text, args[1:]
	}
	if !removers[name] {
		return nil
	}
	options, operands := SplitOptions(args)
	if name == "mv" && len(operands) > 0 && !AnySpells(options, "-t", "--target-directory") {
		return operands[:len(operands)-1]
	}
	return operands
}
