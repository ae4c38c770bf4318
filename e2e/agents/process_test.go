package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// A process is a program that runs while the test goes on.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error // valid once done is closed
}

// start starts a program. What it prints is shown if the test fails.
func (l *lab) start(name string, cmd *exec.Cmd) *process {
	log := Must(os.CreateTemp(l.dir, name+"-*.log"))
	cmd.Stderr = log
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	Check(l.t, cmd.Start())
	p := &process{cmd: cmd, done: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.done)
	}()
	l.t.Cleanup(func() {
		<-p.done // The test's context has ended, and that kills it.
		Check(l.t, log.Close())
		if l.t.Failed() {
			l.t.Logf("output of %s:\n%s", name, Must(os.ReadFile(log.Name())))
		}
	})
	return p
}

func (p *process) hasEnded() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *process) kill(t *testing.T) {
	Check(t, p.cmd.Process.Kill())
	<-p.done
}

// A session is an agent that works through a script in its worktree.
type session struct {
	*process
	agent *agent
	model *model
}

func (l *lab) startAgent(a *agent, script ...toolCall) *session {
	m := startModel(l.t, a.protocol, script)
	args, env := a.launch(m.url)
	cmd := l.command(l.worktree(a), a.name, args...)
	cmd.Env = append(cmd.Env, env...)
	return &session{l.start(a.name, cmd), a, m}
}

// startAll starts every agent with a script of its own.
func (l *lab) startAll(script func(*agent) []toolCall) []*session {
	var sessions []*session
	for _, a := range everyAgent {
		sessions = append(sessions, l.startAgent(a, script(a)...))
	}
	return sessions
}

// finish waits until the sessions have ended by themselves.
func (l *lab) finish(sessions ...*session) {
	l.t.Helper()
	for _, s := range sessions {
		<-s.done
		if s.err != nil {
			l.t.Fatalf("%s did not finish its script: %v", s.agent.name, s.err)
		}
	}
}

// wantHeard fails the test unless the agent has told its model a text.
func (s *session) wantHeard(t *testing.T, text string) {
	t.Helper()
	if !strings.Contains(s.model.conversation(), text) {
		t.Errorf("the model of %s was not told %q; the results of its calls:\n%s", s.agent.name, text, s.model.results())
	}
}

// killAllButItsHook kills an agent as a crash would, with no chance to end its hook. Codex
// and Gemini CLI are each a launcher with the agent as its child, so both have to go.
func (s *session) killAllButItsHook(t *testing.T) {
	var children []*os.Process
	if s.agent != claude {
		for _, list := range Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.cmd.Process.Pid))) {
			pids, _ := os.ReadFile(list) // A thread may have ended, and it then has no children.
			for pid := range strings.FieldsSeq(string(pids)) {
				children = append(children, Must(os.FindProcess(Must(strconv.Atoi(pid)))))
			}
		}
	}
	s.kill(t)
	for _, child := range children {
		_ = child.Kill() // It may have ended with its launcher.
	}
}
