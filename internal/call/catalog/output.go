package catalog

// Output is a kind of text that a command prints.
type Output uint8

// The kinds of output.
const (
	AnyText Output = iota
	WorkingDir
	RepositoryTop
	Revision // the name of a branch or a commit, or nothing
	Number
	Numbers
)

// Outputs has what some commands print, by all their words.
var Outputs = map[string]Output{
	"pwd":                             WorkingDir,
	"git rev-parse --show-toplevel":   RepositoryTop,
	"git branch --show-current":       Revision,
	"git rev-parse --abbrev-ref HEAD": Revision,
	"git symbolic-ref --short HEAD":   Revision,
	"nproc":                           Number,
	"id -u":                           Number,
	"id -g":                           Number,
	"wc -l":                           Numbers, // On macOS, spaces come first.
	"wc -c":                           Numbers,
	"wc -w":                           Numbers,
}

// Listing says when a program prints nothing but the names of files in the folders that
// it reads. A command that xargs gives those names then touches only these folders.
type Listing struct {
	With   string // it does so only with one of these options: grep -l
	Unless string // and with none of these, which print more or follow links
	// Hidden lists the options with which it reports hidden files. If empty, it always does.
	Hidden string
	// Filters says that when it reads its input, it prints whole lines of that: sort.
	Filters bool
}
