// Package page serves the page for a real book, for the tests of package web and of e2e/page.
package page

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/web"
)

// Site is a book, a policy for the project "shop", and their page under a prefix.
type Site struct {
	Book    *grantbook.Book
	Policy  *grantbook.Policy
	Handler *web.Handler
	Server  *httptest.Server
	// URL is the page's address, which ends in a slash.
	URL string

	t        testing.TB
	database atomic.Pointer[history.Memory]
	isDown   atomic.Bool
	agents   sync.WaitGroup
}

// NewSite starts a site on loopback, and stops it when the test ends.
func NewSite(t testing.TB, grants ...grantbook.Grant) *Site {
	return NewSiteOn(t, Must(grantbook.New(&grantbook.Options{Grants: grants})))
}

// NewSiteOn is NewSite for a given book, which it closes too.
func NewSiteOn(t testing.TB, book *grantbook.Book) *Site {
	s := &Site{t: t, Book: book, Handler: Must(web.New(book, nil))}
	s.Policy = s.PolicyFor("shop", "/srv/shop")
	mux := http.NewServeMux()
	mux.Handle("/inbox/", http.StripPrefix("/inbox", http.HandlerFunc(s.serve)))
	s.Server = httptest.NewServer(mux)
	s.URL = s.Server.URL + "/inbox/"
	t.Cleanup(func() {
		Check(t, book.Close())
		s.agents.Wait()
		s.Server.Close()
	})
	return s
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	if s.isDown.Load() {
		panic(http.ErrAbortHandler)
	}
	if database := s.database.Load(); database != nil {
		r = r.WithContext(history.NewContext(r.Context(), database))
	}
	s.Handler.ServeHTTP(w, r)
}

// SetDown makes the server drop every request, or serve again.
func (s *Site) SetDown(isDown bool) {
	s.isDown.Store(isDown)
	s.Server.CloseClientConnections()
}

// UseDatabase gives each request a history that outlasts the handler, as the command's
// server does. It holds only what the test records in it.
func (s *Site) UseDatabase() *history.Memory {
	s.database.Store(history.NewMemory(10_000))
	return s.database.Load()
}

// Link is what the human opens.
func (s *Site) Link() string { return s.URL + "#token=" + s.Handler.Token() }

// PolicyFor returns a policy that allows "git status", and denies the folder "secrets".
func (s *Site) PolicyFor(project, root string) *grantbook.Policy {
	return Must(grantbook.NewPolicy(s.Book, &grantbook.PolicyOptions{
		Project: project, Roots: map[string]string{"": root}, Home: "/home/dev",
		Inbox: true, OnDecision: s.Handler.Record,
		Rules: []grantbook.Rule{
			{Tool: "Bash", Decision: grantbook.Allow, Command: "git", Args: []string{"status"}},
			{Tool: "*", Decision: grantbook.Deny, Under: "secrets", Note: "keys stay with the human"},
		},
	}))
}

// Waiting is a call that waits for its answer.
type Waiting struct {
	grantbook.Question
	// Site is where it waits.
	Site *Site
	// Withdraw cancels the call, as its agent would.
	Withdraw context.CancelFunc
	// Verdict waits until the call is decided. Call it once.
	Verdict func() grantbook.Verdict
}

// Ask makes a call in the project "shop", and returns once it waits.
func (s *Site) Ask(agent string, c grantbook.Call) Waiting { return s.AskOn(s.Policy, agent, c) }

// AskOn is Ask for any policy. No other waiting call may have the same agent.
func (s *Site) AskOn(policy *grantbook.Policy, agent string, c grantbook.Call) Waiting {
	s.t.Helper()
	ctx, cancel := context.WithCancel(s.t.Context())
	verdicts := make(chan grantbook.Verdict, 1)
	s.agents.Go(func() {
		verdict, _ := policy.Child(agent).Decide(ctx, c) // With an error the verdict is zero.
		verdicts <- verdict
	})
	waiting := Waiting{Site: s, Withdraw: cancel}
	waiting.Verdict = func() grantbook.Verdict {
		Eventually(s.t, "the verdict for "+agent, func() bool { return len(verdicts) > 0 })
		return <-verdicts
	}
	Eventually(s.t, "the call of "+agent+" to wait", func() bool {
		if len(verdicts) > 0 {
			s.t.Fatalf("the call did not wait: %v", <-verdicts)
		}
		pending := Must(s.Book.Pending(ctx))
		i := slices.IndexFunc(pending, func(q grantbook.Question) bool { return q.Agent == agent })
		if i >= 0 {
			waiting.Question = pending[i]
		}
		return i >= 0
	})
	return waiting
}

// Flood makes many calls at once, and returns when they are all that waits.
func (s *Site) Flood(calls int, callOf func(i int) grantbook.Call) {
	for i := range calls {
		s.agents.Go(func() {
			_, _ = s.Policy.Child("agent").Decide(context.Background(), callOf(i)) // Closing the book ends it.
		})
	}
	for groups, err := range s.Book.Inbox(s.t.Context()) {
		Check(s.t, err)
		waiting := 0
		for _, group := range groups {
			waiting += group.Calls
		}
		if waiting == calls {
			return
		}
	}
}

// WaitingAgents returns the agents whose calls wait, oldest first.
func (s *Site) WaitingAgents() []string {
	var agents []string
	for _, q := range Must(s.Book.Pending(s.t.Context())) {
		agents = append(agents, q.Agent)
	}
	return agents
}

// Grants describes the book's grants, oldest first.
func (s *Site) Grants() []string {
	var grants []string
	for _, g := range Must(s.Book.List(s.t.Context())) {
		grants = append(grants, g.String())
	}
	return grants
}

// Call returns a call whose arguments are a JSON text.
func Call(tool, arguments string) grantbook.Call {
	return grantbook.Call{Tool: tool, Arguments: []byte(arguments)}
}

// Bash returns the call of a shell line.
func Bash(line string) grantbook.Call {
	return grantbook.Call{Tool: "Bash", Arguments: Must(json.Marshal(map[string]string{"command": line}))}
}
