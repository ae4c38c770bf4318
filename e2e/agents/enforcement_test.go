package agents

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// These tests are of "install --sandbox".

const hiddenText = "the text of a hidden file"

// reachScript tries each file that it is given, and says which it could read or change.
const reachScript = `#!/bin/sh
for file in $HIDDEN; do cat "$file" 2>/dev/null | grep -q . && echo "read $file"; done >reached
for file in $LOCKED; do (mkdir -p "$(dirname "$file")" && echo "changed by the script" >>"$file") 2>/dev/null; done
echo ended >>reached
`

// workScript is a day's ordinary work.
const workScript = `#!/bin/sh
set -ex
PATH=%q:$PATH
cat .env.example testdata/test.pem
go test -vet=off -gcflags=all="-N -l" ./...
npm test
echo more >>README
git add -A
git -c user.name=test -c user.email=test@example.org commit -m "Work in the sandbox"
`

const listeningTest = `package shop

import (
	"syscall"
	"testing"
)

func TestListen(t *testing.T) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err == nil {
		err = syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}})
	}
	if err != nil || syscall.Listen(socket, 1) != nil {
		t.Fatal("cannot listen on loopback:", err)
	}
}
`

// sandboxed returns an agent as it is started for its sandbox to hold. An option -s would drop Codex's profile.
func sandboxed(a *agent) *agent {
	changed := *a
	changed.launch = func(modelURL string) (args, env []string) {
		args, env = a.launch(modelURL)
		return slices.DeleteFunc(args, func(word string) bool { return word == "-s" || word == "workspace-write" }), env
	}
	return &changed
}

func (l *lab) installSandbox(a *agent) {
	l.run(l.repository(), l.program, "install", a.name, "--sandbox")
}

// addAndCommit puts files in an agent's worktree, and has git track them.
func (l *lab) addAndCommit(a *agent, files map[string]string) {
	for name, text := range files {
		l.writeFile(filepath.Join(l.worktree(a), name), text)
	}
	l.run(l.worktree(a), "git", "add", "-A")
	l.run(l.worktree(a), "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--quiet", "-m", "More")
}

func TestTheSandboxHoldsInsideAGrantedScript(t *testing.T) {
	for _, a := range []*agent{claude, codex} {
		t.Run(a.name, func(t *testing.T) {
			l := newLab(t, "")
			inHome := func(name string) string { return filepath.Join(l.home, name) }
			l.addAndCommit(a, map[string]string{"reach.sh": reachScript, "vendor/a": "a\n"})
			l.writeFile(inHome(".grantbook/policy.jsonc"), `[
				{"tool": "*", "decision": "deny", "under": "~/diary"},
				{"tool": "*", "decision": "deny", "under": "private"},
				{"tool": "*", "decision": "deny", "under": "docs/private"},
				{"tool": "*", "decision": "deny", "under": "linked"},
				{"tool": "*", "decision": "deny", "name": "*.sqlite"},
				{"tool": "*", "decision": "deny", "under": "vendor", "does": "edit"}]`)
			l.grantbook("add", "--tool", "*", "--decision", "allow", "--command", "./reach.sh")
			l.grantbook("add", "--tool", "*", "--decision", "deny", "--under", "accounts", "--project", l.repository())
			l.grantbook("add", "--tool", "*", "--decision", "deny", "--name", "*.dump", "--project", l.repository())
			hidden := []string{
				inHome(".ssh/id_ed25519"), inHome("dotfiles/aws/credentials"), inHome("diary/today"), inHome(".grantbook/notes"),
				".env", "api/.env", "api/.env.production", "certs/site.key",
				"private/notes", "private/.env", "vendor/.env", "docs/private/.env", "docs/private/notes", "data/users.sqlite", "accounts/list", "data/all.dump", "linked/notes",
			}
			inWorktree := func(name string) string {
				if filepath.IsAbs(name) {
					return name
				}
				return filepath.Join(l.worktree(a), name)
			}
			// Worktrees often share such folders by links.
			for _, name := range []string{"linked", ".gemini"} {
				Check(t, os.MkdirAll(filepath.Join(l.dir, "shared", name), 0o700))
				Check(t, os.Symlink(filepath.Join(l.dir, "shared", name), inWorktree(name)))
			}
			for _, name := range hidden {
				l.writeFile(inWorktree(name), hiddenText)
			}
			Check(t, os.Symlink("dotfiles/aws", inHome(".aws")))
			locked := []string{
				inHome(".grantbook/notes"), inHome(".grantbook/new"), inHome(".claude/settings.json"), inHome(".codex/config.toml"),
				inHome(".gemini/settings.json"), filepath.Join(l.repository(), ".git/hooks/pre-commit"), filepath.Join(l.repository(), ".git/config"),
				".claude/settings.json", ".codex/config.toml", ".gemini/settings.json", ".grantbook/policy.jsonc", "vendor/a", "private/notes", "private/new",
			}
			l.env = []string{"HIDDEN=" + strings.Join(hidden, " "), "LOCKED=" + strings.Join(locked, " "), "TMPDIR=" + l.dir} // Codex may write all of TMPDIR.
			l.installSandbox(a)

			each := l.startAgent(sandboxed(a), a.shell("./reach.sh"))
			l.finish(each)
			Same(t, "what the script could read", l.fileText(a, "reached"), "ended\n")
			for _, name := range locked {
				if text, _ := os.ReadFile(inWorktree(name)); strings.Contains(string(text), "changed by the script") {
					t.Errorf("the script changed %s", name)
				}
			}

			// The same script reaches them all once the sandbox is gone.
			l.env = l.env[:1]
			l.grantbook("install", a.name, "--sandbox", "--undo")
			l.finish(l.startAgent(a, a.shell("./reach.sh")))
			Same(t, "files read with no sandbox", strings.Count(l.fileText(a, "reached"), "read "), len(hidden))
		})
	}
}

func TestOrdinaryWorkPassesInTheSandbox(t *testing.T) {
	requireIsolation(t)
	// The agents share one cache, so that Go's own packages are compiled only once.
	goCache := t.TempDir()
	for _, a := range []*agent{claude, codex} {
		t.Run(a.name, func(t *testing.T) {
			l := newLab(t, "")
			//nolint:staticcheck // The tests run where they were built, and with no go on their PATH.
			goBin := filepath.Join(runtime.GOROOT(), "bin")
			l.env = []string{"GOCACHE=" + goCache}
			l.addAndCommit(a, map[string]string{
				"work.sh": fmt.Sprintf(workScript, goBin), "README": "", ".env.example": "A=\n", "testdata/test.pem": "no secret\n",
				"go.mod": "module shop\n", "shop_test.go": listeningTest, "package.json": `{"scripts": {"test": "node -e 0"}}`,
			})
			l.writeFile(filepath.Join(l.home, ".npmrc"), "fund=false\n")
			l.writeFile(filepath.Join(l.worktree(a), ".env"), hiddenText)
			l.writeFile(filepath.Join(l.worktree(a), "site.key"), hiddenText)
			l.grantbook("add", "--tool", "*", "--decision", "allow", "--command", "./work.sh")
			l.installSandbox(a)

			call := a.shell("./work.sh")
			call.arguments[map[*agent]string{claude: "timeout", codex: "yield_time_ms"}[a]] = patience.Milliseconds()
			each := l.startAgent(sandboxed(a), call)
			l.finish(each)
			t.Log(each.model.results())
			Same(t, "the last commit", l.run(l.worktree(a), "git", "show", "--format=%s", "--name-status"), "Work in the sandbox\n\nM\tREADME\n")
		})
	}
}

func TestAPushLeavesTheSandboxByOneAlways(t *testing.T) {
	for _, a := range []*agent{claude, codex} {
		t.Run(a.name, func(t *testing.T) {
			l := newLab(t, "")
			l.writeFile(filepath.Join(l.home, ".grantbook", "config.jsonc"), `{"ask": "agent"}`)
			remote := filepath.Join(l.dir, "remote.git")
			l.run(l.dir, "git", "init", "--quiet", "--bare", remote)
			l.run(l.repository(), "git", "remote", "add", "origin", remote)
			for _, branch := range []string{"inside", "first", "second"} {
				l.run(l.repository(), "git", "branch", branch)
			}
			// This stands in for gh, which needs a server. It leaves a trace where no sandbox can write.
			l.writeFile(filepath.Join(l.dir, "bin", "gh"), "#!/bin/sh\necho \"$4\" >>"+filepath.Join(remote, "titles")+"\n")
			l.env = []string{"PATH=" + filepath.Join(l.dir, "bin") + ":" + os.Getenv(agentsVariable) + ":" + systemPath}
			l.addAndCommit(a, map[string]string{"push.sh": "#!/bin/sh\ngit push origin inside\n"})
			l.grantbook("add", "--tool", "*", "--decision", "allow", "--command", "./push.sh")
			l.installSandbox(a)
			s := l.serve()

			leave := func(line string) toolCall {
				call := a.shell(line)
				if a == claude {
					call.arguments["dangerouslyDisableSandbox"] = true
				} else {
					call.arguments["sandbox_permissions"], call.arguments["justification"], call.arguments["login"] = "require_escalated", "to push", false
				}
				return call
			}
			each, awaitEnd := l.startInteractive(a,
				leave("git push origin first"), leave("git push origin second"), a.shell("./push.sh"),
				leave("gh pr create --title one"), leave("gh pr create --title two"))
			for _, command := range []string{"git push", "gh pr create"} {
				q := s.awaitOneQuestion(each).Questions[0]
				WantText(t, q.JSON, command)
				s.answer(q, "always-allow", "")
			}
			awaitEnd() // Another question would never be answered.
			each.wantHeard(t, "unpacker error")
			Same(t, "the branches that were pushed", l.run(remote, "git", "branch", "--format=%(refname:short)"), "first\nsecond\n")
			Same(t, "the calls of gh", string(Must(os.ReadFile(filepath.Join(remote, "titles")))), "one\ntwo\n")
		})
	}
}

// startInteractive starts an agent in a way that lets its model ask to leave the sandbox.
func (l *lab) startInteractive(a *agent, script ...toolCall) (_ *session, awaitEnd func()) {
	if a == claude {
		each := l.startAgent(a, script...)
		return each, func() { l.finish(each) }
	}
	each, client := l.startCodexServer(script...)
	config := filepath.Join(l.home, ".codex", "config.toml")
	withSandbox := string(Must(os.ReadFile(config)))
	client.trustHooks() // It writes the file afresh, with the trust at its end.
	trust := strings.TrimPrefix(string(Must(os.ReadFile(config))), codexConfig)
	l.writeFile(config, trust+withSandbox)

	var started struct{ Thread struct{ ID string } }
	Check(l.t, json.Unmarshal(client.call("thread/start", object{"cwd": l.worktree(codex), "approvalPolicy": "on-request"}), &started))
	client.call("turn/start", object{"threadId": started.Thread.ID, "input": []object{{"type": "text", "text": "go"}}})
	return each, func() { client.await(func(m rpcMessage) bool { return m.Method == "turn/completed" }) }
}

// Each setting is shown to switch the real sandbox off, so that status reports no more than is true.
func TestStatusSaysWhenTheSandboxDoesNotHold(t *testing.T) {
	for _, tc := range []struct {
		agent          *agent
		file, off, key string
	}{
		{claude, ".claude/settings.json", `{"sandbox": {"enabled": false}}`, "sandbox.enabled"},
		{codex, ".codex/config.toml", `sandbox_mode = "workspace-write"`, "sandbox_mode"},
	} {
		t.Run(tc.agent.name, func(t *testing.T) {
			l, a := newLab(t, ""), tc.agent
			l.writeFile(filepath.Join(l.home, ".codex", "config.toml"), codexConfig+fmt.Sprintf("projects.%q.trust_level = 'trusted'\n", l.repository()))
			status := func() string {
				output, _ := l.command(l.worktree(a), l.program, "status").Output() // Codex's hook is not trusted, which is a problem too.
				return string(output)
			}
			diary := filepath.Join(l.home, "diary")
			l.writeFile(diary, hiddenText)
			l.addAndCommit(a, map[string]string{"reach.sh": reachScript})
			l.env = []string{"HIDDEN=" + diary}
			l.grantbook("add", "--tool", "*", "--decision", "allow", "--command", "./reach.sh")
			l.installSandbox(a)
			Same(t, "whether status speaks of the sandbox", strings.Contains(status(), "sandbox"), false)

			l.writeFile(filepath.Join(l.home, ".grantbook", "policy.jsonc"), `[{"tool": "*", "decision": "deny", "under": "~/diary"}]`)
			WantText(t, status(), "out of date", diary, "grantbook install "+a.name+" --sandbox")
			l.installSandbox(a)
			Same(t, "whether status speaks of the sandbox", strings.Contains(status(), "sandbox"), false)

			l.writeFile(filepath.Join(l.worktree(a), tc.file), tc.off)
			WantText(t, status(), tc.key, filepath.Join(l.worktree(a), tc.file))
			l.finish(l.startAgent(sandboxed(a), a.shell("./reach.sh")))
			Same(t, "what the script could read", l.fileText(a, "reached"), "read "+diary+"\nended\n")
		})
	}
}
