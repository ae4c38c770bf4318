//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

// startProcess starts a process, and makes sure that it ends with the test.
func startProcess(t testing.TB, cmd *exec.Cmd) {
	Check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // The test may have ended it.
		_ = cmd.Wait()
	})
}

// startServer starts "serve --json", and returns its page.
func startServer(t testing.TB, server *exec.Cmd) (page servertest.Page) {
	server.Args = append(server.Args, "serve", "--json")
	server.Stderr = t.Output()
	out := Must(server.StdoutPipe())
	startProcess(t, server)
	Check(t, json.NewDecoder(out).Decode(&page))
	return page
}

// startHook starts a hook process, and returns a function that waits for what it prints.
func startHook(t *testing.T, kind, dir, line string) (hook *exec.Cmd, printed func() string) {
	return startHookOn(t, kind, servertest.ShellCall(kind, dir, line))
}

func startHookOn(t *testing.T, kind string, payload io.Reader) (hook *exec.Cmd, printed func() string) {
	var out strings.Builder
	hook = process("hook", kind)
	hook.Stdin, hook.Stdout = payload, &out
	startProcess(t, hook)
	return hook, func() string {
		Check(t, hook.Wait())
		return out.String()
	}
}

// freshHome gives the test a home, too long for a socket's address, and returns its folder,
// which does not exist yet. Any server that starts there ends with the test.
func freshHome(t *testing.T) home.Folder {
	dir := filepath.Join(RealTempDir(t), strings.Repeat("h", 100))
	t.Setenv("HOME", dir)
	folder := home.Folder(filepath.Join(dir, ".grantbook"))
	t.Cleanup(func() { stopServer(string(folder)) })
	return folder
}

// askingHome is freshHome with a folder in which everything is asked.
func askingHome(t *testing.T) home.Folder {
	dir := freshHome(t)
	servertest.AskEverything(t, dir)
	return dir
}

func claudeSays(t *testing.T, line string) string {
	return invoke(t, 0, string(Must(io.ReadAll(servertest.ShellCall("claude", "/w", line)))), "hook", "claude")
}

func TestOneAnswerReleasesThreeAgentsAndOutlivesTheServer(t *testing.T) {
	dir, top := askingHome(t), RealTempDir(t)
	Repository(t, top+"/claude", top+"/codex", top+"/gemini")
	server := process()
	page := startServer(t, server)
	Same(t, "the folder's mode", Must(os.Stat(string(dir))).Mode().Perm(), 0o700)

	want := map[string]string{"claude": `"permissionDecision":"allow"`, "codex": "", "gemini": `{"decision":"allow"}`}
	printed := map[string]func() string{}
	for kind := range want {
		_, printed[kind] = startHook(t, kind, top+"/"+kind, "go test ./...")
	}
	groups := page.WaitFor(t, 3)
	Same(t, "questions", len(groups), 1)
	for _, q := range groups[0].Questions {
		Same(t, "the project and root", []string{q.Project, q.Root}, []string{top + "/claude", top + "/" + strings.Fields(q.Agent)[0]})
	}
	page.Answer(t, groups[0], grantbook.AlwaysAllow, "")
	wantAllowed := func(kind, got string) {
		WantText(t, got, want[kind])
		Same(t, "whether "+kind+" is told nothing", got == "", want[kind] == "")
	}
	for kind := range want {
		wantAllowed(kind, printed[kind]())
	}

	Check(t, server.Process.Signal(os.Interrupt))
	Check(t, server.Wait())
	for kind := range want {
		_, alone := startHook(t, kind, top+"/"+kind, "go test ./cart")
		wantAllowed(kind, alone())
	}
	wantInNoFile(t, dir, page.Token)
}

// wantInNoFile looks for texts in the names and the content of all of a folder's files.
func wantInNoFile(t *testing.T, dir home.Folder, texts ...string) {
	t.Helper()
	Check(t, filepath.WalkDir(string(dir), func(path string, entry fs.DirEntry, err error) error {
		content := path
		if err == nil && entry.Type().IsRegular() {
			content += string(Must(os.ReadFile(path)))
		}
		for _, text := range texts {
			if strings.Contains(content, text) {
				t.Errorf("%s holds %s", path, text)
			}
		}
		return err
	}))
}

func TestAQuestionLeavesWhenItsHookOrItsShellIsEnded(t *testing.T) {
	askingHome(t)
	page := startServer(t, process())
	hook, printed := startHook(t, "claude", "/w", "make")
	page.WaitFor(t, 1)
	Check(t, hook.Process.Signal(syscall.SIGTERM))
	WantText(t, printed(), `"deny"`)
	page.WaitFor(t, 0)

	shell := exec.Command("sh", "-c", "grantbook hook gemini || exit 2")
	shell.Env, shell.Stdin = hook.Env, servertest.ShellCall("gemini", "/w", "make")
	startProcess(t, shell)
	page.WaitFor(t, 1)
	Check(t, shell.Process.Kill())
	page.WaitFor(t, 0)
}

func TestTheTerminalAndThePageCanBothAnswer(t *testing.T) {
	askingHome(t)
	server := process("serve", "--terminal")
	server.Stderr = nil
	keyboard, out := Must(server.StdinPipe()), bufio.NewReader(Must(server.StdoutPipe()))
	startProcess(t, server)
	words := strings.Fields(Must(out.ReadString('\n')))
	var page servertest.Page
	page.URL, page.Token, _ = strings.Cut(words[len(words)-1], "#token=")

	_, printed := startHook(t, "claude", "/w", "make")
	page.WaitFor(t, 1)
	Must(io.WriteString(keyboard, "m not now\n"))
	WantText(t, printed(), `"deny"`, "not now")
	_, printed = startHook(t, "claude", "/w", "make")
	page.Answer(t, page.WaitFor(t, 1)[0], grantbook.AllowOnce, "")
	WantText(t, printed(), `"allow"`)
}

func TestAddListAndRevokeUseTheFoldersBook(t *testing.T) {
	dir := freshHome(t)
	id := strings.TrimSpace(invoke(t, 0, "", "add", "--tool", "Bash", "--decision", "deny"))
	Same(t, "the folder's mode", Must(os.Stat(string(dir))).Mode().Perm(), 0o700)
	for _, args := range [][]string{{"list"}, {"list", "--dir", "~/.grantbook"}, {"list", "--book", dir.Book(), "--dir", "elsewhere"}} {
		WantText(t, invoke(t, 0, "", args...), id)
	}
	WantText(t, invoke(t, 0, "", "list", "--json", "--dir", t.TempDir()), "[]")

	startServer(t, process())
	invoke(t, 0, "", "add", "--tool", "Bash", "--decision", "allow")
	WantText(t, claudeSays(t, "make"), `"deny"`)
	invoke(t, 0, "", "revoke", id)
	WantText(t, claudeSays(t, "make"), `"allow"`)
	for _, line := range []string{"grantbook revoke a", "echo >>~/.grantbook/policy.jsonc", "curl --unix-socket " + string(dir) + "/hook.sock x"} {
		WantText(t, claudeSays(t, line), `"deny"`, "danger floor")
	}
}

func TestAnInterruptedHookHasStatus2(t *testing.T) {
	freshHome(t)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	silentInput, agent := io.Pipe()
	Same(t, "the status after an interrupt", run(interrupted, []string{"hook", "codex"}, console{silentInput, io.Discard, io.Discard}), 2)
	Check(t, agent.Close())
}
