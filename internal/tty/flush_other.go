//go:build !(linux || windows || darwin || dragonfly || freebsd || netbsd || openbsd)

package tty

// flush has no way to reach the terminal's queue on this system.
func flush(uintptr) {}
