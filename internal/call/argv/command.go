// Package argv reads the words of one command as its program would, by the program's
// entry in package catalog. The result is facts: what the command reads, writes and
// starts, its dangers, and the words that name it.
//
// It knows nothing of Bash, of directories or of the disk. Package shell finds the
// commands in a line and resolves their files, and package judge compares those with rules.
//
// For "sort -o out.txt a.txt", [Read] returns the effect Reads, the file a.txt, and one
// step, which writes out.txt. For "timeout 5 go test" it returns a wrapper whose one
// step starts "go test", with facts of its own.
package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// Command is the facts about a program with its arguments.
type Command struct {
	// Words are the program and its arguments.
	Words []Word
	// Name is the program as a deny compares it: its base name, case-folded. It is empty
	// if the program is not a literal word.
	Name string
	// Bare is the program as an allow compares it. It is empty unless the
	// program is written without a directory or is in a system directory.
	Bare string
	// MainArgs are the arguments without the options that change nothing before a
	// subcommand. For "git --no-pager log -3" they are "log -3".
	MainArgs []Word
	// Shape is the arguments with placeholders, for the few commands that shape.go describes.
	Shape []Word
	// Synonyms are other arguments that do a part of what these do, for a deny to see.
	// For "git push origin HEAD:main", one is "push origin main".
	Synonyms [][]Word
	Input    Input

	// Effect is the most that the command does, apart from its Steps.
	Effect catalog.Effect
	// ReadsService says that it reads something that is in no directory, such as a server.
	ReadsService bool
	// ExportsAll says that it may put all later assignments in the environment, as "set -a" does.
	ExportsAll bool
	// Builtin is set for a command that acts on the shell itself, such as cd.
	Builtin catalog.Builtin
	// Fetches are the URLs of a command that does nothing but get them.
	Fetches []hosts.URL
	// Files are what it is known to read or change. If Effect is Runs, there may be others.
	Files []File
	// Chdirs are the directories to which options such as git's -C move it, in order.
	Chdirs []Word
	// Assigns are the variables that it sets.
	Assigns []Assignment
	Dangers []Danger
	// Secret is set if the command may print a secret that is in no file, and says which.
	Secret *catalog.Reason

	// Steps are what else it does. Each is judged by itself.
	Steps []Step
	// Started is the command that it starts with its last words, if any.
	Started *Command
	// IsWrapper says that it does nothing but its Steps, and so needs no allow of its own.
	IsWrapper bool
	// ScriptUnseen marks a shell that reads its script from standard input or
	// from an unreadable word.
	ScriptUnseen bool

	hasInlineScript bool // it is a shell that is given its script as an argument
	isGuess         bool // it is, or comes from, a second guess at what a launcher starts
	usage           usage
	scripts         []operand // its patterns, or its scripts for sed or awk
	// optionalArgs counts the last arguments, which an allow with args need not name.
	optionalArgs int
	depth        int // how many commands lead to it
}

// Input is a command's standard input.
type Input struct {
	Source InputSource
	Text   *Word  // of a Document
	Names  []Word // if a Stream has nothing but the names of files; see Lists
}

// InputSource is where standard input comes from.
type InputSource uint8

// The sources of standard input.
const (
	Inherited InputSource = iota // whatever the line itself was given
	Stream                       // a pipe or a file
	Document                     // a here-document or here-string
)

// A File is a word that names what a command reads or changes.
type File struct {
	Word
	Effect  catalog.Effect // Reads or Edits
	Removed bool           // it is removed, moved away or replaced, with all below it
	Folder  bool           // it is most likely a folder
	Copies  []File         // of a destination: what is made there if it is a folder
	// NameOnly says that the command looks at the file's name or size, and not at its content.
	NameOnly bool
	// FollowsLinks says that if it is a folder, the command also reads where the links in it lead.
	FollowsLinks bool
	// StaysInRepository says that it is an operand of git, which is more likely a revision.
	StaysInRepository bool
	// MayBeField says that the word is no file unless one has that name.
	MayBeField bool
	// IsInHistory says that git looks it up in the repository, as in "git show main:a".
	IsInHistory bool
}

// IsWorkingDir reports whether the file is just where the command runs.
func (f File) IsWorkingDir() bool { return f.Text == "." }

// An Assignment is a variable that a command sets.
type Assignment struct {
	Name string
	// Text is NAME=value, for the environment of what the command starts. It is empty
	// where a builtin such as read sets the shell's own variable to unknown text.
	Text string
}

// Read returns the facts about a command of at least one word. It keeps the words.
func Read(words []Word, input Input) *Command {
	c := &Command{Words: words, Input: input}
	c.read()
	return c
}

// read fills in the facts. Until the catalog says otherwise, a command may do anything.
func (c *Command) read() {
	c.Effect, c.MainArgs, c.optionalArgs = catalog.Runs, c.Args(), len(c.Args())
	if program := c.Words[0]; program.onlyExpandsHome() { // $HOME/go/bin/lint is ~/go/bin/lint.
		c.Words = append([]Word{Literal(program.Text)}, c.Args()...)
	}
	if !c.Words[0].Readable() {
		return
	}
	c.Name, c.Bare = BaseName(c.Words[0].Text), BareName(c.Words[0].Text)
	program := catalog.LookupProgram(c.Name)
	switch {
	case program == nil:
		c.readShape()
		return
	case program.Language == catalog.Find:
		c.readFind(program)
		c.markFiles()
		return
	}
	c.usage.parse(program, c.Args())
	c.MainArgs = c.usage.withoutSkipped(c.Args())
	c.optionalArgs = c.usage.countOptionalArgs(c.Args())
	c.Builtin = c.usage.Entry.Builtin
	if c.asksForHelp() {
		c.Effect = catalog.Reads
		return
	}
	c.readEffect()
	c.markFiles()
	c.readFetch()
	c.readOptionSteps()
	c.readRole()
	for i := range c.Steps {
		c.Steps[i].Remote = c.Steps[i].Launched && c.usage.Entry.Launch.Remote
	}
	c.readAssignedVariables()
	c.readDangers()
	c.readPrintedSecret()
	c.readShape()
	if c.usage.Entry.Language == catalog.GitPush {
		c.readPush()
	}
	if program.Language == catalog.Repositories && c.Effect == catalog.Runs {
		c.readRepository()
	}
}

// maxDepth is the longest chain of commands that start each other.
const maxDepth = 64

// readInner reads a command that c starts.
func (c *Command) readInner(words []Word, isGuess bool) Step {
	if c.depth == maxDepth {
		return Step{Unreadable: "it is nested more than 64 deep"}
	}
	// Reading marks the words, and the outer command must keep its own marks.
	inner := &Command{Words: slices.Clone(words), Input: c.Input, depth: c.depth + 1, isGuess: c.isGuess || isGuess}
	inner.Input.Names = nil // The outer command may have read some of them.
	inner.read()
	return Step{Command: inner}
}

// Args returns the words after the program.
func (c *Command) Args() []Word { return c.Words[min(1, len(c.Words)):] }

// IsKnown reports whether the catalog has the program.
func (c *Command) IsKnown() bool { return c.usage.Program != nil }

// IsGenuine reports whether the program surely is the one that its name says. ./ls may be anything.
func (c *Command) IsGenuine() bool { return c.Bare == c.Name }

// String shows the command much as it would be typed. Control characters are
// not escaped, so the text is not safe to print as it is.
func (c *Command) String() string {
	texts := make([]string, len(c.Words))
	for i, w := range c.Words {
		texts[i] = w.Text
		if w.Readable() && (w.Text == "" || strings.ContainsAny(w.Text, " \t\n;&|<>()$*")) {
			texts[i] = "'" + strings.ReplaceAll(w.Text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(texts, " ")
}

// BaseName returns a program's name as a deny compares it: case-folded, and
// without its directory or ".exe".
func BaseName(program string) string {
	name := program[max(strings.LastIndexByte(program, '/'), strings.LastIndexByte(program, '\\'))+1:]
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
