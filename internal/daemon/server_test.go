//go:build unix

package daemon_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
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

// start runs a server on a folder that has a policy.
func start(t *testing.T, dir home.Folder) *fixture {
	f := &fixture{T: t, dir: dir, notices: make(chan string, 100)}
	f.page, f.stop = servertest.Start(t, daemon.Config{Dir: dir, Notify: func(line string) { f.notices <- line }})
	return f
}

func startWithDefaults(t *testing.T) *fixture {
	dir := home.Folder(t.TempDir())
	Must(dir.WriteDefaultPolicy())
	return start(t, dir)
}

// hook runs a hook on another goroutine, and sends what it prints.
func (f *fixture) hook(ctx context.Context, kind agent.Kind, line string) <-chan string {
	printed := make(chan string, 1)
	go func() {
		var out strings.Builder
		hook := hookclient.Hook{Kind: kind, Dir: f.dir, Wait: hookclient.DefaultWait}
		if err := hook.Run(ctx, servertest.ShellCall(string(kind), "/w", line), &out); err != nil {
			out.WriteString(err.Error())
		}
		printed <- out.String()
	}()
	return printed
}

// waitForNotice skips other notices, since a slow save may show the server an empty file.
func (f *fixture) waitForNotice(part string) {
	f.Helper()
	Eventually(f, "a notice with "+part, func() bool { return len(f.notices) > 0 && strings.Contains(<-f.notices, part) })
}

func TestTwoHundredHooksWaitAtOnce(t *testing.T) {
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
	Same(t, "lines in the log", strings.Count(string(Must(os.ReadFile(f.dir.Log()))), "\n"), 201)
}

func TestThePolicyFileCannotNameTheProject(t *testing.T) {
	dir := home.Folder(t.TempDir())
	Check(t, os.WriteFile(dir.Policy(), []byte(`{"project": "shop"}`), 0o600))
	f := start(t, dir)
	f.hook(t.Context(), agent.Claude, "make")
	Same(t, "the project", f.page.WaitFor(t, 1)[0].Questions[0].Project, "/w")
}

func TestAQuestionLeavesWithItsHook(t *testing.T) {
	f := startWithDefaults(t)
	ctx, leave := context.WithCancel(t.Context())
	reply := f.hook(ctx, agent.Gemini, "make")
	f.page.WaitFor(t, 1)
	leave()
	WantText(t, <-reply, `"deny"`)
	f.page.WaitFor(t, 0)
}

func TestAServerThatStopsDeniesTheWaitingCalls(t *testing.T) {
	f := startWithDefaults(t)
	reply := f.hook(t.Context(), agent.Claude, "make")
	f.page.WaitFor(t, 1)
	f.stop()
	WantText(t, <-reply, `"deny"`, "server stopped")
}

func TestThePageShowsWhoWasHeardFrom(t *testing.T) {
	f := startWithDefaults(t)
	<-f.hook(t.Context(), agent.Codex, "cat ~/.ssh/config")
	wantOnlyCodex := func(when string) {
		heard := map[string]bool{}
		for _, entry := range f.page.Status(t).LastHeard {
			heard[entry.Kind] = !entry.Time.IsZero()
		}
		Same(t, "who was heard from "+when, heard, map[string]bool{"claude": false, "codex": true, "gemini": false})
	}
	wantOnlyCodex("at first")
	f.stop()
	f = start(t, f.dir)
	wantOnlyCodex("after a restart")
}

func TestEditsOfThePolicy(t *testing.T) {
	const deniesMake = `[{"tool":"*","decision":"deny","command":"make"}]`
	for name, tc := range map[string]struct{ isLinked, renames bool }{
		"in place": {}, "by renaming": {renames: true}, "behind a link": {isLinked: true, renames: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := home.Folder(t.TempDir())
			path := dir.Policy()
			if tc.isLinked {
				path = t.TempDir() + "/dotfile"
				Check(t, os.Symlink(path, dir.Policy()))
			}
			save := func(text string) {
				if !tc.renames {
					Check(t, os.WriteFile(path, []byte(text), 0o600))
					return
				}
				Check(t, os.WriteFile(path+"~", []byte(text), 0o600))
				Check(t, os.Rename(path+"~", path))
			}
			save("[]")
			f := start(t, dir)
			WantText(t, <-f.hook(t.Context(), agent.Claude, "cat "+path), `"deny"`, "protected")
			waiting := f.hook(t.Context(), agent.Claude, "make")
			f.page.WaitFor(t, 1)
			save(deniesMake)
			WantText(t, <-waiting, `"deny"`)

			wantOldRules := func(problem string) {
				t.Helper()
				f.waitForNotice(problem)
				WantText(t, f.page.Status(t).Problem, "the old rules still hold", problem)
				WantText(t, <-f.hook(t.Context(), agent.Claude, "make"), `"deny"`)
			}
			save("[\n{\"tool\": \"*\", \"decision\": \"alow\"}]")
			wantOldRules("policy.jsonc:2")
			save("")
			wantOldRules("is empty")
			Check(t, os.Remove(path))
			wantOldRules("no such file")

			save(`{"rules":[{"tool":"Bash","decision":"allow"}],"protected":["/x"]}`)
			f.waitForNotice("Reloaded")
			Same(t, "the problem", f.page.Status(t).Problem, "")
			WantText(t, <-f.hook(t.Context(), agent.Claude, "make"), `"allow"`)
			WantText(t, <-f.hook(t.Context(), agent.Claude, "cat "+dir.Book()), `"deny"`, "protected")
		})
	}
}

func TestALogThatCannotBeWrittenIsReportedAndStopsNothing(t *testing.T) {
	f := startWithDefaults(t)
	Check(t, os.Mkdir(f.dir.Log(), 0o700))
	WantText(t, <-f.hook(t.Context(), agent.Claude, "cat ~/.ssh/config"), "credentials stay")
	f.waitForNotice("not being logged")
}

func TestSiteOf(t *testing.T) {
	at := func(ip string) *net.TCPAddr { return &net.TCPAddr{IP: net.ParseIP(ip), Port: 7} }
	Same(t, "IPv6", Must(daemon.SiteOf("::1", at("::1"))).URL, "http://[::1]:7/")
	Same(t, "a name", Must(daemon.SiteOf("box", at("192.0.2.1"))), daemon.Site{URL: "http://box:7/", Hosts: []string{"box", "192.0.2.1"}})
	everywhere := Must(daemon.SiteOf("", at("::")))
	Same(t, "every interface", everywhere.URL, "http://127.0.0.1:7/")
	Same(t, "whether it has this machine's name", slices.Contains(everywhere.Hosts, Must(os.Hostname())), true)
}
