package web_test

import (
	"fmt"
	"testing"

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
		"make||||0||context canceled",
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
