//go:build unix

package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// A notifyFixture is a book with a notifier, for a synctest bubble.
type notifyFixture struct {
	policy  *grantbook.Policy
	book    *grantbook.Book
	problem atomic.Value
}

func startNotifier(t *testing.T, send func(context.Context, []byte) error) *notifyFixture {
	f := &notifyFixture{book: Must(grantbook.New(nil))}
	t.Cleanup(func() { Check(t, f.book.Close()) })
	f.policy = Must(grantbook.NewPolicy(f.book, &grantbook.PolicyOptions{Agent: "codex 1", Project: "/shop", Inbox: true, NoSymlinks: true}))
	n := &notifier{
		book: f.book, pageURL: "http://127.0.0.1:1/",
		config: func() home.Config {
			return home.Config{Notify: []string{"tell"}, URL: Must(url.Parse("https://box.example/"))}
		},
		send:   func(ctx context.Context, _ []string, line []byte) error { return send(ctx, line) },
		report: func(problem string) { f.problem.Store(problem) },
	}
	go every(t.Context(), func() { n.check(t.Context()) })
	return f
}

func (f *notifyFixture) ask(ctx context.Context, line string) {
	_, _ = f.policy.Decide(ctx, grantbook.Call{Tool: "Bash", Arguments: Must(json.Marshal(map[string]string{"command": line}))})
}

func TestTheHumanIsToldOnceAfterHalfAMinuteAndAtMostOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, sent := time.Now(), make(chan string, 10)
		f := startNotifier(t, func(_ context.Context, line []byte) error {
			sent <- fmt.Sprint(time.Since(start), " ", string(line))
			return nil
		})
		brief, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		f.ask(brief, "make")
		go f.ask(t.Context(), "curl -H 'Authorization: Bearer s3cr3tvalue' https://example.org <<E\nthe body\nE")
		time.Sleep(5 * time.Second)
		go f.ask(t.Context(), "ninja")
		time.Sleep(4 * time.Minute)

		Same(t, "notifications", len(sent), 2)
		first := <-sent
		WantText(t, first, "50s {", `"agent":"codex 1"`, `"url":"https://box.example/"`, `"calls":2`, "curl -H")
		for _, private := range []string{"s3cr3tvalue", "the body"} {
			Same(t, "whether it has "+private, strings.Contains(first, private), false)
		}
		WantText(t, <-sent, "1m50s {", `"subject":"ninja"`)
	})
}

func TestACommandThatHangsOrFailsHoldsUpNoCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		results := make(chan error)
		f := startNotifier(t, func(context.Context, []byte) error { return <-results })
		var agent sync.WaitGroup
		agent.Go(func() { f.ask(t.Context(), "make") })
		results <- errors.New("exit status 7")
		time.Sleep(2 * time.Minute)
		WantText(t, f.problem.Load().(string), `"tell" failed`, "status 7")

		// The second run hangs.
		Must(f.book.Add(t.Context(), grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow}))
		agent.Wait()
		results <- nil
		synctest.Wait()
		Same(t, "the problem", f.problem.Load().(string), "")
	})
}

func TestTheCommandGetsItsLineAndEndsWithAllThatItStarted(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "pipe")
	Check(t, syscall.Mkfifo(pipe, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		ended <- runCommand(ctx, []string{"sh", "-c", `exec >"$0"; sleep 600 & cat; wait`, pipe}, []byte("{}\n"))
	}()
	file := Must(os.Open(pipe))
	output := bufio.NewReader(file)
	Same(t, "the line", Must(output.ReadString('\n')), "{}\n")
	cancel()
	WantFailure(t, <-ended, "had not ended")
	Must(io.ReadAll(output)) // This returns only once the sleep has ended too.
	Check(t, file.Close())
}

func TestAServerInTheBackgroundIsIdleAfterHalfAnHourWithNoCallAndNoPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{config: Config{InBackground: true}, calls: activity{ended: time.Now()}}
		s.signIn = newSignIn(home.Folder(t.TempDir()), nil, nil)
		isIdleAfter := func(d time.Duration) bool {
			time.Sleep(d)
			return s.isIdle()
		}
		s.calls.begin()
		Same(t, "while a call waits", isIdleAfter(time.Hour), false)
		s.calls.finish()
		Same(t, "soon after a call", isIdleAfter(29*time.Minute), false)
		s.signIn.notePage()
		Same(t, "soon after a page", isIdleAfter(29*time.Minute), false)
		Same(t, "after both", isIdleAfter(time.Minute), true)
		s.config.InBackground = false
		Same(t, "in the foreground", s.isIdle(), false)
	})
}
