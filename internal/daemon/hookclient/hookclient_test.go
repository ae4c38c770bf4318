//go:build unix

package hookclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/journal"
)

func newHook(t *testing.T, kind agent.Kind) hookclient.Hook {
	return hookclient.Hook{Kind: kind, Dir: home.Folder(t.TempDir()), Wait: time.Hour}
}

func shellCall(event agent.Event, line string) io.Reader {
	return strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"cwd":"/w","tool_name":"Bash","tool_input":{"command":%q}}`, event, line))
}

func reply(t *testing.T, h hookclient.Hook, in io.Reader) string {
	t.Helper()
	var out strings.Builder
	Check(t, h.Run(t.Context(), in, &out))
	return out.String()
}

func TestWithNoServerACallThatWouldAskIsNotRunUnseen(t *testing.T) {
	for _, tc := range []struct {
		kind  agent.Kind
		event agent.Event
		want  string
	}{
		{agent.Claude, agent.PreToolUse, `"permissionDecision":"ask"`},
		{agent.Codex, agent.PreToolUse, `"permissionDecision":"deny"`},
		{agent.Codex, agent.PermissionRequest, `"behavior":"deny"`},
		{agent.Gemini, agent.BeforeTool, `"decision":"deny"`},
	} {
		WantText(t, reply(t, newHook(t, tc.kind), shellCall(tc.event, "make")), tc.want, "`grantbook serve --dir ")
	}
	Same(t, "beside Claude Code's prompt", reply(t, newHook(t, agent.Claude), shellCall(agent.PermissionRequest, "make")), "")
}

func TestWithNoServerThePolicyAndTheBookDecide(t *testing.T) {
	h := newHook(t, agent.Claude)
	file := Must(journal.Open(h.Dir.Book(), nil))
	book := Must(grantbook.Open(t.Context(), file))
	Must(book.Add(t.Context(), grantbook.Rule{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Reads, Project: "/w"}))
	Check(t, book.Close())
	Check(t, file.Close())
	decide := func(line string) string { return reply(t, h, shellCall(agent.PreToolUse, line)) }

	WantText(t, decide("cat a"), `"allow"`)
	WantText(t, decide("cat ~/.ssh/config"), `"deny"`, "credentials stay with the human")
	WantText(t, decide("cat "+h.Dir.Book()), `"deny"`, "protected")
	Same(t, "lines in the log", strings.Count(string(Must(os.ReadFile(h.Dir.Log()))), "\n"), 3)

	Check(t, os.WriteFile(h.Dir.Policy(), []byte(`[{"tool":"*","decision":"deny","name":"a"}]`), 0o600))
	WantText(t, decide("cat a"), `"deny"`)
}

func TestADamagedFileDenies(t *testing.T) {
	for _, path := range []func(home.Folder) string{home.Folder.Policy, home.Folder.Book} {
		h := newHook(t, agent.Claude)
		Check(t, os.WriteFile(path(h.Dir), []byte("{oops\n{oops\n"), 0o600))
		WantText(t, reply(t, h, shellCall(agent.PermissionRequest, "ls")), `"behavior":"deny"`, path(h.Dir), "tell the human")
	}
}

func TestBadInputIsADenyOrAnError(t *testing.T) {
	h := newHook(t, agent.Claude)
	WantText(t, reply(t, h, strings.NewReader(`{"hook_event_name":"PermissionRequest"}`)), `"behavior":"deny"`, "no tool_name")
	WantFailure(t, h.Run(t.Context(), strings.NewReader(`{"hook_event_name":`), io.Discard), "not valid JSON")
	WantFailure(t, h.Run(t.Context(), strings.NewReader(strings.Repeat(" ", agent.MaxPayload+1)), io.Discard), "larger than 17 MiB")
}

func TestTheHookEndsBeforeItsAgentsTimeoutEvenIfItsInputDoesNot(t *testing.T) {
	h := newHook(t, agent.Codex)
	h.Wait = 48 * time.Hour
	synctest.Test(t, func(t *testing.T) {
		in, agent := io.Pipe()
		start := time.Now()
		WantFailure(t, h.Run(t.Context(), in, io.Discard), "time ran out")
		Same(t, "the wait", time.Since(start), hookclient.MaxWait)
		Check(t, agent.Close())
	})
}

func TestASilentServerMeansADenyAtTheDeadline(t *testing.T) {
	h := newHook(t, agent.Gemini)
	listener := Must(hooksocket.Listen(t.Context(), string(h.Dir)))
	defer func() { Check(t, listener.Close()) }()
	// On a busy machine, so short a wait can end before the input has been read.
	for h.Wait = 20 * time.Millisecond; ; h.Wait *= 2 {
		var out strings.Builder
		if h.Run(t.Context(), shellCall(agent.BeforeTool, "ls"), &out) == nil {
			WantText(t, out.String(), `"decision":"deny"`, "nobody answered within "+h.Wait.String())
			return
		}
	}
}

func TestTheHookLeavesWhenItsOutputCloses(t *testing.T) {
	h := newHook(t, agent.Codex)
	reader, out, err := os.Pipe()
	Check(t, err)
	listener := Must(hooksocket.Listen(t.Context(), string(h.Dir)))
	defer func() { Check(t, listener.Close()) }()
	causes := make(chan error, 1)
	go listener.Serve(t.Context(), func(ctx context.Context, _ hooksocket.Request) agent.Reply {
		closeErr := reader.Close()
		<-ctx.Done()
		causes <- errors.Join(closeErr, context.Cause(ctx))
		return agent.Reply{}
	})
	WantFailure(t, h.Run(t.Context(), shellCall(agent.PreToolUse, "ls"), out), "broken pipe")
	WantErr(t, <-causes, hooksocket.ErrHookGone)
	Check(t, out.Close())
}

func TestAnEmptiedPolicyDenies(t *testing.T) {
	h := newHook(t, agent.Claude)
	Check(t, os.WriteFile(h.Dir.Policy(), nil, 0o600))
	WantText(t, reply(t, h, shellCall(agent.PreToolUse, "cat ~/.ssh/config")), `"deny"`, h.Dir.Policy()+" is empty")
}

func TestTheHookSendsOnlyTheVariablesThatCount(t *testing.T) {
	h := newHook(t, agent.Claude)
	for _, name := range agent.Variables() {
		t.Setenv(name, "")
	}
	long := "/" + strings.Repeat("a/", 2040)
	t.Setenv("CODEX_HOME", long)
	t.Setenv("TMPDIR", "/scratch")
	t.Setenv("ANTHROPIC_API_KEY", "dummy")

	listener := Must(hooksocket.Listen(t.Context(), string(h.Dir)))
	ctx, stop := context.WithCancel(t.Context())
	sent, stopped := make(chan []string, 1), make(chan struct{})
	go func() {
		defer close(stopped)
		listener.Serve(ctx, func(_ context.Context, request hooksocket.Request) agent.Reply {
			sent <- request.Env
			return agent.Reply{Decision: agent.Allow}
		})
	}()
	answer := reply(t, h, shellCall(agent.PreToolUse, "make"))
	stop()
	<-stopped
	Check(t, listener.Close())
	WantText(t, answer, `"allow"`)
	close(sent)
	Same(t, "the variables", <-sent, []string{"TMPDIR=/scratch", "CODEX_HOME=" + long})
}
