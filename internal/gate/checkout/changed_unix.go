//go:build unix

package checkout

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// changedAt returns when a file or a link was last changed, by the time stamp that no
// program can set, and whether it belongs to this user.
func changedAt(path string) (_ time.Time, isOurs bool) {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return time.Time{}, false
	}
	return time.Unix(stat.Ctim.Unix()), int(stat.Uid) == os.Geteuid()
}
