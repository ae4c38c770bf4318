//go:build !(linux || windows || darwin || dragonfly || freebsd || netbsd || openbsd)

package tty

// flushInput does nothing, because we know no way to discard input on this system.
func flushInput(uintptr) {}
