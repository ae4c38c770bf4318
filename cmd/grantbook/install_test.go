package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// homeWithoutSettings gives the test a home in which no agent has been set up.
func homeWithoutSettings(t *testing.T) string {
	if runtime.GOOS == "windows" {
		t.Skip("this needs a POSIX system")
	}
	home := Must(filepath.EvalSymlinks(t.TempDir()))
	t.Setenv("HOME", home)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	return home
}

func TestInstallSaysWhatIsLeftAndDoesNoMore(t *testing.T) {
	home := homeWithoutSettings(t)
	for agent, c := range map[string]struct{ file, step string }{
		"claude": {".claude/settings.json", "Restart"},
		"codex":  {".codex/hooks.json", "trust"},
		"gemini": {".gemini/settings.json", "--approval-mode yolo"},
	} {
		path := filepath.Join(home, c.file)
		WantText(t, invoke(t, 0, "", "install", agent), "Added the hook to "+path, c.step, "grantbook serve\n")
		WantText(t, string(Must(os.ReadFile(path))), filepath.Base(os.Args[0])+" hook "+agent+" || {")
		Same(t, "files of "+agent, len(Must(os.ReadDir(filepath.Dir(path)))), 1)
		WantText(t, invoke(t, 0, "", "install", agent), "already in", c.step)

		WantText(t, invoke(t, 0, "", "install", agent, "--undo"), "Removed")
		Same(t, "after undo", string(Must(os.ReadFile(path))), "{}\n")
		WantText(t, invoke(t, 0, "", "install", "--undo", agent), "has no hook")
	}
}

func TestInstallMakesDirAbsolute(t *testing.T) {
	home := homeWithoutSettings(t)
	t.Chdir(home)
	dir := "--dir '" + home + "/my agents'"
	WantText(t, invoke(t, 0, "", "install", "claude", "--dir", "my agents"), "hook claude "+dir+" ||", "serve "+dir)
}

func TestInstallKeepsTheLinkThatWasRun(t *testing.T) {
	link := filepath.Join(homeWithoutSettings(t), "grantbook")
	Check(t, os.Symlink(Must(os.Executable()), link))
	cmd := process("install", "claude")
	cmd.Path, cmd.Args[0] = link, link
	WantText(t, string(Must(cmd.Output())), link+" hook claude")
}

func TestInstallRefusesBadInput(t *testing.T) {
	homeWithoutSettings(t)
	WantText(t, invoke(t, 2, "", "install"), "name the agent")
	WantText(t, invoke(t, 2, "", "install", "cursor"), `no agent "cursor"`)
	path := file(t, "hooks.json", "{\nhooks}")
	t.Setenv("CODEX_HOME", filepath.Dir(path))
	WantText(t, invoke(t, 2, "", "install", "codex"), path+":2: not valid JSON", "was not changed")
}

func TestInstallRefusesAFolderThatServeWould(t *testing.T) {
	home := homeWithoutSettings(t)
	WantText(t, invoke(t, 1, "", "install", "claude", "--dir", home), "name a folder of its own")
	Same(t, "files written", len(Must(os.ReadDir(home))), 0)
}
