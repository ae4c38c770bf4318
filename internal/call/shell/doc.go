// Package shell reads a Bash line or an argv for everything that it would
// run, write and assign. Nothing is ever run or expanded, and whatever is not
// understood becomes an unreadable command.
//
// A line is read in three steps. It is parsed (parse.go). A walker then visits
// the syntax tree and lists the commands (walk.go), and reads each one's
// arguments by its entry in package catalog (run.go). Last, once every cd in the
// line is known, each command is given its directories (locate.go) and the files
// that it touches (touches.go).
package shell
