//go:build darwin || dragonfly || freebsd || netbsd || openbsd

package tty

import "golang.org/x/sys/unix"

func flushInput(fd uintptr) {
	// TIOCFLUSH expects FREAD, which has the same value as TCIFLUSH.
	_ = unix.IoctlSetPointerInt(int(fd), unix.TIOCFLUSH, unix.TCIFLUSH)
}
