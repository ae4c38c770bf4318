package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	agentinfo "github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestInspectAgreesWithCodexOnTrust(t *testing.T) {
	l := newLab(t, "it's é")
	problems := func() string {
		getenv := agentinfo.Getenv(l.command(l.dir, "true").Env)
		return strings.Join(install.Inspect(agentinfo.Codex, getenv, l.dirFlag[1], nil).Problems, "\n")
	}
	WantText(t, problems(), "until you trust it")

	l.writeFile(filepath.Join(l.home, ".codex", "config.toml"), codexConfig+l.trustOfCodex())
	Same(t, "problems", problems(), "")

	l.grantbook("install", "codex", "--wait", "1h")
	WantText(t, problems(), "changed since you trusted it")
}

// trustOfCodex returns what Codex would add to its settings if the human trusted each hook.
func (l *lab) trustOfCodex() string {
	cmd := l.command(l.worktree(codex), "codex", "app-server", "-c", codexProvider("http://127.0.0.1:1"))
	in, out := Must(cmd.StdinPipe()), Must(cmd.StdoutPipe())
	Check(l.t, cmd.Start())
	Must(io.WriteString(in, `{"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}`+"\n"+
		`{"method": "initialized"}`+"\n"+toJSON(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{l.worktree(codex)}}})+"\n"))
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for replies := json.NewDecoder(out); reply.ID != 2; {
		Check(l.t, replies.Decode(&reply))
	}
	Check(l.t, in.Close())
	Check(l.t, cmd.Wait())
	var trust strings.Builder
	for _, hook := range reply.Result.Data[0].Hooks {
		fmt.Fprintf(&trust, "hooks.state.%q.trusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	return trust.String()
}

// In place of grantbook, a script gives no opinion on a call, and fails or hangs once that has ended.
func TestTheNoticeNeverStopsClaudeCode(t *testing.T) {
	for _, failure := range []string{"exit 2", "exec sleep 600"} {
		l := newLab(t, "")
		heard := filepath.Join(l.dir, "heard")
		Check(t, os.Remove(l.program))
		l.writeFile(l.program, "#!/bin/sh\nif grep -q PostToolBatch; then echo once >> "+heard+"; "+failure+"; fi\n")
		each := l.startAgent(claude, claude.shell("ls"), claude.shell("tail build.sh"))
		l.finish(each)
		each.wantHeard(t, "echo once")
		Same(t, "notices", string(Must(os.ReadFile(heard))), "once\nonce\n")
		Same(t, "the model heard of the failure", strings.Contains(each.model.conversation(), "hook failed"), false)
	}
}
