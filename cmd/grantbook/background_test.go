//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/cli/status"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/history/database"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

// openPage runs "open --json", and then looks at the page as a tab would.
func openPage(t *testing.T, flags ...string) (page servertest.Page) {
	Check(t, json.Unmarshal([]byte(invoke(t, 0, "", append([]string{"open", "--json"}, flags...)...)), &page))
	Same(t, "the page's status", page.StatusCode(t), http.StatusOK)
	return page
}

func serverOf(t *testing.T, dir home.Folder) status.Server {
	return status.Find(t.Context(), dir).Server
}

func TestHooksThatStartAtOnceStartOneServer(t *testing.T) {
	dir := freshHome(t)
	t.Setenv("ANTHROPIC_API_KEY", "dummy")
	hooks := min(Rounds(20), 100)
	var replies []func() string
	for range hooks {
		_, printed := startHook(t, "codex", "/w", "cat ~/.ssh/config")
		replies = append(replies, printed)
	}
	for _, printed := range replies {
		WantText(t, printed(), "credentials stay with the human")
	}
	pid := serverOf(t, dir).PID
	if runtime.GOOS == "linux" {
		Same(t, "the servers", serversOn(dir), []int{pid})
		environment := string(Must(os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))))
		Same(t, "whether the server has the agent's key", strings.Contains(environment, "dummy"), false)
	}
	Same(t, "whether the server has the hook's session", Must(unix.Getsid(pid)) == Must(unix.Getsid(0)), false)
	WantText(t, invoke(t, 0, "", "stop"), "has stopped")
	WantText(t, invoke(t, 0, "", "stop"), "No server is running")
	Same(t, "entries", len(Must(database.ReadOnly(dir).Find(t.Context(), history.Filter{Limit: 200}))), hooks)
}

// serversOn returns the processes on Linux that serve a folder.
func serversOn(dir home.Folder) (pids []int) {
	for _, path := range Must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), "serve\x00--dir\x00"+string(dir)+"\x00") {
			pids = append(pids, Must(strconv.Atoi(filepath.Base(filepath.Dir(path)))))
		}
	}
	return pids
}

func TestTwentyAgentsThatWouldEachPromptMakeOneQuestion(t *testing.T) {
	freshHome(t)
	top := RealTempDir(t)
	var worktrees []string
	for i := range 20 {
		worktrees = append(worktrees, fmt.Sprint(top, "/", i))
	}
	Repository(t, top+"/shop", worktrees...)
	page := openPage(t)
	var replies []func() string
	for _, dir := range worktrees {
		Same(t, "the reply at the first event", invoke(t, 0, string(Must(io.ReadAll(servertest.ShellCall("claude", dir, "go test ./...")))), "hook", "claude"), "")
		_, printed := startHookOn(t, "claude", servertest.ShellPrompt(dir, "go test ./..."))
		replies = append(replies, printed)
	}
	groups := page.WaitFor(t, 20)
	Same(t, "questions", len(groups), 1)
	WantText(t, invoke(t, 1, "", "status"), "20 calls, in 1 question")
	page.Answer(t, groups[0], grantbook.AlwaysAllow, "")
	for _, printed := range replies {
		WantText(t, printed(), `"behavior":"allow"`)
	}
}

func TestAfterAKillTheNextHookStartsAServerThatTheOldLinkOpens(t *testing.T) {
	dir := askingHome(t)
	page := openPage(t)
	_, printed := startHook(t, "claude", "/w", "make")
	page.WaitFor(t, 1)
	Check(t, syscall.Kill(serverOf(t, dir).PID, syscall.SIGKILL))
	WantText(t, printed(), `"deny"`, "server stopped")

	_, printed = startHook(t, "codex", "/w", "make")
	Eventually(t, "a question", func() bool { return status.Find(t.Context(), dir).Waiting == 1 })
	page.Answer(t, page.WaitFor(t, 1)[0], grantbook.DenyOnce, "use ninja")
	WantText(t, printed(), `"deny"`, "use ninja")

	Same(t, "the address after signing out", openPage(t, "--sign-out").URL, page.URL)
	Same(t, "the status for the old token", page.StatusCode(t), http.StatusUnauthorized)
}

func TestAServerOutlastsTheRemovalOfItsSocketAndItsLock(t *testing.T) {
	SkipUnlessLong(t, "waits until the server looks at its folder")
	dir := freshHome(t)
	openPage(t)
	before := serverOf(t, dir).PID
	for _, name := range []string{"hook.sock", "serve.lock"} {
		Check(t, os.Remove(filepath.Join(string(dir), name)))
	}
	// A hook waits only briefly for this, which package launch tests on a clock that cannot stall.
	Eventually(t, "the socket, which comes back after the lock", func() bool { return home.Exists(hooksocket.Path(string(dir))) })
	WantText(t, claudeSays(t, "cat ~/.ssh/config"), "credentials stay with the human")
	Same(t, "the server", serverOf(t, dir).PID, before)
}

func TestServeTakesOverWithTheWaitingCalls(t *testing.T) {
	dir := askingHome(t)
	page := openPage(t)
	_, printed := startHook(t, "claude", "/w", "make")
	page.WaitFor(t, 1)
	server := process()
	Same(t, "the address", startServer(t, server).URL, page.URL)
	Same(t, "the server", serverOf(t, dir).PID, server.Process.Pid)
	WantText(t, invoke(t, 1, "", "serve"), "another grantbook server is running")
	page.Answer(t, page.WaitFor(t, 1)[0], grantbook.AllowOnce, "")
	WantText(t, printed(), `"allow"`)
	invoke(t, 0, "", "stop")
	Check(t, server.Wait())
}

func TestASuspendedServerMeansARefusal(t *testing.T) {
	SkipUnlessLong(t, "waits until the hook gives up")
	t.Parallel()
	dir := t.TempDir()
	server := process("serve", "--json", "--dir", dir)
	out := bufio.NewReader(Must(server.StdoutPipe()))
	startProcess(t, server)
	Must(out.ReadString('\n'))
	Check(t, server.Process.Signal(syscall.SIGSTOP))
	payload := string(Must(io.ReadAll(servertest.ShellCall("claude", "/w", "ls"))))
	WantText(t, invoke(t, 0, payload, "hook", "claude", "--dir", dir), `"deny"`, "Ctrl-Z")
}

func TestAServerOutlivesTheReaderOfItsNotices(t *testing.T) {
	dir := freshHome(t)
	server := process("serve", "--json")
	server.Stderr = nil
	notices, out := Must(server.StderrPipe()), bufio.NewReader(Must(server.StdoutPipe()))
	startProcess(t, server)
	Must(out.ReadString('\n'))
	Check(t, notices.Close())
	Check(t, os.WriteFile(dir.Policy(), []byte(`[{"tool":"*","decision":"deny","note":"closed"}]`), 0o600))
	WantText(t, claudeSays(t, "ls"), "closed")
	invoke(t, 0, "", "stop")
	Check(t, server.Wait())
}

func TestNoPlantedSecretIsKeptOrTold(t *testing.T) {
	dir := askingHome(t)
	page := openPage(t)
	const secret = "Pl4ntedValue"
	told := ""
	for i, line := range []string{
		`curl -H "Authorization: Bearer SECRET" https://a.example`,
		`git clone https://me:SECRET@b.example/r.git`,
		`wget 'https://c.example/x?access_token=SECRET'`,
		`API_KEY=SECRET deploy`,
		`publish --password SECRET`,
		`release --token=SECRET now`,
		"cat >notes.txt <<EOF\nSECRET\nEOF",
		"python3 - <<EOF\nprint('SECRET')\nEOF",
	} {
		for j, action := range []grantbook.Action{grantbook.AlwaysAllow, grantbook.AlwaysDeny} {
			project := fmt.Sprint("/w", i, j)
			_, printed := startHook(t, "claude", project, strings.ReplaceAll(line, "SECRET", secret))
			page.Answer(t, page.WaitFor(t, 1)[0], action, "")
			told += printed()
			// A deny that only may apply is quoted to an agent that knows nothing of the first call.
			told += invoke(t, 0, string(Must(io.ReadAll(servertest.ShellCall("codex", project, "$PYTHON -m pytest")))), "hook", "codex", "--wait", "0")
		}
	}
	Same(t, "whether an agent was told the secret", strings.Contains(told, secret), false)
	invoke(t, 0, "", "stop")
	wantInNoFile(t, dir, secret)
}

func TestTheLogHasACallAsSoonAsItsHookHasReplied(t *testing.T) {
	freshHome(t)
	for i := range Rounds(5) {
		line := fmt.Sprint("make target", i)
		claudeSays(t, line)
		WantText(t, invoke(t, 0, "", "log"), line)
	}
}
