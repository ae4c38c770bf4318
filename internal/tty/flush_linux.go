package tty

import (
	"runtime"
	"strings"
	"syscall"
)

func flush(fd uintptr) {
	request := uintptr(0x540b) // TCFLSH, which package syscall lacks on some architectures
	switch {
	case strings.HasPrefix(runtime.GOARCH, "mips"):
		request = 0x5407
	case strings.HasPrefix(runtime.GOARCH, "ppc"):
		request = 0x2000741f
	}
	_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, fd, request, syscall.TCIFLUSH)
}
