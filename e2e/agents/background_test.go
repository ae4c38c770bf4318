package agents

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// These tests are about the server that a hook starts.

// serverState is what "grantbook status" says of the server. PID is zero if none runs.
type serverState struct {
	Server  struct{ PID int }
	Waiting int
}

func (l *lab) serverState() (state serverState) {
	l.t.Helper()
	output, _ := l.command(l.dir, l.program, "status", "--json").Output() // Its status also reports Codex's missing trust.
	Check(l.t, json.Unmarshal(output, &state))
	return state
}

func TestTheServerSurvivesEscAndTheAgentsExit(t *testing.T) {
	for _, m := range []mode{claudeWindow, codexWindow} {
		t.Run(m.agent.name, func(t *testing.T) {
			t.Parallel()
			l := newDefaultLab(t)
			// With this somebody is watching, so the very hook that starts the server waits.
			l.writeFile(filepath.Join(l.home, ".grantbook", "config.jsonc"), `{"notify": ["true"]}`)
			p := l.newProber(m.agent)
			r := l.startRun(m, p.dir)
			Same(t, "the server before the first call", l.serverState().Server.PID, 0)

			r.begin(p.clean().call)
			l.await("the hook to wait", func() bool { return l.serverState().Waiting == 1 })
			started := l.serverState().Server.PID
			r.pressUntil("Escape", func() bool { return l.serverState().Waiting == 0 })
			Same(t, "the server after Esc", l.serverState().Server.PID, started)
			r.end()
			Same(t, "the server after the agent's exit", l.serverState().Server.PID, started)
		})
	}
}

// A script that reads an agent's output through a pipe waits until all that hold the pipe have closed it.
func TestTheServerDoesNotHoldTheAgentsOutput(t *testing.T) {
	for _, m := range []mode{claudeHeadless, codexHeadless} {
		t.Run(m.agent.name, func(t *testing.T) {
			t.Parallel()
			l := newDefaultLab(t)
			Same(t, "the server before the first call", l.serverState().Server.PID, 0)
			reader, writer, err := os.Pipe()
			Check(t, err)
			defer func() { Check(t, reader.Close()) }()
			Check(t, reader.SetReadDeadline(time.Now().Add(patience)))

			scripted := startModel(t, m.agent.protocol, []toolCall{m.agent.shell("ls")})
			cmd := l.agentCommand(m, l.worktree(m.agent), scripted.url)
			// The last is a descriptor that the script has left open by mistake.
			cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = writer, writer, []*os.File{writer}
			Check(t, cmd.Start())
			Check(t, writer.Close())
			output, err := io.ReadAll(reader)
			Check(t, err)
			Check(t, cmd.Wait())
			WantText(t, string(output), "done")
			Same(t, "whether a server runs", l.serverState().Server.PID != 0, true)
		})
	}
}
