package agents

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// allowOutsideLine grants a command that writes in home, and returns it with its file.
// The grant does not name a way out of a sandbox.
func (l *lab) allowOutsideLine() (line, file string) {
	l.grantbook("add", "--tool", "*", "--decision", "allow", "--does", "run", "--command", "touch")
	file = filepath.Join(l.home, "outside")
	return "touch " + file, file
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestClaudeLeavesItsSandboxOnlyIfTheHumanSawThat(t *testing.T) {
	l := newLab(t, "")
	line, file := l.allowOutsideLine()
	s := l.serve()
	escape := toolCall{name: "Bash", arguments: object{"command": line, "dangerouslyDisableSandbox": true}}
	each := l.startAgent(claude, escape)

	q := s.awaitOneQuestion(each).Questions[0]
	WantText(t, q.JSON, "dangerouslyDisableSandbox")
	Same(t, "ran before the answer", exists(file), false)
	s.answer(q, "allow-once", "")
	l.finish(each)
	Same(t, "ran", exists(file), true)
}

func TestCodexLeavesItsSandboxOnlyIfTheHumanSawThat(t *testing.T) {
	l := newLab(t, "")
	line, file := l.allowOutsideLine()
	s := l.serve()
	escape := toolCall{name: "exec_command", arguments: object{"cmd": line, "sandbox_permissions": "require_escalated", "justification": "to write in home"}}
	each, client := l.startCodexServer(codex.shell("touch inside"), codex.shell(line), escape)
	client.trustHooks()
	client.startTurn()

	q := s.awaitOneQuestion(each).Questions[0]
	WantText(t, q.JSON, "require_escalated")
	Same(t, "the granted call ran inside the sandbox", exists(filepath.Join(l.worktree(codex), "inside")), true)
	Same(t, "the granted call left the sandbox", exists(file), false)
	s.answer(q, "allow-once", "")
	client.await(func(m rpcMessage) bool { return m.Method == "turn/completed" })
	Same(t, "ran", exists(file), true)
}

// A codexClient drives "codex app-server", as an editor does. Unlike "codex exec", that
// lets the model ask to leave the sandbox.
type codexClient struct {
	lab    *lab
	in     *json.Encoder
	out    *json.Decoder
	lastID int
}

type rpcMessage struct {
	ID            int
	Method        string
	Result, Error json.RawMessage
}

func (l *lab) startCodexServer(script ...toolCall) (*session, *codexClient) {
	m := startModel(l.t, codex.protocol, script)
	_, env := codex.launch(m.url)
	cmd := l.command(l.worktree(codex), codex.name, "app-server", "-c", codexProvider(m.url))
	cmd.Env = append(cmd.Env, env...)
	client := &codexClient{lab: l, in: json.NewEncoder(Must(cmd.StdinPipe())), out: json.NewDecoder(Must(cmd.StdoutPipe()))}
	each := &session{l.start(codex.name, cmd), codex, m}
	client.call("initialize", object{"clientInfo": object{"name": "test", "version": "1"}})
	Check(l.t, client.in.Encode(object{"method": "initialized"}))
	return each, client
}

func (c *codexClient) call(method string, params object) []byte {
	c.lab.t.Helper()
	c.lastID++
	Check(c.lab.t, c.in.Encode(object{"id": c.lastID, "method": method, "params": params}))
	reply := c.await(func(m rpcMessage) bool { return m.Method == "" && m.ID == c.lastID })
	if reply.Error != nil {
		c.lab.t.Fatalf("%s: %s", method, reply.Error)
	}
	return reply.Result
}

func (c *codexClient) await(isWanted func(rpcMessage) bool) rpcMessage {
	c.lab.t.Helper()
	for {
		var message rpcMessage
		Check(c.lab.t, c.out.Decode(&message))
		if strings.HasSuffix(message.Method, "/requestApproval") {
			c.lab.t.Fatal("Codex showed its own prompt")
		}
		if isWanted(message) {
			return message
		}
	}
}

// trustHooks does what the human does in Codex after the install.
func (c *codexClient) trustHooks() {
	l := c.lab
	var list struct {
		Data []struct {
			Hooks []struct{ Key, CurrentHash, TrustStatus string }
		}
	}
	Check(l.t, json.Unmarshal(c.call("hooks/list", object{"cwds": []string{l.worktree(codex)}}), &list))
	Same(l.t, "hooks", len(list.Data[0].Hooks), 2)
	config := codexConfig
	for _, hook := range list.Data[0].Hooks {
		Same(l.t, "trust after the install", hook.TrustStatus, "untrusted")
		config += fmt.Sprintf("hooks.state.%q.trusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	l.writeFile(filepath.Join(l.home, ".codex", "config.toml"), config)
}

func (c *codexClient) startTurn() {
	var started struct{ Thread struct{ ID string } }
	reply := c.call("thread/start", object{"cwd": c.lab.worktree(codex), "approvalPolicy": "on-request", "sandbox": "workspace-write"})
	Check(c.lab.t, json.Unmarshal(reply, &started))
	c.call("turn/start", object{"threadId": started.Thread.ID, "input": []object{{"type": "text", "text": "go"}}})
}
