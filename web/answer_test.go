package web_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

func answer(site *page.Site, id, members string) (status int) {
	return web.Post(site.Handler, "/api/answer", fmt.Sprintf(`{"id": %q, %s}`, id, members)).Code
}

func inbox(t *testing.T, site *page.Site) []web.GroupJSON {
	t.Helper()
	return web.Get[[]web.GroupJSON](t, site.Handler, "/api/inbox")
}

func TestTheInboxListsEveryGroup(t *testing.T) {
	site := page.NewSite(t)
	Same(t, "an empty inbox", inbox(t, site), []web.GroupJSON{})

	first := site.Ask("agent-1", page.Bash("git status && go test ./..."))
	site.Ask("agent-2", page.Bash("npm run lint"))
	site.Ask("agent-3", page.Bash("go test -race"))
	groups := inbox(t, site)
	Same(t, "sizes", []int{len(groups), groups[0].Calls, len(groups[0].Questions), groups[1].Calls}, []int{2, 2, 2, 1})
	Same(t, "with a limit", len(web.Get[[]web.GroupJSON](t, site.Handler, "/api/inbox?limit=1")), 1)

	q := groups[0].Questions[0]
	Same(t, "names", []string{q.ID, q.Agent, q.Project, q.Root, q.Tool}, []string{first.ID, "agent-1", "shop", "/srv/shop", "Bash"})
	Same(t, "why", q.Why, `No rule or grant covers the command "go test ./..."`)
	Same(t, "parts", q.Parts, []web.PartJSON{
		{Text: "git status", Decision: grantbook.Allow, Rule: "allow Bash running git status"},
		{Text: "go test ./...", Decision: grantbook.Ask},
	})
	Same(t, "by its ID", web.Get[[]web.QuestionJSON](t, site.Handler, "/api/questions?id=gone&id="+q.ID), []web.QuestionJSON{q})
}

func TestEachChoiceKeepsExactlyTheRulesThatItShows(t *testing.T) {
	choices := []web.ChoiceJSON{
		{Action: grantbook.AlwaysAllow, Keep: "suggested", Rules: []string{"allow go test in this project (shop)"}},
		{Action: grantbook.AlwaysAllow, Keep: "wider", Rules: []string{"allow any go command in this project (shop)"}},
		{Action: grantbook.AlwaysAllow, Keep: "everywhere", Rules: []string{"allow go test in every project"}},
		{Action: grantbook.AlwaysDeny, Keep: "suggested", Rules: []string{"deny go test in any folder, for this project (shop)"}},
	}
	for _, choice := range choices {
		site := page.NewSite(t)
		call := site.Ask("agent-1", page.Bash("go test ./..."))
		q := inbox(t, site)[0].Questions[0]
		for i := range q.Choices {
			q.Choices[i].Editable = nil
		}
		Same(t, "choices", q.Choices, choices)

		members := fmt.Sprintf(`"action": %q, "keep": %q, "revision": %q`, choice.Action, choice.Keep, q.Revision)
		Same(t, "status", answer(site, q.ID, members), 200)
		Same(t, "allowed", call.Verdict().Allowed(), choice.Action == grantbook.AlwaysAllow)
		Same(t, "grants", site.Grants(), choice.Rules)
		Same(t, "by", Must(site.Book.List(t.Context()))[0].By, "web")
		Same(t, "a second answer", answer(site, q.ID, members), 404)
	}
}

func TestOnceSettlesOneCall(t *testing.T) {
	site := page.NewSite(t)
	first, second := site.Ask("agent-1", page.Bash("go test")), site.Ask("agent-2", page.Bash("go test"))
	Same(t, "status", answer(site, second.ID, `"action": "deny-once", "message": "run make check"`), 200)
	Same(t, "message", second.Verdict().Message, "run make check")
	Same(t, "waiting", site.WaitingAgents(), []string{"agent-1"})
	Same(t, "status", answer(site, first.ID, `"action": "allow-once"`), 200)
	Same(t, "allowed", first.Verdict().Allowed(), true)
	Same(t, "grants", site.Grants(), nil)
}

func TestADurationEndsTheGrant(t *testing.T) {
	site := page.NewSite(t)
	call := site.Ask("agent-1", page.Bash("go test"))
	Same(t, "status", answer(site, call.ID, `"action": "always-allow", "duration": "7d"`), 200)
	grant := Must(site.Book.List(t.Context()))[0]
	Same(t, "it lasts", grant.Expires.Sub(grant.Added).Round(time.Hour), 7*24*time.Hour)
}

func TestADangerousCallIsNeverAllowedAlways(t *testing.T) {
	site := page.NewSite(t)
	call := site.Ask("agent-1", page.Bash("git push --force origin main"))
	q := inbox(t, site)[0].Questions[0]
	Same(t, "danger", q.Danger, true)
	Same(t, "choices", []any{len(q.Choices), q.Choices[0].Action}, []any{1, grantbook.AlwaysDeny})
	for _, keep := range []string{"suggested", "wider", "everywhere"} {
		Same(t, keep, answer(site, q.ID, `"action": "always-allow", "keep": "`+keep+`"`), 400)
	}
	Same(t, "a bare always", answer(site, q.ID, `"action": "always-allow"`), 200)
	Same(t, "allowed once", call.Verdict().Allowed(), true)
	Same(t, "grants", site.Grants(), nil)
}

func TestEveryProjectIsOfferedOnlyInAProject(t *testing.T) {
	site := page.NewSite(t)
	call := site.AskOn(site.PolicyFor("", "/srv/shop"), "agent-1", page.Bash("go test"))
	Same(t, "status", answer(site, call.ID, `"action": "always-allow", "keep": "everywhere"`), 400)
}

func TestACallBeyondTheListedOnesCanBeAnswered(t *testing.T) {
	site := page.NewSite(t)
	site.Flood(25, func(int) grantbook.Call { return page.Bash("go test") })
	last := site.Ask("last", page.Bash("go test"))
	group := inbox(t, site)[0]
	Same(t, "calls and questions", []int{group.Calls, len(group.Questions)}, []int{26, 20})
	Same(t, "status", answer(site, last.ID, `"action": "always-allow", "keep": "wider"`), 200)
	Same(t, "waiting", site.WaitingAgents(), nil)
}

func TestAnAnswerThatIsNotSavedLeavesTheCallWaiting(t *testing.T) {
	journal := NewMemoryJournal()
	journal.OnAppend = func() error { return errors.New("the disk is full") }
	site := page.NewSiteOn(t, Must(grantbook.Open(t.Context(), journal)))
	call := site.Ask("agent-1", page.Bash("go test"))
	w := web.Post(site.Handler, "/api/answer", fmt.Sprintf(`{"id": %q, "action": "always-allow"}`, call.ID))
	Same(t, "status", w.Code, 503)
	WantText(t, w.Body.String(), "the disk is full")
	Same(t, "waiting", site.WaitingAgents(), []string{"agent-1"})
}

func TestNoReplyHoldsAnInvisibleCharacter(t *testing.T) {
	const hidden = "\u202e"
	site := page.NewSite(t)
	policy := site.PolicyFor("shop"+hidden, "/srv/shop"+hidden)
	call := site.AskOn(policy, "agent"+hidden, page.Call("tool"+hidden, `{"key`+hidden+`": "value`+hidden+`"}`))
	q := inbox(t, site)[0].Questions[0]
	q.Arguments = nil // These are the one thing that is passed on as it came.
	shown := []any{q}

	Same(t, "status", answer(site, call.ID, `"action": "deny-once", "message": "no`+hidden+`"`), 200)
	call.Verdict()
	rule := grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Under: "shop" + hidden, Note: "tool" + hidden}
	Must(site.Book.Import(t.Context(), grantbook.Grant{Rule: rule, Agent: "agent" + hidden, By: hidden}))
	shown = append(shown, web.Get[web.GrantsJSON](t, site.Handler, "/api/grants"))
	shown = append(shown, web.Get[[]web.DecisionJSON](t, site.Handler, "/api/decisions"))
	for _, value := range shown {
		text := fmt.Sprint(value)
		Same(t, text+" has the character", strings.Contains(text, hidden), false)
		WantText(t, text, `agent\u202e`, `shop\u202e`, `tool\u202e`)
	}
}

func TestByNamesWhoAnswers(t *testing.T) {
	site := page.NewSite(t)
	h := Must(web.New(site.Book, &web.Options{By: func(r *http.Request) string { return r.Header.Get("User") }}))
	for i, user := range []string{"ana", ""} {
		w := site.Ask("agent", page.Bash(fmt.Sprint("tool", i)))
		r := web.NewRequest(h, http.MethodPost, "/api/answer", fmt.Sprintf(`{"id": %q, "action": "always-allow"}`, w.ID))
		r.Header.Set("User", user)
		Same(t, "the status", web.Send(h, r).Code, http.StatusOK)
	}
	grants := Must(site.Book.List(t.Context()))
	Same(t, "who answered", []string{grants[0].By, grants[1].By}, []string{"ana", "web"})
}

func TestOnlyTheWaitingQuestionShowsTheCallWhole(t *testing.T) {
	site := page.NewSite(t)
	c := page.Bash("deploy --token abc")
	c.ID, c.Label = "c\u202e1", "ship\x1b[2J"
	w := site.Ask("agent", c)
	q := inbox(t, site)[0].Questions[0]
	Same(t, "the question", []string{q.CallID, q.Label, q.Fields[0].Text}, []string{`c\u202e1`, `ship\x1b[2J`, "deploy --token abc"})
	Same(t, "the status", answer(site, w.ID, `"action": "allow-once"`), http.StatusOK)
	w.Verdict()
	d := web.Get[[]web.DecisionJSON](t, site.Handler, "/api/decisions")[0]
	Same(t, "the decision", []string{d.CallID, d.Label, d.Subject}, []string{q.CallID, q.Label, "deploy --token ***"})
}
