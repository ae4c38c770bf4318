//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestRootLeavesAUsersFilesToTheUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	home := t.TempDir()
	Same(t, "root's own folder is another user's", IsAnotherUsers(filepath.Join(home, "a")), false)
	Check(t, os.Chown(home, 1234, 2345))
	Same(t, "the folder is another user's", IsAnotherUsers(filepath.Join(home, "a")), true)
	Check(t, os.WriteFile(filepath.Join(home, "old"), nil, 0o600))
	Check(t, os.Chown(filepath.Join(home, "old"), 1234, 77))

	Check(t, Replace(filepath.Join(home, "old"), []byte("text")))
	Check(t, Replace(filepath.Join(home, "a", "b", "new"), []byte("text")))
	for name, group := range map[string]int{"old": 77, "a": 2345, "a/b": 2345, "a/b/new": 2345} {
		got := ownerOf(Must(os.Stat(filepath.Join(home, name))))
		Same(t, "the owner of "+name, []int{got.user, got.group}, []int{1234, group})
	}
}
