// Package tty tells whether a file is a terminal and how wide, and discards its pending input.
package tty

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Is reports whether stream, a reader or a writer, is a terminal.
func Is(stream any) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	isTerminal := false
	withDescriptor(file, func(fd uintptr) {
		isTerminal = term.IsTerminal(int(fd))
	})
	return isTerminal
}

// Width returns how many columns a terminal has, or 0 if out is not a terminal.
func Width(out io.Writer) int {
	width := 0
	if file, isFile := out.(*os.File); isFile {
		withDescriptor(file, func(fd uintptr) {
			if columns, _, err := term.GetSize(int(fd)); err == nil {
				width = columns
			}
		})
	}
	return width
}

// DropInput discards what has been typed and not yet read, including a
// half-typed line. It does nothing if file is not a terminal.
func DropInput(file *os.File) {
	withDescriptor(file, flushInput)
}

// withDescriptor calls use with the file's descriptor, unless the file is
// closed. It avoids File.Fd, which would switch the file to blocking mode.
func withDescriptor(file *os.File, use func(fd uintptr)) {
	conn, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(use) // This fails only if the file is closed.
}
