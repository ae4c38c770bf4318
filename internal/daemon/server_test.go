//go:build unix

package daemon_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/history/database"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

// A fixture is a running server.
type fixture struct {
	*testing.T
	dir     home.Folder
	page    servertest.Page
	notices chan string
	stop    func()
}

// start runs a server that asks about everything.
func start(t *testing.T, dir home.Folder) *fixture {
	servertest.AskEverything(t, dir)
	return startWith(t, daemon.Config{Dir: dir})
}

func startWith(t *testing.T, config daemon.Config) *fixture {
	f := &fixture{T: t, dir: config.Dir, notices: make(chan string, 100)}
	if config.Print == nil {
		config.Print = func(line string) { f.notices <- line }
	}
	f.page, f.stop = servertest.Start(t, config)
	return f
}

func newFolder(t *testing.T) home.Folder { return home.Folder(RealTempDir(t)) }

func startWithDefaults(t *testing.T) *fixture { return start(t, newFolder(t)) }

// hook runs a hook for a command on another goroutine, and sends what it prints.
func (f *fixture) hook(ctx context.Context, kind agent.Kind, line string) <-chan string {
	return f.run(ctx, hookclient.Hook{Kind: kind, Wait: agent.DefaultWait}, servertest.ShellCall(string(kind), "/w", line))
}

func (f *fixture) run(ctx context.Context, hook hookclient.Hook, payload io.Reader) <-chan string {
	hook.Server.Dir = f.dir
	printed := make(chan string, 1)
	go func() {
		var out strings.Builder
		if err := hook.Run(ctx, payload, &out); err != nil {
			out.WriteString(err.Error())
		}
		printed <- out.String()
	}()
	return printed
}

func (f *fixture) write(path, text string) { Check(f, os.WriteFile(path, []byte(text), 0o600)) }

// entries stops the server, and returns its history.
func (f *fixture) entries() []history.Entry {
	f.stop()
	return Must(database.ReadOnly(f.dir).Find(f.Context(), history.Filter{OldestFirst: true, Limit: 1000}))
}

// waitForNotice skips other notices, since a slow save may show the server an empty file.
func (f *fixture) waitForNotice(part string) {
	f.Helper()
	Eventually(f, "a notice with "+part, func() bool { return len(f.notices) > 0 && strings.Contains(<-f.notices, part) })
}

func TestTwoHundredHooksWaitAtOnce(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	var replies []<-chan string
	for i := range 200 {
		replies = append(replies, f.hook(t.Context(), agent.Claude, fmt.Sprint("go test ./p", i)))
	}
	groups := f.page.WaitFor(t, 200)
	Same(t, "questions", len(groups), 1)
	WantText(t, <-f.hook(t.Context(), agent.Claude, "cat ~/.ssh/config"), `"deny"`)
	f.page.Answer(t, groups[0], grantbook.AlwaysAllow, "")
	for _, reply := range replies {
		WantText(t, <-reply, `"allow"`)
	}
	Same(t, "entries in the history", len(f.entries()), 201)
}

func TestThePolicyFileCannotNameTheProject(t *testing.T) {
	t.Parallel()
	dir := home.Folder(t.TempDir())
	Check(t, os.WriteFile(dir.Policy(), []byte(`{"project": "shop"}`), 0o600))
	f := start(t, dir)
	f.hook(t.Context(), agent.Claude, "make")
	Same(t, "the project", f.page.WaitFor(t, 1)[0].Questions[0].Project, "/w")
}

func TestAQuestionLeavesWithItsHook(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	ctx, leave := context.WithCancel(t.Context())
	reply := f.hook(ctx, agent.Gemini, "make")
	f.page.WaitFor(t, 1)
	leave()
	WantText(t, <-reply, `"deny"`)
	f.page.WaitFor(t, 0)
}

func TestAServerThatStopsDeniesTheWaitingCalls(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	reply := f.hook(t.Context(), agent.Claude, "make")
	f.page.WaitFor(t, 1)
	f.stop()
	WantText(t, <-reply, `"deny"`, "server stopped")
}

func TestThePageShowsWhoWasHeardFrom(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	<-f.hook(t.Context(), agent.Codex, "cat ~/.ssh/config")
	wantOnlyCodex := func(when string) {
		var heard []string
		Eventually(t, "an agent that was heard from", func() bool {
			for _, entry := range f.page.Status(t).LastHeard {
				if !entry.Time.IsZero() {
					heard = append(heard, entry.Kind)
				}
			}
			return heard != nil
		})
		Same(t, "who was heard from "+when, heard, []string{"codex"})
	}
	wantOnlyCodex("at first")
	f.stop()
	f = start(t, f.dir)
	wantOnlyCodex("after a restart")
}

func TestABrokenBookIsReportedWithoutACall(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) error{
		"deleted": os.Remove,
		"damaged": func(path string) error { return os.WriteFile(path, []byte("{oops\n{oops\n"), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := startWithDefaults(t)
			Check(t, damage(f.dir.Book()))
			f.waitForNotice("Calls are refused")
			WantText(t, f.page.Status(t).Problem, "book.jsonl", "grantbook stop")
			WantText(t, <-f.hook(t.Context(), agent.Claude, "ls"), `"deny"`)
		})
	}
}

func TestAWriterThatHoldsTheBookHoldsUpNoOtherCall(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	first := f.hook(t.Context(), agent.Claude, "go test")
	f.page.Answer(t, f.page.WaitFor(t, 1)[0], grantbook.AlwaysAllow, "")
	<-first
	waiting := f.hook(t.Context(), agent.Claude, "make")
	group := f.page.WaitFor(t, 1)[0]

	lock := flock.New(f.dir.Book())
	Check(t, lock.Lock())
	var human sync.WaitGroup
	human.Go(func() { f.page.Answer(t, group, grantbook.AlwaysAllow, "") })
	for range 20 {
		WantText(t, <-f.hook(t.Context(), agent.Claude, "go test"), `"allow"`)
		WantText(t, <-f.hook(t.Context(), agent.Claude, "rm -rf /"), `"deny"`)
	}
	Same(t, "replies before the answer can be saved", len(waiting), 0)
	Check(t, lock.Close())
	human.Wait()
	WantText(t, <-waiting, `"allow"`)
}

func TestATerminalThatIsStuckHoldsUpNoCall(t *testing.T) {
	t.Parallel()
	f := startWith(t, daemon.Config{Dir: newFolder(t), Print: func(string) { <-t.Context().Done() }})
	for i := range 150 {
		f.write(f.dir.Policy(), fmt.Sprintf(`[{"tool":"*","decision":"deny","note":"edit %d"}]`, i))
		WantText(t, <-f.hook(t.Context(), agent.Claude, "ls"), fmt.Sprint("edit ", i))
	}
}

func TestAServerInTheBackgroundAsksOnlyWhileAPageIsOpen(t *testing.T) {
	t.Parallel()
	f := startWith(t, daemon.Config{Dir: newFolder(t), InBackground: true})
	prompt := func(wait time.Duration) <-chan string {
		return f.run(t.Context(), hookclient.Hook{Kind: agent.Codex, Wait: wait}, servertest.ShellPrompt("/w", "make"))
	}
	wantQuestion := func() {
		t.Helper()
		reply := prompt(time.Hour)
		f.page.Answer(t, f.page.WaitFor(t, 1)[0], grantbook.AllowOnce, "")
		WantText(t, <-reply, `"allow"`)
	}
	restart := func() {
		f.stop()
		f = startWith(t, daemon.Config{Dir: f.dir, InBackground: true})
	}
	Same(t, "the reply with no page", <-prompt(time.Hour), "")
	f.page.WaitFor(t, 0)
	wantQuestion()
	Same(t, "the reply to a hook that does not wait", <-prompt(0), "")

	// A tab has no time to come back before the call that starts the next server.
	restart()
	waiting := prompt(time.Hour)
	Eventually(t, "a question", func() bool { return f.state().Calls == 1 })
	restart()
	WantText(t, <-waiting, "server stopped")

	Check(t, f.dir.SetPageSeen(time.Now().Add(-2*time.Minute)))
	restart()
	Same(t, "the reply after the page has closed", <-prompt(time.Hour), "")
	f.write(f.dir.ConfigFile(), `{"notify": ["true"]}`)
	Same(t, "whether somebody is watching", f.state().IsWatched, true)
}

func (f *fixture) state() *hooksocket.State {
	return Must(launch.Server{Dir: f.dir}.Tell(f.Context(), hooksocket.GetState))
}

func TestAnOlderServerGivesWayOnceNothingWaits(t *testing.T) {
	t.Parallel()
	dir, built := newFolder(t), hooksocket.Build{Version: "v1.9.0", Time: time.Unix(100, 0)}
	servertest.AskEverything(t, dir)
	for _, newer := range []hooksocket.Build{{Version: "v1.10.0"}, {Version: "v1.9.0", Time: time.Unix(200, 0)}} {
		f := startWith(t, daemon.Config{Dir: dir, InBackground: true, Build: built})
		askFrom := func(build hooksocket.Build) error {
			_, err := launch.Server{Dir: dir, From: build}.Tell(t.Context(), hooksocket.GetState)
			return err
		}
		Check(t, askFrom(built))
		Check(t, askFrom(hooksocket.Build{Version: "v1.8.0", Time: time.Unix(200, 0)}))
		f.page.WaitFor(t, 0)
		waiting := f.hook(t.Context(), agent.Claude, "make")
		group := f.page.WaitFor(t, 1)[0]
		Check(t, askFrom(newer))
		f.page.Answer(t, group, grantbook.AllowOnce, "")
		WantText(t, <-waiting, `"allow"`)
		WantErr(t, askFrom(newer), hooksocket.ErrNoServer)
		f.stop()
	}
}
