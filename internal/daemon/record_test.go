//go:build unix

package daemon_test

import (
	"context"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/history/database"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

func TestEachWayToEndHasItsOwnReason(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	<-f.run(t.Context(), hookclient.Hook{Kind: agent.Codex, Wait: 200 * time.Millisecond}, servertest.ShellCall("codex", "/w", "make"))
	<-f.run(t.Context(), hookclient.Hook{Kind: agent.Codex}, strings.NewReader(`{"cut`))
	ctx, leave := context.WithCancel(t.Context())
	f.hook(ctx, agent.Codex, "make")
	f.page.WaitFor(t, 1)
	leave()
	f.page.WaitFor(t, 0)
	// A call leaves the inbox before it is recorded.
	Eventually(t, "the entry of the withdrawn call", func() bool {
		return len(Must(database.ReadOnly(f.dir).Find(t.Context(), history.Filter{Limit: 10}))) >= 3
	})
	f.hook(t.Context(), agent.Codex, "make")
	f.page.WaitFor(t, 1)

	var reasons []string
	for _, entry := range f.entries() {
		Same(t, "the decision", entry.Decision, history.Deny)
		WantText(t, entry.Reason, entry.Error)
		reasons = append(reasons, entry.Error)
	}
	Same(t, "the reasons", reasons, []string{
		"nobody answered within 200ms",
		"the hook's input cannot be read: it is not valid JSON",
		"the agent stopped waiting, or its hook was ended",
		"the grantbook server stopped before the call was answered",
	})
}

func TestACallWithTwoEventsIsOneEntry(t *testing.T) {
	t.Parallel()
	f := startWith(t, daemon.Config{Dir: newFolder(t)})
	Same(t, "the reply", <-f.hook(t.Context(), agent.Claude, "ls"), "")
	Same(t, "the reply", <-f.hook(t.Context(), agent.Claude, "make"), "")
	reply := f.run(t.Context(), hookclient.Hook{Kind: agent.Claude, Wait: time.Hour}, servertest.ShellPrompt("/w", "make"))
	f.page.Answer(t, f.page.WaitFor(t, 1)[0], grantbook.DenyOnce, "use ninja")
	told := <-reply

	entries := f.entries()
	Same(t, "entries", len(entries), 2)
	Same(t, "the first", []string{entries[0].Subject, string(entries[0].Decision)}, []string{"ls", "no-opinion"})
	Same(t, "the second", []string{entries[1].Subject, string(entries[1].Decision), entries[1].By}, []string{"make", "deny", "web"})
	WantText(t, told, strings.Trim(strconv.Quote(entries[1].Reason), `"`), "use ninja")
}

func TestASessionKeepsItsProjectAcrossARestart(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	projectOfCallIn := func(dir string) string {
		payload := `{"hook_event_name":"PreToolUse","session_id":"s","cwd":"` + dir + `","tool_name":"Bash","tool_input":{"command":"make"}}`
		f.run(t.Context(), hookclient.Hook{Kind: agent.Claude, Wait: time.Hour}, strings.NewReader(payload))
		return f.page.WaitFor(t, 1)[0].Questions[0].Project
	}
	Same(t, "the project", projectOfCallIn("/first"), "/first")
	f.stop()
	f = start(t, f.dir)
	Same(t, "the project after a restart", projectOfCallIn("/second"), "/first")
}

func TestAHistoryThatCannotBeWrittenIsReportedAndStopsNothing(t *testing.T) {
	t.Parallel()
	dir := newFolder(t)
	Check(t, os.Mkdir(dir.History(), 0o700))
	f := start(t, dir)
	reply := f.hook(t.Context(), agent.Claude, "make")
	f.page.Answer(t, f.page.WaitFor(t, 1)[0], grantbook.AlwaysAllow, "")
	WantText(t, <-reply, `"allow"`)
	WantText(t, <-f.hook(t.Context(), agent.Claude, "make"), `"allow"`)
	f.waitForNotice("history.db")
	WantText(t, f.page.Status(t).Problem, "history.db")
	WantText(t, strings.Join(f.state().Problems, ""), "history.db")
}
