package testutil

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// RealTempDir is t.TempDir without symbolic links, which macOS has in its path.
func RealTempDir(t testing.TB) string { return Must(filepath.EvalSymlinks(t.TempDir())) }

// Git runs git in a directory, without the user's settings. It skips the test if git is missing.
func Git(t testing.TB, dir string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("this test needs git")
	}
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "protocol.file.allow=always"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v: %s", args, err, output)
	}
}

// Repository makes a git repository with one commit in a new directory, and a worktree
// of it at each of the other paths. It returns dir.
func Repository(t testing.TB, dir string, worktrees ...string) string {
	t.Helper()
	Check(t, os.MkdirAll(dir, 0o700))
	Git(t, dir, "init")
	Git(t, dir, "commit", "--allow-empty", "-m", "First")
	for _, worktree := range worktrees {
		Git(t, dir, "worktree", "add", "--detach", worktree)
	}
	return dir
}
