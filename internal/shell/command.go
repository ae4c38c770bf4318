// Package shell reads a Bash line or an argv for everything that it would
// run, write and assign. Nothing is ever run or expanded, and what is not
// understood becomes an unreadable command.
//
// What the package knows about particular programs is in programs.go.
package shell

import (
	"slices"
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/paths"
)

// Kind is the part that a Command plays in its line.
type Kind uint8

// The kinds of Command.
const (
	Run        Kind = iota // a program with its arguments
	Wrapper                // a program that only starts a later Command
	Unreadable             // something that may run anything
	Redirect               // output to the file Words[0]
	Mention                // no program: only words that may name paths
)

// Input is where a command's standard input comes from.
type Input uint8

// The sources of standard input.
const (
	Inherited Input = iota
	Stream          // a pipe or a file
	Document        // a here-document or here-string
)

// Command is one thing that a line does.
type Command struct {
	Kind  Kind
	Input Input
	// ScriptUnseen marks a shell that reads its script from standard input or
	// from an unreadable word.
	ScriptUnseen bool
	Words        []Word
	// Name is the program as a deny sees it: its base name, folded. Bare is the
	// program as an allow sees it, and empty unless it is bare or in a system
	// directory.
	Name, Bare string
	Why        string // of an unreadable command
	// Paths are the working directories, or the target of a redirect.
	Paths []paths.Path
	Line  *Line

	inputs []Word       // files redirected to its input
	dir    *workDir     // where it runs
	places []paths.Path // what its relative words are measured from
	once   sync.Once
	names  []paths.Path
}

// Line is a shell line, or an argv, as read.
type Line struct {
	Commands []*Command
	// Env holds the assignments that are not harmless, which count for every
	// command. One whose value is never written, as by read, is a bare name.
	Env []string
	// Crowded says that there were too many cd targets to measure every word
	// from each, so Names may be incomplete.
	Crowded bool

	home paths.Path
}

// Args returns the words after the program.
func (c *Command) Args() []Word { return c.Words[min(1, len(c.Words)):] }

// StartsOthers reports whether the program's job is to run what it is given.
func (c *Command) StartsOthers() bool {
	switch roles[c.Name] {
	case launches, isShell, sources, evals:
		return true
	default:
		return false
	}
}

// String shows the command. The text is not escaped.
func (c *Command) String() string {
	texts := make([]string, len(c.Words))
	for i, w := range c.Words {
		texts[i] = w.Text
		if c.Kind != Unreadable && w.Readable() && (w.Text == "" || strings.ContainsAny(w.Text, " \t\n;&|<>()$*")) {
			texts[i] = "'" + strings.ReplaceAll(w.Text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(texts, " ")
}

// BaseName returns a program's name as a deny compares it.
func BaseName(program string) string {
	start := len(program)
	for start > 0 && program[start-1] != '/' && program[start-1] != '\\' {
		start--
	}
	return strings.TrimSuffix(paths.Fold(program[start:]), ".exe")
}

func bareName(program string) string {
	slash := strings.LastIndexByte(program, '/')
	if slash >= 0 && !slices.Contains(systemDirs, program[:slash]) || strings.Contains(program, `\`) {
		return ""
	}
	return program[slash+1:]
}

// Set is a set of words, for the tables about programs.
type Set map[string]bool

// NewSet returns the set of the space-separated words.
func NewSet(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
