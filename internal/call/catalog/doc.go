// Package catalog is all that grantbook knows about the outside world, as two
// tables: what the tools of real agents do, and what programs do.
//
// The tables are data. Package call walks the one of tools, and package argv the
// one of programs, so teaching grantbook a tool or a program takes one entry and
// no code. The tools are in tools.go. The programs are in the files named
// programs_*.go, and program.go says how to write an entry.
//
// Every list of names in an entry is one string, with spaces between the names.
package catalog

// Effect is the most that an action can do. The effects are ordered.
type Effect uint8

// The effects. In an entry, no effect means Runs.
const (
	Reads Effect = iota + 1 // changes nothing
	Edits                   // changes only the files that it names
	Runs                    // anything else
)
