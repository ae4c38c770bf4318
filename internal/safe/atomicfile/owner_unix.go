//go:build unix

package atomicfile

import (
	"io/fs"
	"syscall"
)

func ownerOf(info fs.FileInfo) *owner {
	stat := info.Sys().(*syscall.Stat_t)
	return &owner{user: int(stat.Uid), group: int(stat.Gid)}
}
