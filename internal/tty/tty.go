// Package tty has the two things that grantbook needs of a terminal.
package tty

import "os"

// Is reports whether a file is a terminal, or another character device.
func Is(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// DropInput discards what has been typed and not yet read, a half-typed line
// included. On a device that is no terminal it does nothing.
func DropInput(file *os.File) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(flush) // a closed file has no input to drop
	}
}
