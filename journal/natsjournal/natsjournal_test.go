package natsjournal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/journaltest"
	"github.com/grantbook/grantbook/internal/testutil/natstest"
)

func open(t *testing.T, url string) *Stream {
	t.Helper()
	s, err := Open(t.Context(), natstest.Connect(t, url), "team", nil)
	Check(t, err)
	t.Cleanup(func() { Check(t, s.Close()) })
	return s
}

func openBook(t *testing.T, url string) *grantbook.Book {
	return journaltest.OpenBook(t, open(t, url))
}

// waitUntilAllowed waits until a book allows a tool.
func waitUntilAllowed(t *testing.T, book *grantbook.Book, tool string) {
	t.Helper()
	Eventually(t, "a grant for "+tool, func() bool {
		v, _ := book.Decide(t.Context(), grantbook.Call{Tool: tool})
		return v.Allowed()
	})
}

// waitUntilFailing waits until a book stops deciding, and returns why.
func waitUntilFailing(t *testing.T, book *grantbook.Book) (err error) {
	t.Helper()
	start := time.Now()
	Eventually(t, "the book to fail", func() bool {
		_, err = book.Decide(t.Context(), grantbook.Call{Tool: "a"})
		return err != nil
	})
	t.Logf("failed after %v: %v", time.Since(start).Round(time.Millisecond), err)
	return err
}

func addWithRetries(t *testing.T, book *grantbook.Book, tool string) {
	t.Helper()
	Eventually(t, "an add to succeed", func() bool {
		_, err := book.Add(t.Context(), journaltest.Rule(tool))
		return err == nil
	})
}

func TestConformance(t *testing.T) {
	t.Parallel()
	journaltest.Run(t, func(t *testing.T) func() journaltest.Journal {
		url := natstest.Start(t, nil).ClientURL()
		return func() journaltest.Journal { return open(t, url) }
	})
}

func TestThreeSupervisorsEndWithTheSameList(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t, nil).ClientURL()
	books := []*grantbook.Book{openBook(t, url), openBook(t, url), openBook(t, url)}
	var work sync.WaitGroup
	for i, book := range books {
		work.Go(func() {
			for j := range 20 {
				grants := Must(book.Add(t.Context(), journaltest.Rule(fmt.Sprint("t", i, "-", j))))
				if j%4 == 0 {
					if err := book.Revoke(t.Context(), grants[0].ID); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	work.Wait()
	addWithRetries(t, books[0], "last")
	want := Must(openBook(t, url).List(t.Context()))
	Same(t, "grants", len(want), 3*15+1)
	for _, book := range books {
		waitUntilAllowed(t, book, "last")
		Same(t, "the list", Must(book.List(t.Context())), want)
	}
}

func TestARestartOfTheServer(t *testing.T) {
	SkipUnlessLong(t, "waits for a new connection")
	t.Parallel()
	s := natstest.Start(t, nil)
	book, other := openBook(t, s.ClientURL()), openBook(t, s.ClientURL())
	addWithRetries(t, book, "a")
	s.Stop()
	WantFailure(t, waitUntilFailing(t, book), "cut off")
	if _, err := book.Add(t.Context(), journaltest.Rule("lost")); err == nil || errors.Is(err, grantbook.ErrUnknownOutcome) {
		t.Errorf("an add while the server is down gives %v, want a definite error", err)
	}
	s.Resume()
	addWithRetries(t, other, "b")
	waitUntilAllowed(t, book, "b")
	Same(t, "grants", len(Must(book.List(t.Context()))), 2)
}

func TestTheLossOfNodesInAClusterOfThree(t *testing.T) {
	SkipUnlessLong(t, "waits for elections")
	t.Parallel()
	servers := natstest.Cluster(t, nil)
	var books []*grantbook.Book
	for _, s := range servers {
		books = append(books, openBook(t, s.ClientURL()))
	}
	addWithRetries(t, books[0], "a")
	stopOne := func(leader bool) *natstest.Server {
		i := -1
		Eventually(t, "a stream leader", func() bool {
			i = slices.IndexFunc(servers, func(s *natstest.Server) bool {
				return s.Running() && s.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, "grantbook_team") == leader
			})
			return i >= 0
		})
		servers[i].Stop()
		return servers[i]
	}
	stopOne(true)
	addWithRetries(t, books[1], "b")
	for _, book := range books {
		waitUntilAllowed(t, book, "a")
		waitUntilAllowed(t, book, "b")
	}

	second := stopOne(false) // the leader that is left goes on answering, without a quorum
	for _, book := range books {
		WantFailure(t, waitUntilFailing(t, book), "the book cannot be read")
	}
	second.Resume()
	for _, book := range books {
		waitUntilAllowed(t, book, "b")
	}
}

func TestAConnectionThatIsCutSilently(t *testing.T) {
	SkipUnlessLong(t, "waits until the silence is noticed")
	t.Parallel()
	s := natstest.Start(t, nil)
	network := newProxy(t, s.Addr().String())
	stream := open(t, "nats://"+network.Addr().String())
	cutOff, other := journaltest.OpenBook(t, stream), openBook(t, s.ClientURL())
	grants := Must(other.Add(t.Context(), journaltest.Rule("a")))
	waitUntilAllowed(t, cutOff, "a")

	network.cut.Store(true)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	err := stream.Append(ctx, []byte("{}"))
	WantErr(t, err, grantbook.ErrUnknownOutcome)
	if errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v wraps a context's error", err)
	}
	Check(t, other.Revoke(t.Context(), grants[0].ID))
	addWithRetries(t, other, "b")
	WantFailure(t, waitUntilFailing(t, cutOff), "cut off")

	network.cut.Store(false)
	waitUntilAllowed(t, cutOff, "b")
	Same(t, "the list", Must(cutOff.List(t.Context())), Must(other.List(t.Context())))
}

func TestAStreamThatLosesRecordsIsNeverAnEmptyBook(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t, nil).ClientURL()
	js := Must(jetstream.New(natstest.Connect(t, url)))
	fill := func(s *Stream, n int) {
		for range n {
			Check(t, s.Append(t.Context(), []byte("1")))
		}
	}
	s := open(t, url)
	fill(s, 2)
	Must(s.Read(t.Context(), 0))
	Check(t, js.DeleteStream(t.Context(), s.name))
	_, err := s.Read(t.Context(), 2)
	WantErr(t, err, jetstream.ErrStreamNotFound)
	for fresh, n := open(t, url), 0; n < 4; n++ { // shorter, as long, and longer
		_, err = s.Read(t.Context(), 2)
		WantErr(t, err, errReplaced)
		fill(fresh, 1)
	}

	Check(t, js.DeleteStream(t.Context(), s.name))
	config := jetstream.StreamConfig{Name: s.name, Subjects: []string{s.subject}}
	stream := Must(js.CreateStream(t.Context(), config))
	s = open(t, url)
	fill(s, 3)
	Check(t, stream.DeleteMsg(t.Context(), 2))
	_, err = s.Read(t.Context(), 0)
	WantFailure(t, err, "gap")
	config.MaxAge = time.Hour
	Must(js.UpdateStream(t.Context(), config))
	_, err = s.Read(t.Context(), 0)
	WantFailure(t, err, "could drop records")
}

func TestBadUse(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t, nil).ClientURL()
	_, err := Open(t.Context(), natstest.Connect(t, url), "a.*", nil)
	WantErr(t, err, fs.ErrInvalid)
	_, err = Open(t.Context(), natstest.Connect(t, url), "team", &Options{MustExist: true})
	WantErr(t, err, fs.ErrNotExist)
	WantFailure(t, open(t, url).Append(t.Context(), []byte(strings.Repeat("a", 1<<20))), "add fewer grants at a time")

	plain := natstest.Start(t, func(o *server.Options) { o.JetStream = false })
	_, err = Open(t.Context(), natstest.Connect(t, plain.ClientURL()), "team", nil)
	WantFailure(t, err, "-js")
}
