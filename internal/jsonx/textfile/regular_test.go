//go:build unix

package textfile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestOnlyARegularFileWithinTheLimitIsRead(t *testing.T) {
	const limit = 1 << 20
	dir := t.TempDir()
	Check(t, os.WriteFile(filepath.Join(dir, "full"), make([]byte, limit), 0o600))
	Check(t, os.WriteFile(filepath.Join(dir, "large"), make([]byte, limit+1), 0o600))
	Check(t, os.Symlink("full", filepath.Join(dir, "link")))
	Check(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))

	Same(t, "the bytes behind a link", len(Must(textfile.ReadRegular(filepath.Join(dir, "link"), limit))), limit)
	for name, problem := range map[string]string{"large": "larger than 1 MiB", "pipe": "not a regular file", ".": "not a regular file"} {
		_, err := textfile.ReadRegular(filepath.Join(dir, name), limit)
		WantFailure(t, err, problem)
	}
	_, err := textfile.ReadRegular(filepath.Join(dir, "missing"), limit)
	WantErr(t, err, fs.ErrNotExist)
}
