package shell

import (
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// Kind is the part that a Command plays in its line.
type Kind uint8

// The kinds of Command.
const (
	Run        Kind = iota // a program with its arguments
	Wrapper                // a program that only starts a later Command
	Unreadable             // something that may run anything
	Redirect               // a change to the file Words[0], by a redirect or an option
	Mention                // no program: only words that may name paths
)

// Input is where a command's standard input comes from.
type Input uint8

// The sources of standard input.
const (
	Inherited Input = iota // whatever the line itself was given
	Stream                 // a pipe or a file
	Document               // a here-document or here-string
)

// Command is one thing that a line does.
type Command struct {
	Kind  Kind
	Input Input
	// ScriptUnseen marks a shell that reads its script from standard input or
	// from an unreadable word.
	ScriptUnseen bool
	// HasInlineScript marks a shell that is given its script as an argument.
	HasInlineScript bool
	// Words are the program and its arguments.
	Words []Word
	// Name is the program as a deny compares it: its base name, case-folded.
	Name string
	// Bare is the program as an allow compares it. It is empty unless the
	// program is written without a directory or is in a system directory.
	Bare string
	// Why is the reason that an Unreadable command cannot be read.
	Why string
	// Paths are the working directories, or the target of a redirect.
	Paths []paths.Path
	// Dirs are all the directories that it may run in.
	Dirs []paths.Path
	// Line is the line that the command is part of.
	Line *Line

	// Usage is the arguments, as the table of programs reads them.
	Usage Usage
	// Essential is the arguments without the options that an allow passes over.
	Essential []Word

	// Effect is the most that the command does, apart from the commands that it starts
	// and those that derive from it.
	Effect catalog.Effect
	// Touches are the files of a command that only reads or edits.
	Touches []Touch
	// ReadsService says that it reads something that is in no directory.
	ReadsService bool
	// Deletes marks find -delete and the actions that derive from it. DeletesTree says
	// that nothing filters what it deletes.
	Deletes, DeletesTree bool

	// Origin is set for a command that comes from another one's option.
	Origin Origin
	// Launched says that a launcher starts it, so it needs no allow of its own.
	Launched bool
	// Started is the command that this one starts with its last words, if any.
	Started *Command

	freeArgs     int // how many of the last arguments an allow with args need not spell out
	files        []file
	scripts      []Operand    // its patterns, or its scripts for sed or awk
	inputFiles   []Word       // the files redirected to its input
	dir          *workDir     // where it surely runs
	shellDir     *workDir     // where the shell is, if an option moves the command
	possibleDirs []paths.Path // everywhere that it may run

	namesOnce sync.Once
	names     []paths.Path // the result of Names
	urls      []hosts.URL  // the result of URLs
}

// Origin says which command's option another command derives from.
type Origin struct {
	Command *Command
	// ArgsAfter counts that command's arguments after the option.
	ArgsAfter int
}

// Line is the result of reading a shell line or an argv.
type Line struct {
	Commands []*Command
	// Env holds the assignments that are not harmless, sorted. They count for
	// every command of the line. Each is NAME=value, or only NAME if the value
	// is not written in the line, as with the read builtin.
	Env []string
	// Crowded says that the line has too many working directories to resolve
	// every word against each of them, so Names may be incomplete.
	Crowded bool

	frame *paths.Frame
}

// Args returns the words after the program.
func (c *Command) Args() []Word { return c.Words[min(1, len(c.Words)):] }

// StartsOthers reports whether the program's job is to run what it is given.
func (c *Command) StartsOthers() bool {
	program := c.Usage.Program
	return program != nil && (program.Operands == catalog.Command || program.Operands == catalog.Script ||
		program.Session || program.Role == catalog.Eval)
}

// String shows the command much as it would be typed. Control characters are
// not escaped, so the text is not safe to print as it is.
func (c *Command) String() string {
	texts := make([]string, len(c.Words))
	for i, w := range c.Words {
		texts[i] = w.Text
		if c.Kind != Unreadable && w.Readable() && needsQuotes(w.Text) {
			texts[i] = "'" + strings.ReplaceAll(w.Text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(texts, " ")
}

func needsQuotes(text string) bool {
	return text == "" || strings.ContainsAny(text, " \t\n;&|<>()$*")
}

// BaseName returns a program's name as a deny compares it: case-folded, and
// without its directory or ".exe".
func BaseName(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return strings.TrimSuffix(paths.Fold(name), ".exe")
}

// BareName returns a program's name as an allow compares it. It returns "" for
// a program such as ./git, which may be anything.
func BareName(program string) string {
	if strings.Contains(program, `\`) {
		return ""
	}
	slash := strings.LastIndexByte(program, '/')
	if slash >= 0 && !catalog.Has(catalog.SystemDirs, program[:slash]) {
		return ""
	}
	return program[slash+1:]
}
