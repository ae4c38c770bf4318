// Package shell reads a Bash line for everything that it would run, write and assign.
// Nothing is ever run, and whatever is not understood becomes an unreadable command.
//
// A line is read in three steps. It is parsed (parse.go). A walker then visits the syntax
// tree (walk.go), and hands the words of each simple command to package argv, which knows
// the programs (run.go). Last, once every cd in the line is known, each command is given
// its directories (locate.go) and the paths of its files (touches.go).
package shell
