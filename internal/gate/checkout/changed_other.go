//go:build !unix

package checkout

import (
	"os"
	"time"
)

// changedAt returns when a file or a link was last written. Every file counts as this user's.
func changedAt(path string) (_ time.Time, isOurs bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}
