// Package catalog is all that grantbook knows about the outside world, as two
// tables: what the tools of real agents do, and what programs do.
//
// The tables are data. Package call walks the one of tools, and package argv the
// one of programs, so teaching grantbook a tool or a program takes one entry and
// no code. The tools are in tools.go. The programs are in the files named
// programs_*.go, and program.go says how to write an entry.
//
// Every list of names in an entry is one string, with spaces between the names.
//
// # Adding a tool
//
// Take its name and keys from the agent's source. An entry brings every tool of that
// name under the grants that have "does" and the tool "*", so leave out a name that
// another agent uses for something more powerful.
//
// # Adding a program
//
// Put it in the file for its field, such as programs_go.go. This entry is shortened:
//
//	{
//		Names: "sort gsort", Effect: Reads, Operands: ReadFiles,
//		Options: Options{Flags: "-n -r -u", Values: "-k --key", Writes: "-o --output", Runs: "--compress-program"},
//		Examples: `
//			read     sort -u a.txt
//			edit     sort -o b.txt a.txt
//			run      sort --compress-program=./x a.txt`,
//	},
//
// Go through the program's whole manual. An option that writes or runs something passes
// under an allow of the program if it is missing, or is listed as a flag. A subcommand
// that prints a secret or a token needs a [Danger] with Guards.
//
// # Testing an entry
//
// Give it examples that should pass, and harmful ones like them. Then run these, the
// last of which brings the manual's list up to date:
//
//	go test ./internal/call/catalog
//	go test -run 'TestExamplesOfTheCatalog/sort' ./internal/booktest
//	go generate ./cmd/grantbook
//
// An entry that reads or edits can also be checked against the installed program, on
// Linux with strace and bubblewrap. BSD's programs are not run.
//
//	go -C e2e test ./programs -run '/^sort$' -lines 500 -seed 2
package catalog

// Effect is the most that an action can do. The effects are ordered.
type Effect uint8

// The effects. In an entry, no effect means Runs.
const (
	Reads Effect = iota + 1 // changes nothing
	Edits                   // changes only the files that it names
	Runs                    // anything else
)
