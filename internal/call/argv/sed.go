package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// readSedScripts reports whether a sed command's scripts only transform text. It also adds a
// write for each file that they write to. files are the operands after the script.
func (c *Command) readSedScripts(files []operand) bool {
	if len(c.scripts) == 0 || slices.ContainsFunc(c.scripts, func(script operand) bool { return !script.Readable() }) {
		return false
	}
	texts := make([]string, len(c.scripts))
	for i, script := range c.scripts {
		texts[i] = script.Text
	}
	script := readSed(strings.Join(texts, "\n"))
	for _, name := range script.written {
		c.addWrite(c.scripts[len(c.scripts)-1].Index+1, File{Word: Literal(name)})
	}
	// On macOS, -i takes the next word as a suffix, and the word after it is the script.
	mayBeSuffix := c.usage.hasKind(catalog.Editing) && len(texts) == 1 && !strings.Contains(texts[0], "/")
	if mayBeSuffix && len(files) > 1 && readSed(files[0].Text).unsafe {
		return false
	}
	return !script.unsafe && !script.invalid
}

// sedScript is what a script for sed does.
type sedScript struct {
	unsafe  bool     // it reads, writes or runs something by itself
	invalid bool     // it could not be read to its end
	written []string // the files of its w commands and flags
}

// readSed reads a script in the two ways that seds do. They disagree on whether a
// delimiter inside […] ends a regular expression.
func readSed(text string) sedScript {
	modern, naive := sedReader{rest: text, knowsBrackets: true}, sedReader{rest: text}
	modern.readAll()
	naive.readAll()
	modern.unsafe = modern.unsafe || naive.unsafe
	return modern.sedScript
}

type sedReader struct {
	sedScript
	rest          string
	knowsBrackets bool
}

const (
	sedPlainCommands = "{}=dDgGhHnNpPxzF"
	digits           = "0123456789"
)

func (r *sedReader) skip(characters string) { r.rest = strings.TrimLeft(r.rest, characters) }

func (r *sedReader) take() byte {
	c := r.rest[0]
	r.rest = r.rest[1:]
	return c
}

// takeUntil returns the text up to the first of the characters, or to the end.
func (r *sedReader) takeUntil(characters string) string {
	end := strings.IndexAny(r.rest, characters)
	if end < 0 {
		end = len(r.rest)
	}
	text := r.rest[:end]
	r.rest = r.rest[end:]
	return text
}

func (r *sedReader) readAll() {
	for r.skip("; \t\n"); r.rest != "" && !r.invalid; r.skip("; \t\n") {
		r.readAddresses()
		if r.rest == "" {
			r.invalid = true
			return
		}
		r.readCommand(r.take())
	}
}

func (r *sedReader) readAddresses() {
	for r.skip(digits + "$,~+! \t"); r.rest != "" && !r.invalid; r.skip(digits + "$,~+! \tIM") {
		switch {
		case r.rest[0] == '/':
			r.readDelimited(r.take(), true)
		case r.rest[0] == '\\' && len(r.rest) > 1:
			r.take()
			r.readDelimited(r.take(), true)
		default:
			return
		}
	}
}

func (r *sedReader) readCommand(command byte) {
	switch {
	case strings.IndexByte(sedPlainCommands, command) >= 0:
	case command == 'l' || command == 'q' || command == 'Q':
		r.skip(digits + " ")
	case command == '#':
		r.takeUntil("\n")
	case command == ':' || command == 'b' || command == 't' || command == 'T':
		// Some seds end a label at a semicolon or a space, so what follows counts as commands.
		r.skip(" \t")
		r.takeUntil("; \t\n}")
	case command == 'a' || command == 'i' || command == 'c':
		r.readText()
	case (command == 's' || command == 'y') && r.rest != "":
		delimiter := r.take()
		r.readDelimited(delimiter, command == 's')
		r.readDelimited(delimiter, false)
		// The flags w and e are then read as the commands of those names.
		r.skip(digits + "gpiImM \t")
	case command == 'w' || command == 'W':
		r.unsafe = true
		r.written = append(r.written, strings.TrimLeft(r.takeUntil("\n"), " \t"))
	case command == 'e' || command == 'r' || command == 'R':
		r.unsafe = true
		r.takeUntil("\n")
	default:
		r.invalid = true
	}
}

// readText reads the text of a, i or c, which a backslash continues on the next line.
func (r *sedReader) readText() {
	for r.takeUntil("\\\n"); strings.HasPrefix(r.rest, `\`); r.takeUntil("\\\n") {
		r.rest = r.rest[min(2, len(r.rest)):]
	}
}

// readDelimited reads up to and including the next delimiter.
func (r *sedReader) readDelimited(delimiter byte, isRegexp bool) {
	for r.rest != "" && delimiter != '\\' && delimiter != '\n' && delimiter < 0x80 {
		switch c := r.take(); {
		case c == delimiter:
			return
		case c == '\\' && r.rest != "":
			r.take()
		case c == '[' && isRegexp && r.knowsBrackets:
			r.readBrackets()
		}
	}
	r.invalid = true
}

// readBrackets reads the rest of a bracket expression, such as [^]/[:digit:]].
func (r *sedReader) readBrackets() {
	r.rest = strings.TrimPrefix(strings.TrimPrefix(r.rest, "^"), "]")
	for r.rest != "" {
		c := r.take()
		if c == ']' {
			return
		}
		if c == '[' && r.rest != "" && strings.IndexByte(":.=", r.rest[0]) >= 0 {
			_, r.rest, _ = strings.Cut(r.rest[1:], r.rest[:1]+"]")
		}
	}
}
