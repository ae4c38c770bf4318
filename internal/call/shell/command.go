package shell

import (
	"github.com/grantbook/grantbook/internal/call/argv"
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
	LooseWords             // no program: only words that may name paths, such as the file in "{ a; b; } <file"
)

// Command is one thing that a line does.
type Command struct {
	// Command holds the facts. For a kind that is no program, it has only words, files and an effect.
	*argv.Command
	Kind Kind
	// Launched says that a launcher starts it, so it needs no allow of its own.
	Launched bool
	// Remote says that it runs in a container, so that its files are not this machine's.
	Remote bool
	// DeletesBelow marks a Redirect that stands for what find -delete removes from a folder.
	DeletesBelow bool
	// Why is the reason that an Unreadable command cannot be read.
	Why string
	// Paths are the working directories, or the target of a redirect.
	Paths []paths.Path
	// Dirs are all the directories that it may run in.
	Dirs []paths.Path
	// Line is the line that the command is part of.
	Line *Line
	// Source is the simple command that it comes from, as written, with its assignments
	// and redirects. It is empty for what a compound command does itself.
	Source string

	// Touches are the files that it is known to read or change.
	Touches []Touch
	// Names are all the paths that it may name, as a deny reads them: its directory, its
	// files, its words, and the paths inside its words. A file that cannot be named at all
	// is an unreadable one.
	Names []paths.Path
	// URLs are those among its words.
	URLs []hosts.URL

	// Origin is set for a command that comes from another one's option.
	Origin Origin

	inputFiles   []argv.Word  // the files redirected to its input
	dir          *workDir     // where it surely runs
	shellDir     *workDir     // where the shell is, if an option moves the command
	possibleDirs []paths.Path // everywhere that it may run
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
	// WithoutProgram holds the simple commands that start no program, as written: those
	// like "export A=1", "A=1" and "> file".
	WithoutProgram []string
	// Env holds the assignments that are not harmless, sorted. They count for
	// every command of the line. Each is NAME=value, or only NAME if the value
	// is not written in the line, as with the read builtin.
	Env []string
	// TooManyDirs says that the line has too many working directories to resolve
	// every word against each of them, so Names may be incomplete.
	TooManyDirs bool

	frame    *paths.Frame
	links    *paths.Resolver // nil unless the disk is read, and once the line has been
	usesDisk bool
}
