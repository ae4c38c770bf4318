//go:build darwin || dragonfly || freebsd || netbsd || openbsd

package tty

import (
	"syscall"
	"unsafe"
)

func flush(fd uintptr) {
	input := int32(1) // FREAD
	_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, fd, syscall.TIOCFLUSH, uintptr(unsafe.Pointer(&input)))
}
