// Package programs checks the catalog against the real programs. It has only tests.
//
// For each installed program that is said only to read or edit, they make up command lines,
// run them under strace, and compare what happened with the facts of package argv. They run
// in bubblewrap, with no network, and with only a folder in memory to write to.
//
// They are skipped without strace or bubblewrap, unless GRANTBOOK_PROGRAMS lists programs
// that must be installed. The flags -seed and -lines make other lines, and more.
package programs
