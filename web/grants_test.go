package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

func TestSearchingAndRevokingGrants(t *testing.T) {
	grant := func(id, command, project, by string) grantbook.Grant {
		return grantbook.Grant{ID: id, By: by, Rule: grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: command, Project: project}}
	}
	site := page.NewSite(t, grant("id1", "make", "shop", "web"), grant("id2", "npm", "blog", "terminal"), grant("id3", "make", "", ""))
	list := func(query string) (ids []string) {
		for _, g := range web.Get[web.GrantsJSON](t, site.Handler, "/api/grants?"+query).Grants {
			ids = append(ids, g.ID)
		}
		return ids
	}
	for query, want := range map[string][]string{
		"":                         {"id3", "id2", "id1"},
		"search=MAKE":              {"id3", "id1"},
		"search=shop+make":         {"id1"},
		"search=terminal":          {"id2"},
		"search=id3":               {"id3"},
		"search=cargo":             nil,
		"project=blog":             {"id2"},
		"project=":                 {"id3"},
		"project=shop&search=npm":  nil,
		"offset=1&limit=1":         {"id2"},
		"search=make&offset=1":     {"id1"},
		"offset=2147483647&limit=": nil,
	} {
		Same(t, query, list(query), want)
	}
	page := web.Get[web.GrantsJSON](t, site.Handler, "/api/grants?search=make&limit=1")
	Same(t, "total and matching", []int{page.Total, page.Matching}, []int{3, 2})
	Same(t, "projects", page.Projects, []string{"blog", "shop"})

	Same(t, "with an unknown ID", web.Post(site.Handler, "/api/revoke", `{"ids": ["id1", "gone"]}`).Code, 404)
	Same(t, "status", web.Post(site.Handler, "/api/revoke", `{"ids": ["id1", "id3"]}`).Code, 200)
	Same(t, "what is left", list(""), []string{"id2"})
}

func TestDecisionsNameWhatDecidedThem(t *testing.T) {
	site := page.NewSite(t)
	call := site.Ask("agent-1", page.Bash("go test"))
	Same(t, "status", answer(site, call.ID, `"action": "always-allow"`), 200)
	call.Verdict()
	Must(site.Policy.Decide(t.Context(), page.Bash("go test ./cart")))
	Must(site.Policy.Decide(t.Context(), page.Call("Read", `{"file_path": "secrets/key"}`)))
	withdrawn := site.Ask("agent-2", page.Bash("make"))
	withdrawn.Withdraw()
	withdrawn.Verdict()

	var got []string
	for _, d := range web.Get[[]web.DecisionJSON](t, site.Handler, "/api/decisions") {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s|%d|%s|%s", d.Subject, d.Decision, d.Source, d.Rule, len(d.GrantIDs), d.By, d.Error))
	}
	Same(t, "decisions", got, []string{
		"make||||0||withdrawn before it was answered",
		"secrets/key|deny|rule|deny any use of secrets|0||",
		"go test ./cart|allow|grant|allow go test in this project (shop)|1||",
		"go test|allow|answer|allow go test in this project (shop)|1|web|",
	})
}

func TestOnlyTheLatestDecisionsAreKept(t *testing.T) {
	h := page.NewSite(t).Handler
	for i := range 450 {
		h.Record(grantbook.Outcome{Agent: fmt.Sprint(i + 1)})
	}
	decisions := web.Get[[]web.DecisionJSON](t, h, "/api/decisions")
	Same(t, "count", len(decisions), 200)
	Same(t, "the newest and the oldest", []string{decisions[0].Agent, decisions[199].Agent}, []string{"450", "251"})
}

func grantIDs(t *testing.T, h *web.Handler, query url.Values) (ids []string) {
	t.Helper()
	for _, g := range web.Get[web.GrantsJSON](t, h, "/api/grants?"+query.Encode()).Grants {
		ids = append(ids, g.ID)
	}
	return ids
}

func TestASearchFindsTheGrantsThatApplyToIt(t *testing.T) {
	grant := func(id string, r grantbook.Rule) grantbook.Grant {
		r.Tool, r.Decision = cmp.Or(r.Tool, "*"), cmp.Or(r.Decision, grantbook.Allow)
		return grantbook.Grant{ID: "id-" + id, Rule: r}
	}
	site := page.NewSite(t,
		grant("test", grantbook.Rule{Does: grantbook.Runs, Command: "go", Args: []string{"test"}, Under: ".", Project: "/srv/shop"}),
		grant("push", grantbook.Rule{Decision: grantbook.Deny, Tool: "run_shell_command", Command: "git", Args: []string{"push"}}),
		grant("docs", grantbook.Rule{Does: grantbook.Edits, Under: "docs", Project: "/srv/blog"}),
		grant("host", grantbook.Rule{Tool: "WebFetch", Host: "*.example.org"}),
	)
	for search, want := range map[string][]string{
		"go test ./...":              {"id-test"},
		`"go test"`:                  {"id-test"},
		"go vet ./...":               nil,
		"go test && git push -u a":   {"id-push", "id-test"},
		"never":                      {"id-push"},
		"always go":                  {"id-test"},
		"docs/a.md":                  {"id-docs"},
		"/srv/blog/docs/a.md":        {"id-docs"},
		"https://docs.example.org/a": {"id-host"},
		`echo "this is not finished`: nil,
	} {
		Same(t, search, grantIDs(t, site.Handler, url.Values{"search": {search}}), want)
	}
	Same(t, "in one project", grantIDs(t, site.Handler, url.Values{"applies_in": {"/srv/shop"}}), []string{"id-host", "id-push", "id-test"})
}

func TestASearchFindsNoWordInRandomLetters(t *testing.T) {
	const id = "bhsohgorps4o"
	rule := grantbook.Rule{Tool: "Bash", Decision: grantbook.Deny, Command: "curl"}
	site := page.NewSite(t, grantbook.Grant{ID: id, Agent: "codex 267cdbe2", Rule: rule})
	for search, want := range map[string][]string{"go": nil, "db": nil, "bhsohg": {id}, "codex cur": {id}} {
		Same(t, search, grantIDs(t, site.Handler, url.Values{"search": {search}}), want)
	}
}

func TestUnusedMeansKnownToBeUnused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const day = 24 * time.Hour
		grant := func(name string) grantbook.Grant {
			return grantbook.Grant{ID: name, Added: time.Now().Add(-100 * day), Rule: grantbook.Rule{Tool: name, Decision: grantbook.Allow}}
		}
		book := Must(grantbook.New(&grantbook.Options{Grants: []grantbook.Grant{grant("idle"), grant("early"), grant("late")}}))
		defer func() { Check(t, book.Close()) }()
		h := Must(web.New(book, nil))
		unused := func(lasts string) []string { return grantIDs(t, h, url.Values{"unused": {lasts}}) }
		Same(t, "before any call is recorded", unused("ever"), nil)

		h.Record(grantbook.Outcome{GrantIDs: []string{"early"}})
		Same(t, "for longer than use was counted", unused("7d"), nil)
		time.Sleep(10 * day)
		h.Record(grantbook.Outcome{GrantIDs: []string{"late"}})
		young := Must(book.Add(t.Context(), grant("young").Rule))[0].ID
		Same(t, "for a week", unused("7d"), []string{"early", "idle"})
		Same(t, "ever", unused("ever"), []string{young, "idle"})
	})
}

func TestAGrantThatEndedUnseenIsDescribedFromTheHistory(t *testing.T) {
	h := page.NewSite(t).Handler
	end := time.Now().Add(-time.Hour).UTC().Truncate(time.Second)
	for id, rule := range map[string]grantbook.Rule{"timed": {Tool: "a", Decision: grantbook.Allow, Expires: end}, "other": {Tool: "b", Decision: grantbook.Allow}} {
		h.Record(grantbook.Outcome{GrantIDs: []string{id}, Verdict: grantbook.Verdict{Decision: grantbook.Allow, Rule: &rule, GrantID: id}})
	}
	for id, want := range map[string][]any{"timed": {"allow a", true, end}, "other": {"allow b", false, time.Time{}}} {
		ended := web.Get[web.GrantsJSON](t, h, "/api/grants?search="+id).Ended
		Same(t, id, []any{ended.Rule, ended.Expired, ended.Time}, want)
	}
}

func TestABadFilterIsRefused(t *testing.T) {
	h := page.NewSite(t).Handler
	for _, query := range []string{"grants?unused=soon", "decisions?decision=no", "decisions?since=today", "decisions?before=-1", "decisions?limit=1001"} {
		Same(t, query, web.Send(h, web.NewRequest(h, http.MethodGet, "/api/"+query, "")).Code, 400)
	}
}
