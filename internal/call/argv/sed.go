package argv

import (
	"slices"
	"strings"
	"unicode"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// readSedScripts reports whether a sed command's scripts only transform text. It also adds a
// write for each file that they write to.
func (c *Command) readSedScripts() bool {
	if len(c.scripts) == 0 || !AllReadable(wordsOf(c.scripts)) {
		return false
	}
	script := readSed(joinSedScripts(c.scripts))
	for _, name := range script.written {
		c.addWrite(c.scripts[len(c.scripts)-1].Index+1, File{Word: Literal(name)})
	}
	return !script.runs && !script.opensFiles && !script.invalid
}

func joinSedScripts(scripts []operand) string {
	texts := make([]string, len(scripts))
	for i, script := range scripts {
		texts[i] = script.Text
	}
	return strings.Join(texts, "\n")
}

// failsInBSDSed reports whether BSD's sed would stop before it changes any of its files. It
// does for most commands that are meant for GNU's: in "sed -i s/a/b/ main.go" it takes the
// script for a suffix and the file for the script. Even then it has emptied the files of the
// script's w commands, so those are added.
func (c *Command) failsInBSDSed(files []operand) bool {
	script := readSed(joinSedScripts(c.scripts))
	for _, name := range script.written {
		// To BSD, "web/app.js" writes to "eb/app.js", in a folder that nobody has.
		isRestOfPath := name != "" && unicode.IsLetter(rune(name[0])) && strings.Contains(name, "/") &&
			strings.Contains(joinSedScripts(c.scripts), "w"+name)
		if file := Literal(name); name != "" && (!isRestOfPath || file.mayLeaveDir()) {
			c.addFile(File{Word: file, Effect: catalog.Edits})
		}
	}
	at := slices.IndexFunc(c.usage.Options, func(o option) bool { return o.NextInBSD && o.Value.Text != "" })
	if at < 0 {
		return false // With no suffix, or an empty one, the command is meant as BSD reads it.
	}
	suffix := c.usage.Options[at].Value.Text
	backupLacksFolder := strings.Contains(suffix, "/") && !strings.Contains(suffix, "/../")
	// A glob is taken for the files that it is meant to be. BSD has no e command.
	isNoScript := (script.invalid || script.runs) && !script.opensFiles || len(c.scripts) > 0 && c.scripts[0].Glob
	return len(files) == 0 || backupLacksFolder || isNoScript
}

// splitSedScripts sets aside the operands that the other sed takes for a script, and that no
// real file is named like. To GNU's, the "/^#/d" of "sed -i ” /^#/d a" is a file.
func splitSedScripts(operands, otherScripts []operand) (files, scripts []operand) {
	for _, file := range operands {
		isScript := slices.ContainsFunc(otherScripts, func(script operand) bool { return script.Index == file.Index })
		if !isScript || !file.Readable() || mayNameFile(file.Text) || readSed(file.Text).invalid {
			files = append(files, file)
		} else {
			scripts = append(scripts, file)
		}
	}
	return files, scripts
}

// mayNameFile reports whether a script for sed may be the path of a file too, as /home/ann/notes is.
func mayNameFile(script string) bool {
	segments := strings.Split(script, "/")
	isInTopFolder := len(segments) > 2 && segments[0] == "" && catalog.Has(catalog.TopFolders, strings.ToLower(segments[1]))
	if isInTopFolder || slices.Contains(segments, "..") {
		return true
	}
	endsInCommand := len(strings.TrimLeft(segments[len(segments)-1], digits)) <= 1
	return !endsInCommand && !strings.ContainsAny(script, "^$*[]{}\\;|!,#=\n")
}

// sedScript is what a script for sed does.
type sedScript struct {
	runs       bool     // it has an e command or flag
	opensFiles bool     // it reads or writes a file by itself
	invalid    bool     // it could not be read to its end
	written    []string // the files of its w commands and flags
}

// A sedDialect is one way in which seds read a script.
type sedDialect struct {
	knowsBrackets bool   // a delimiter inside […] does not end a regular expression
	labelEnds     string // the characters that end a label
}

// sedDialects starts with that of today's GNU sed. In BSD's, a label is the rest of its line.
var sedDialects = []sedDialect{
	{knowsBrackets: true, labelEnds: "; \t\n}#"},
	{knowsBrackets: true, labelEnds: "; \t\n"},
	{knowsBrackets: true, labelEnds: "\n"},
	{labelEnds: "; \t\n}"},
}

// readSed returns what a script does in any dialect. It is invalid if it is so in the first.
func readSed(text string) sedScript {
	var script sedScript
	for i, dialect := range sedDialects {
		r := sedReader{sedDialect: dialect, rest: text}
		r.readAll()
		if i == 0 {
			script.invalid = r.invalid
		}
		script.runs, script.opensFiles = script.runs || r.runs, script.opensFiles || r.opensFiles
		for _, name := range r.written {
			if !slices.Contains(script.written, name) {
				script.written = append(script.written, name)
			}
		}
	}
	return script
}

type sedReader struct {
	sedScript
	sedDialect
	rest string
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
		r.skip(" \t")
		r.takeUntil(r.labelEnds)
	case command == 'a' || command == 'i' || command == 'c':
		r.readText()
	case (command == 's' || command == 'y') && r.rest != "":
		delimiter := r.take()
		r.readDelimited(delimiter, command == 's')
		r.readDelimited(delimiter, false)
		// The flags w and e are then read as the commands of those names.
		r.skip(digits + "gpiImM \t")
	case command == 'w' || command == 'W':
		r.opensFiles = true
		r.written = append(r.written, strings.TrimLeft(r.takeUntil("\n"), " \t"))
	case command == 'r' || command == 'R':
		r.opensFiles = true
		r.takeUntil("\n")
	case command == 'e':
		r.runs = true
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
