package web_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

func preview(t *testing.T, site *page.Site, id, members string) (p web.PreviewJSON) {
	t.Helper()
	w := web.Post(site.Handler, "/api/preview", fmt.Sprintf(`{"id": %q, %s}`, id, members))
	Same(t, "status", w.Code, 200)
	Check(t, json.Unmarshal(w.Body.Bytes(), &p))
	return p
}

func TestAnEditedRuleThatMayNotBeKeptLeavesTheCallWaiting(t *testing.T) {
	const allow, deny = `"action": "always-allow", "edited": `, `"action": "always-deny", "edited": `
	const allowGo, denyGo = `"tool": "Bash", "decision": "allow", "command": "go"`, `"tool": "Bash", "decision": "deny", "command": "go"`
	for _, c := range []struct{ line, members, problem string }{
		{"go test", allow + `[{` + allowGo + `, "args": ["vet"]}]`, "does not cover"},
		{"go test && make", allow + `[{` + allowGo + `}]`, "does not cover"},
		{"go test", allow + `[{` + allowGo + `, "project": "blog"}]`, "does not cover"},
		{"go test", allow + `[{` + allowGo + `, "expires": "2001-01-01T00:00:00Z"}]`, "does not cover"},
		{"go test", deny + `[{` + denyGo + `, "args": ["vet"]}]`, "does not cover"},
		{"go test", allow + `[{` + allowGo + `}, {` + allowGo + `, "under": "../x"}]`, "rule 2"},
		{"go test", allow + `[{` + allowGo + `, "arg": ["test"]}]`, "arg"},
		{"go test", allow + `[{` + denyGo + `}]`, "but the action is always-allow"},
		{"go test", allow + `[]`, "0 edited rules"},
		{"go test", allow + `[null]`, "rule 1"},
		{"go run . --password hunter2", deny + `[{` + denyGo + `, "args": ["run", ".", "--password", "hunter2"]}]`, "secret"},
		{"go run . --password hunter2", deny + `[{` + denyGo + `, "args-any": ["hunter2"]}]`, "secret"},
		{"API_TOKEN=hunter2 go test", allow + `[{` + allowGo + `, "env": ["API_TOKEN=hunter2"]}]`, "secret"},
		{"go test", allow + `[{` + allowGo + `, "note": "see https://me:hunter2@example.org"}]`, "secret"},
		{"go test", allow + `[{` + allowGo + `}, {"tool": "x", "decision": "allow", "where": {"api_key": "hunter2"}}]`, "secret"},
		{"git push --force", allow + `[{"tool": "Bash", "decision": "allow", "command": "git"}]`, "asked every time"},
	} {
		site := page.NewSite(t)
		call := site.Ask("agent-1", page.Bash(c.line))
		WantText(t, preview(t, site, call.ID, c.members).Problem, c.problem)
		Same(t, c.members, answer(site, call.ID, c.members), 400)
		Same(t, "waiting", site.WaitingAgents(), []string{"agent-1"})
		Same(t, "grants", site.Grants(), nil)
	}
}

func TestAPreviewCountsWhatKeepingThenSettles(t *testing.T) {
	site := page.NewSite(t)
	write := func(path string) grantbook.Call { return page.Call("Write", fmt.Sprintf(`{"file_path": %q}`, path)) }
	patch := page.Call("apply_patch", `{"command": "*** Begin Patch\n*** Add File: docs/c.md\n+c\n*** End Patch"}`)
	for _, c := range []grantbook.Call{write("/srv/shop/docs/a.md"), write("src/a.go"), page.Bash("touch docs/b.md"), patch} {
		Must(site.Policy.Resolve(t.Context(), c, grantbook.Answer{Action: grantbook.AllowOnce}))
	}
	call := site.Ask("agent-1", write("docs/x.md"))
	site.Ask("agent-2", page.Call("Read", `{"file_path": "docs/y.md"}`))
	site.Ask("agent-3", write("src/z.go"))

	const members = `"action": "always-allow", "edited": [{"tool": "*", "decision": "allow", "does": "edit", "under": "docs", "project": "shop"}]`
	p := preview(t, site, call.ID, members)
	Same(t, "waiting", p.Waiting.Examples, []string{"Write docs/x.md", "Read docs/y.md"})
	Same(t, "recent", p.Recent.Examples, []string{"apply_patch Add File: docs/c.md", "Bash touch docs/b.md", "Write docs/a.md"})
	Same(t, "grants after a preview", site.Grants(), nil)

	Same(t, "status", answer(site, call.ID, members), 200)
	Same(t, "grants", site.Grants(), p.Rules)
	Same(t, "still waiting", site.WaitingAgents(), []string{"agent-3"})
}
