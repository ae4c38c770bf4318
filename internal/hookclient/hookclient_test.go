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
	"github.com/grantbook/grantbook/internal/agents"
	"github.com/grantbook/grantbook/internal/folder"
	"github.com/grantbook/grantbook/internal/hookclient"
	"github.com/grantbook/grantbook/internal/hooksocket"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/journal"
)

func newHook(t *testing.T, kind agents.Kind) hookclient.Hook {
	return hookclient.Hook{Kind: kind, Dir: folder.Folder(t.TempDir()), Wait: time.Hour, ServeCommand: "grantbook serve"}
}

func shellCall(event agents.Event, line string) io.Reader {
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
		kind  agents.Kind
		event agents.Event
		want  string
	}{
		{agents.Claude, agents.PreToolUse, `"permissionDecision":"ask"`},
		{agents.Codex, agents.PreToolUse, `"permissionDecision":"deny"`},
		{agents.Codex, agents.PermissionRequest, `"behavior":"deny"`},
		{agents.Gemini, agents.BeforeTool, `"decision":"deny"`},
	} {
		WantText(t, reply(t, newHook(t, tc.kind), shellCall(tc.event, "make")), tc.want, "`grantbook serve`")
	}
	Same(t, "beside Claude Code's prompt", reply(t, newHook(t, agents.Claude), shellCall(agents.PermissionRequest, "make")), "")
}

func TestWithNoServerThePolicyAndTheBookDecide(t *testing.T) {
	h := newHook(t, agents.Claude)
	file := Must(journal.Open(h.Dir.Book(), nil))
	book := Must(grantbook.Open(t.Context(), file))
	Must(book.Add(t.Context(), grantbook.Rule{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Reads, Project: "/w"}))
	Check(t, book.Close())
	Check(t, file.Close())
	decide := func(line string) string { return reply(t, h, shellCall(agents.PreToolUse, line)) }

	WantText(t, decide("cat a"), `"allow"`)
	WantText(t, decide("cat ~/.ssh/config"), `"deny"`, "credentials stay with the human")
	WantText(t, decide("cat "+h.Dir.Book()), `"deny"`, "protected")
	Same(t, "lines in the log", strings.Count(string(Must(os.ReadFile(h.Dir.Log()))), "\n"), 3)

	Check(t, os.WriteFile(h.Dir.Policy(), []byte(`[{"tool":"*","decision":"deny","name":"a"}]`), 0o600))
	WantText(t, decide("cat a"), `"deny"`)
}

func TestADamagedFileDenies(t *testing.T) {
	for _, path := range []func(folder.Folder) string{folder.Folder.Policy, folder.Folder.Book} {
		h := newHook(t, agents.Claude)
		Check(t, os.WriteFile(path(h.Dir), []byte("{oops\n{oops\n"), 0o600))
		WantText(t, reply(t, h, shellCall(agents.PermissionRequest, "ls")), `"behavior":"deny"`, path(h.Dir), "tell the human")
	}
}

func TestBadInputIsADenyOrAnError(t *testing.T) {
	h := newHook(t, agents.Claude)
	WantText(t, reply(t, h, strings.NewReader(`{"hook_event_name":"PermissionRequest"}`)), `"behavior":"deny"`, "no tool_name")
	WantFailure(t, h.Run(t.Context(), strings.NewReader(`{"hook_event_name":`), io.Discard), "not valid JSON")
	WantFailure(t, h.Run(t.Context(), strings.NewReader(strings.Repeat(" ", agents.MaxPayload+1)), io.Discard), "larger than 17 MiB")
}

func TestTheHookEndsBeforeItsAgentsTimeoutEvenIfItsInputDoesNot(t *testing.T) {
	h := newHook(t, agents.Codex)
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
	h := newHook(t, agents.Gemini)
	listener := Must(hooksocket.Listen(t.Context(), h.Dir))
	defer func() { Check(t, listener.Close()) }()
	// On a busy machine, so short a wait can end before the input has been read.
	for h.Wait = 20 * time.Millisecond; ; h.Wait *= 2 {
		var out strings.Builder
		if h.Run(t.Context(), shellCall(agents.BeforeTool, "ls"), &out) == nil {
			WantText(t, out.String(), `"decision":"deny"`, "nobody answered within "+h.Wait.String())
			return
		}
	}
}

func TestTheHookLeavesWhenItsOutputCloses(t *testing.T) {
	h := newHook(t, agents.Codex)
	agent, out, err := os.Pipe()
	Check(t, err)
	listener := Must(hooksocket.Listen(t.Context(), h.Dir))
	defer func() { Check(t, listener.Close()) }()
	causes := make(chan error, 1)
	go listener.Serve(t.Context(), func(ctx context.Context, _ hooksocket.Request) agents.Reply {
		closeErr := agent.Close()
		<-ctx.Done()
		causes <- errors.Join(closeErr, context.Cause(ctx))
		return agents.Reply{}
	})
	WantFailure(t, h.Run(t.Context(), shellCall(agents.PreToolUse, "ls"), out), "broken pipe")
	WantErr(t, <-causes, hooksocket.ErrHookGone)
	Check(t, out.Close())
}

func TestAnEmptiedPolicyDenies(t *testing.T) {
	h := newHook(t, agents.Claude)
	Check(t, os.WriteFile(h.Dir.Policy(), nil, 0o600))
	WantText(t, reply(t, h, shellCall(agents.PreToolUse, "cat ~/.ssh/config")), `"deny"`, h.Dir.Policy()+" is empty")
}
