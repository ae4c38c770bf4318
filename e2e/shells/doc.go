// Package shells checks package shell against Bash, zsh and dash. It has only tests.
//
// They make up lines from a grammar, and run them with stub programs that record their
// arguments. Unless a line is unreadable, the reader must have found every command that ran,
// with its words, its directory and its files. The shells run in bubblewrap, with no network,
// with hardly a program but the stubs, and with only a folder in memory to write to.
//
// The tests are skipped without bubblewrap or one of the shells, unless GRANTBOOK_SHELLS is
// set. The flags -seed and -lines make other lines, and more. With -line, they run just that one.
package shells
