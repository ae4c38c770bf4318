//go:build unix

package hookclient

import (
	"os"

	"golang.org/x/sys/unix"
)

// hasNoReader reports whether the other end of a pipe or a socket has been closed.
func hasNoReader(file *os.File) bool {
	conn, err := file.SyscallConn()
	if err != nil {
		return false
	}
	isClosed := false
	// Control fails only for a file that this process has closed.
	_ = conn.Control(func(fd uintptr) {
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
		_, err := unix.Poll(polled, 0)
		isClosed = err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
	})
	return isClosed
}
