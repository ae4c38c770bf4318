package web_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

// undo takes back the change that got a reply.
func undo(t *testing.T, site *page.Site, reply *httptest.ResponseRecorder) (status int) {
	t.Helper()
	var done struct {
		Undo string `json:"undo"`
	}
	Check(t, json.Unmarshal(reply.Body.Bytes(), &done))
	return web.Post(site.Handler, "/api/undo", fmt.Sprintf(`{"undo": %q}`, done.Undo)).Code
}

func TestUndoTakesBackOnlyWhatIsLeftOfItsOwnAnswer(t *testing.T) {
	var isFull atomic.Bool
	journal := NewMemoryJournal()
	journal.OnAppend = func() error {
		if isFull.Load() {
			return errors.New("the disk is full")
		}
		return nil
	}
	site := page.NewSiteOn(t, Must(grantbook.Open(t.Context(), journal)))
	always := func(line string) *httptest.ResponseRecorder {
		call := site.Ask("agent-1", page.Bash(line))
		defer call.Verdict()
		return web.Post(site.Handler, "/api/answer", fmt.Sprintf(`{"id": %q, "action": "always-allow", "keep": "suggested", "duration": "1h"}`, call.ID))
	}
	mistake := always("go test && make build && npm ci")
	always("cargo build")
	grants := Must(site.Book.List(t.Context()))
	Check(t, site.Book.Revoke(t.Context(), grants[0].ID))

	isFull.Store(true)
	Same(t, "while the disk is full", undo(t, site, mistake), 503)
	isFull.Store(false)
	Same(t, "status", undo(t, site, mistake), 200)
	Same(t, "grants", site.Grants(), []string{grants[3].String()})
	Same(t, "a second time", undo(t, site, mistake), 404)
}

func TestUndoRestoresRevokedGrantsWhole(t *testing.T) {
	grant := grantbook.Grant{
		ID: "old", Agent: "agent-1", By: "terminal", Added: time.Now().Add(-time.Hour).UTC(),
		Rule: grantbook.Rule{Tool: "Bash", Decision: grantbook.Deny, Command: "npm", Note: "use yarn", Expires: time.Now().Add(time.Hour).UTC()},
	}
	site := page.NewSite(t, grant)
	revoked := web.Post(site.Handler, "/api/revoke", `{"ids": ["old"]}`)
	Same(t, "status", undo(t, site, revoked), 200)
	Same(t, "a second time", undo(t, site, revoked), 404)
	restored := Must(site.Book.List(t.Context()))
	grant.ID = web.Get[web.GrantsJSON](t, site.Handler, "/api/grants?search=old").Ended.RestoredAs
	Same(t, "grants", restored, []grantbook.Grant{grant})
}
