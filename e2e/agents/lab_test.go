package agents

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// patience only keeps a broken test from hanging. Gemini CLI can take a quarter of a minute to start.
const patience = 4 * time.Minute

// A lab is one user's machine: a fresh home with the three hooks installed, and a
// repository with a worktree for each agent.
type lab struct {
	t       *testing.T
	ctx     context.Context // ends every program in the lab
	dir     string
	home    string
	program string // grantbook
	// dirFlag is given to the commands that take --dir. It may be empty.
	dirFlag []string
	env     []string // further variables for every program
}

// buildLine runs a script of the repository that adds a line to builtFile.
const buildLine, builtFile = "./build.sh", "built"

// newLab sets up a lab in which grantbook asks about everything. If folder is not empty, it is the name of grantbook's folder in home.
func newLab(t *testing.T, folder string) *lab {
	requireIsolation(t)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	dir := Must(os.MkdirTemp("", "lab"))        //nolint:usetesting // The path of t.TempDir is too long for a socket.
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // A helper of an agent may still be writing there.
	l := &lab{t: t, ctx: ctx, dir: dir, home: filepath.Join(dir, "home"), program: filepath.Join(dir, "my tools", "grantbook")}
	if folder != "" {
		l.dirFlag = []string{"--dir", filepath.Join(l.home, folder)}
	}
	folderPath := filepath.Join(l.home, cmp.Or(folder, ".grantbook"))
	l.writeFile(filepath.Join(folderPath, "config.jsonc"), `{"ask": "everything"}`)
	// A hook may have started a server.
	t.Cleanup(func() { Check(t, exec.Command(os.Getenv(programVariable), "stop", "--dir", folderPath).Run()) })
	Check(t, os.Mkdir(l.tempDir(), 0o700))
	Check(t, os.Mkdir(filepath.Dir(l.program), 0o700))
	Check(t, os.Symlink(os.Getenv(programVariable), l.program))

	l.writeFile(filepath.Join(l.home, ".codex", "config.toml"), codexConfig)
	l.writeFile(filepath.Join(l.home, ".gemini", "settings.json"), geminiSettings)
	l.writeFile(filepath.Join(l.home, ".gemini", "trustedFolders.json"), toJSON(object{l.worktree(gemini): "TRUST_FOLDER"}))

	repository := l.repository()
	l.writeFile(filepath.Join(repository, "build.sh"), "#!/bin/sh\necho once >> "+builtFile+"\n")
	l.run(repository, "git", "init", "--quiet")
	l.run(repository, "git", "add", ".")
	l.run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--quiet", "-m", "Start")
	for _, a := range everyAgent {
		l.run(repository, "git", "worktree", "add", "--quiet", l.worktree(a))
		l.grantbook("install", a.name)
	}
	return l
}

// tempDir keeps the agents out of the temporary files of the user's own agents.
func (l *lab) tempDir() string { return filepath.Join(l.dir, "tmp") }

func (l *lab) repository() string { return filepath.Join(l.dir, "shop") }

func (l *lab) worktree(a *agent) string { return filepath.Join(l.dir, "shop-"+a.name) }

func (l *lab) writeFile(path, text string) {
	Check(l.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(l.t, os.WriteFile(path, []byte(text), 0o700))
}

// fileText returns what is in a file of an agent's worktree, or "" if there is no such file.
func (l *lab) fileText(a *agent, name string) string {
	data, err := os.ReadFile(filepath.Join(l.worktree(a), name))
	if !os.IsNotExist(err) {
		Check(l.t, err)
	}
	return string(data)
}

// command returns a program with nothing in its environment but what the lab gives it.
func (l *lab) command(dir, program string, args ...string) *exec.Cmd {
	// Through env, the program is looked up in the lab's PATH and not in ours.
	cmd := exec.CommandContext(l.ctx, "env", append([]string{program}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{
		"HOME=" + l.home, "PATH=" + os.Getenv(agentsVariable) + ":" + systemPath, "SHELL=/bin/bash", "LANG=C.UTF-8", "DO_NOT_TRACK=1",
		"TMPDIR=" + l.tempDir(), "CLAUDE_CODE_TMPDIR=" + l.tempDir(),
	}
	cmd.Env = append(cmd.Env, l.env...)
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// run runs a program that must succeed, and returns its standard output.
func (l *lab) run(dir, program string, args ...string) string {
	l.t.Helper()
	var stderr strings.Builder
	cmd := l.command(dir, program, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		l.t.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return string(output)
}

// grantbook runs a command that takes --dir.
func (l *lab) grantbook(args ...string) {
	l.t.Helper()
	l.run(l.dir, l.program, append(args, l.dirFlag...)...)
}
