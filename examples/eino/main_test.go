package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cloudwego/eino/compose"

	"github.com/grantbook/grantbook"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newBook(t *testing.T) *grantbook.Book {
	book := must(grantbook.New(nil))
	t.Cleanup(func() { book.Close() })
	return book
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// Evaluate never asks, so a policy is tested as a plain table.
func TestThePolicy(t *testing.T) {
	const allow, ask, deny = grantbook.Allow, grantbook.Ask, grantbook.Deny
	book, opts := newBook(t), policyFor(t.TempDir())
	usual, planning := must(grantbook.NewPolicy(book, opts)), must(grantbook.NewPolicy(book, opts))
	if err := planning.SetPlanMode(true); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		tool, arguments string
		usual, planning grantbook.Decision
	}{
		{"open_doc", `{"doc": "README.md"}`, allow, allow},
		{"open_doc", `{"doc": ".env"}`, ask, ask},
		{"open_doc", `{"doc": "/etc/hosts"}`, ask, ask},
		{"save_note", `{"note": "notes/a.md"}`, allow, deny},
		{"save_note", `{"note": "main.go"}`, ask, deny},
		{"run", `{"script": "git log | head"}`, allow, allow},
		{"run", `{"script": "go test ./..."}`, allow, deny},
		{"run", `{"script": "go test && terraform -chdir=infra destroy"}`, deny, deny},
		{"run", `{"script": "rm -rf ~"}`, deny, deny},
		{"deploy", `{"target": "staging"}`, ask, deny},
		{"deploy", `{"target": "production"}`, deny, deny},
	} {
		call := grantbook.Call{Tool: test.tool, Arguments: []byte(test.arguments)}
		for policy, want := range map[*grantbook.Policy]grantbook.Decision{usual: test.usual, planning: test.planning} {
			if got := must(policy.Evaluate(t.Context(), call)); got.Decision != want {
				t.Errorf("%s: %v; want %s", test.arguments, got, want)
			}
		}
	}
}

func TestEveryToolIsDescribedAndGuarded(t *testing.T) {
	denyAll := must(grantbook.NewPolicy(newBook(t), &grantbook.PolicyOptions{Rules: []grantbook.Rule{{Tool: "*", Decision: grantbook.Deny}}}))
	tools := newTools()
	tools.UnknownToolsHandler = func(context.Context, string, string) (string, error) { return "it ran", nil }
	tools = guarded(tools, denyAll, "")
	for field, value := range reflect.ValueOf(tools.ToolCallMiddlewares[0]).Fields() {
		if value.IsZero() {
			t.Errorf("eino has a kind of tool that is not guarded: %s", field.Name)
		}
	}

	names := []string{"made_up"}
	for _, tool := range tools.Tools {
		name := must(tool.Info(t.Context())).Name
		names = append(names, name)
		if _, isDescribed := policyFor("/shop").Params[name]; !isDescribed {
			t.Errorf("the policy has no Params for %s", name)
		}
	}
	node := must(compose.NewToolNode(t.Context(), &tools))
	for _, name := range names {
		request := must(script{{Name: name, Arguments: "{}"}}.Generate(t.Context(), nil))
		wantText(t, textOf(must(node.Invoke(t.Context(), request))[0]), name+" is denied")
		stream := must(node.Stream(t.Context(), request))
		wantText(t, textOf(must(stream.Recv())[0]), name+" is denied")
		stream.Close()
	}
}

func TestOneAnswerOnThePageReleasesEveryAgent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		s := must(newSupervisor(newBook(t), t.TempDir(), slog.New(slog.NewTextHandler(&log, nil))))
		send := func(method, path, body string) string {
			r, w := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)), httptest.NewRecorder()
			r.Header.Set("Authorization", "Bearer "+s.page.Token())
			s.handler().ServeHTTP(w, r)
			return w.Body.String()
		}
		reports := make(chan []string)
		go func() { reports <- must(s.runAgents(t.Context(), 3)) }()

		synctest.Wait()
		wantText(t, send("GET", "/metrics", ""), "waiting_calls 3\n", "waiting_groups 1\n")
		wantText(t, send("GET", "/approvals/api/inbox", ""), `"label":"release the shop"`)
		answer := fmt.Sprintf(`{"id": %q, "action": "always-allow"}`, must(s.book.Pending(t.Context()))[0].ID)
		wantText(t, send("POST", "/approvals/api/answer", answer), `"ok":true`)

		for _, report := range <-reports {
			wantText(t, report, "opened README.md", "ran go test", "run is denied", "deployed to staging", "saved notes/release.md")
		}
		wantText(t, send("GET", "/metrics", ""), "grants 1\n", "waiting_calls 0\n", "allowed_calls_total 12\n", "refused_calls_total 3\n")
		wantText(t, log.String(), `subject="terraform destroy" id=call-3`, "granted_by=[web]")
	})
}
