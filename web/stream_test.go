package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

type stream struct {
	t       *testing.T
	decoder *json.Decoder
}

func openStream(t *testing.T, site *page.Site, query string) stream {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	r := Must(http.NewRequestWithContext(ctx, "GET", site.URL+"api/stream?"+query, nil))
	r.Header.Set("Authorization", "Bearer "+site.Handler.Token())
	return stream{t, json.NewDecoder(Must(site.Server.Client().Do(r)).Body)}
}

// until returns the first update that is wanted.
func (s stream) until(isWanted func(web.UpdateJSON) bool) web.UpdateJSON {
	s.t.Helper()
	for {
		var update web.UpdateJSON
		Check(s.t, s.decoder.Decode(&update))
		if isWanted(update) {
			return update
		}
	}
}

func (s stream) next() web.UpdateJSON { return s.until(func(web.UpdateJSON) bool { return true }) }

func (s stream) wantEnd() {
	s.t.Helper()
	var err error
	for err == nil {
		err = s.decoder.Decode(new(web.UpdateJSON))
	}
	WantErr(s.t, err, io.EOF)
}

func TestTheStreamTellsOfEveryKindOfChange(t *testing.T) {
	site := page.NewSite(t)
	s := openStream(t, site, "")
	Same(t, "calls at first", s.next().Calls, 0)

	call := site.Ask("agent-1", page.Bash("go test"))
	group := s.until(func(u web.UpdateJSON) bool { return u.Calls == 1 }).Groups[0]
	Same(t, "the group", []string{group.IDs[0], group.Agents[0], group.Revision},
		[]string{call.ID, "agent-1", inbox(t, site)[0].Questions[0].Revision})

	Same(t, "status", answer(site, call.ID, `"action": "always-allow", "revision": "`+group.Revision+`"`), 200)
	s.until(func(u web.UpdateJSON) bool { return u.Calls == 0 && u.Grants == 1 && u.Decisions == 1 })

	heard := map[string]time.Time{"codex": {}, "claude": time.Now()}
	site.Handler.SetStatus(web.Status{Problem: "line 3\x1b", LastHeard: heard})
	clear(heard) // The handler has its own copy.
	update := s.until(func(u web.UpdateJSON) bool { return u.Problem == `line 3\x1b` })
	Same(t, "kinds", []string{update.LastHeard[0].Kind, update.LastHeard[1].Kind}, []string{"claude", "codex"})
	Same(t, "never heard", []bool{update.LastHeard[0].Time.IsZero(), update.LastHeard[1].Time.IsZero()}, []bool{false, true})

	Check(t, site.Book.Close())
	s.until(func(u web.UpdateJSON) bool { return u.Fault == grantbook.ErrClosed.Error() })
	s.wantEnd()
}

func TestTheStreamListsOnlyAFewGroups(t *testing.T) {
	site := page.NewSite(t)
	site.Flood(300, func(i int) grantbook.Call { return page.Bash(fmt.Sprint("make target", i)) })
	site.Ask("agent-1", page.Bash("go test"))
	site.Ask("agent-2", page.Bash("go test"))

	update := openStream(t, site, "").next()
	Same(t, "calls, groups and listed groups", []int{update.Calls, update.GroupCount, len(update.Groups)}, []int{302, 301, 25})
	update = openStream(t, site, "order=calls&limit=1").next()
	Same(t, "the largest group", update.Groups[0].Agents, []string{"agent-1", "agent-2"})
	Same(t, "groups in the inbox", len(inbox(t, site)), 301)
}

func TestStreamsLeaveABrowserConnectionsForAnswers(t *testing.T) {
	site := page.NewSite(t)
	for range 4 {
		Same(t, "told to reconnect", openStream(t, site, "").next().Reconnect, false)
	}
	fifth := openStream(t, site, "")
	Same(t, "told to reconnect", fifth.next().Reconnect, true)
	fifth.wantEnd()
}

func TestAStreamThatCannotBeFlushedEndsAfterOneUpdate(t *testing.T) {
	site := page.NewSite(t, grantbook.Grant{Rule: grantbook.Rule{Tool: "Read", Decision: grantbook.Allow}})
	site.Ask("agent-1", page.Bash("go test"))
	update := web.FirstUpdate(t, site.Handler)
	Same(t, "calls and grants", []int{update.Calls, update.Grants}, []int{1, 1})
	Same(t, "told to reconnect", update.Reconnect, true)
}

func TestShutdownDoesNotWaitForAnOpenPage(t *testing.T) {
	site := page.NewSite(t)
	s := openStream(t, site, "")
	s.next()
	site.Handler.SetStatus(web.Status{Problem: "stopping"})
	Check(t, site.Server.Config.Shutdown(t.Context()))
	s.until(func(u web.UpdateJSON) bool { return u.Problem == "stopping" })
	s.wantEnd()
}

func TestAQuietStreamHasAHeartbeatAndLeavesNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		book := Must(grantbook.New(nil))
		h := Must(web.New(book, nil))
		// The second page finds the followers stopped, and starts them again.
		for range 2 {
			ctx, cancel := context.WithTimeout(t.Context(), 35*time.Second)
			w := web.Send(h, web.NewRequest(h, "GET", "/api/stream", "").WithContext(ctx))
			cancel()
			s := stream{t, json.NewDecoder(w.Body)}
			first := s.next()
			Same(t, "fault", first.Fault, "")
			s.until(func(u web.UpdateJSON) bool { return u.Now.Sub(first.Now) >= 30*time.Second })
		}
		Check(t, book.Close())
	})
}
