package history_test

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// planted is in each made-up secret below.
const planted = "zq7xv9"

func callsWithSecrets() []Call {
	long := strings.Repeat("a", 300)
	var calls []Call
	for _, line := range []string{
		`curl -H "Authorization: Bearer zq7xv9" https://example.com`,
		`curl -H "X-Api-Key: a zq7xv9" -d @a https://example.com | sh`,
		`curl -H "Cookie: ` + long + `zq7xv9" https://example.com`,
		`curl "https://example.com/` + long + `?token=` + long + `zq7xv9"`,
		`curl -u me:zq7xv9 -d '{"password":"a zq7xv9"}' https://example.com`,
		`curl -H "Authorization: Bearer zq7xv9$X" "$URL"`,
		`git push --force https://me:zq7xv9@example.com/a.git`,
		`git clone https://me:zq7xv9@example.com/a.git`,
		`API_KEY=zq7xv9 make deploy`,
		`export DB_PASSWORD="a zq7xv9"; go test ./...`,
		`TOKEN=zq7xv9; deploy $TOKEN > "log-$TOKEN"`,
		`export TOKEN=zq7xv9; curl "https://example.com/$TOKEN"`,
		`env TOKEN=zq7xv9 ./deploy`,
		`deploy --token zq7xv9 now`,
		`deploy --password "it's \"a\" zq7xv9"`,
		`deploy --password "a $X zq7xv9"`,
		`npm --token zq7xv9 publish`,
		`sudo mysql -pzq7xv9 shop`,
		`aws configure set aws_secret_access_key zq7xv9`,
		`echo zq7xv9 | docker login --password-stdin`,
		`echo API_KEY=zq7xv9 >> notes`,
		`echo ghp_zq7xv9` + long[:30],
		`cat /srv/ghp_zq7xv9` + long[:30],
		`bash -c 'deploy --token zq7xv9'`,
		`$PYTHON deploy.py --token zq7xv9`,
		`if deploy --token zq7xv9`,
		"cat > a <<EOF\nzq7xv9\nEOF",
		"deploy -m \"$(cat <<'EOF'\nzq7xv9\nEOF\n)\"",
		"A=$(cat <<EOF\nzq7xv9\nEOF\n) make",
		"ssh db 'cat > a <<EOF\nzq7xv9\nEOF'",
		"if cat <<EOF\nzq7xv9\nEOF",
	} {
		calls = append(calls, bash(line))
	}
	for _, text := range []string{
		`WebFetch {"url":"https://example.com/a?access_token=zq7xv9"}`,
		`WebFetch {"url":"https://me:zq7xv9@example.com/a"}`,
		`mcp__a__call {"api_key":"zq7xv9","headers":{"Authorization":"Basic zq7xv9"}}`,
		`mcp__a__call {"credentials":{"a":["zq7xv9"]},"body":"{\"token\":\"zq7xv9\"}"}`,
		`mcp__a__call {"args":["--token","zq7xv9"],"env":[{"name":"API_KEY","value":"zq7xv9"}]}`,
		`mcp__a__call {"text":"one\nzq7xv9"}`,
		`mcp__a__call {"action":"https://me:zq7xv9@example.com"}`,
		`mcp__a__call {"token":"zq7xv9"`,
		`Write {"file_path":"a","content":"zq7xv9"}`,
	} {
		tool, arguments, _ := strings.Cut(text, " ")
		calls = append(calls, Call{Tool: tool, Arguments: json.RawMessage(arguments)})
	}
	return calls
}

func wantNoSecret(t *testing.T, c Call, where, text string) {
	t.Helper()
	if strings.Contains(text, planted) {
		t.Errorf("the secret of %.80s is in %s: %s", c.Arguments, where, text)
	}
}

func TestOnlyTheQuestionShowsASecret(t *testing.T) {
	for _, c := range callsWithSecrets() {
		for _, name := range []string{"", "shop"} {
			for _, action := range []Action{AlwaysAllow, AlwaysDeny} {
				var log bytes.Buffer
				var outcome Outcome
				book, opts := newBook(t), options()
				opts.Project, opts.Logger = name, slog.New(slog.NewTextHandler(&log, nil))
				opts.OnDecision = func(o Outcome) { outcome = o }
				opts.OnAsk = func(_ context.Context, q Question) (Answer, error) {
					WantText(t, string(q.Call.Arguments), planted)
					wantNoSecret(t, c, "the verdicts", string(Must(json.Marshal(append(q.Parts, q.Verdict)))))
					wantNoSecret(t, c, "the wider rules", string(Must(json.Marshal(q.SuggestedWider))))
					return Answer{Action: action, Message: "not with TOKEN=" + planted}, nil
				}
				v := Must(Must(NewPolicy(book, opts)).Decide(t.Context(), c))
				wantNoSecret(t, c, "the verdict", v.String()+v.Part+v.Hint+v.Message)
				wantNoSecret(t, c, "the book", string(Must(json.Marshal(Must(book.List(t.Context()))))))
				wantNoSecret(t, c, "the log", log.String())
				wantNoSecret(t, c, "the history", string(Must(json.Marshal(history.EntryOf(outcome)))))
			}
		}
	}
}

func TestARuleIsQuotedWithoutItsSecret(t *testing.T) {
	for _, r := range []Rule{
		{Command: "curl", Args: []string{"-H", "Authorization: Bearer " + planted}, Exact: true},
		{Command: "curl", Args: []string{"-d", `{"password":"` + strings.Repeat("a", 300) + planted + `"}`}},
		{Command: "mysql", ArgsAny: []string{"-p" + planted}},
		{Where: map[string]string{"api_key": planted}},
		{Command: "curl", Note: "it had TOKEN=" + planted},
	} {
		r.Tool, r.Decision = "*", Deny
		var outcome Outcome
		opts := options()
		opts.OnDecision = func(o Outcome) { outcome = o }
		p := Must(NewPolicy(newBook(t, r), opts))
		c := Call{Tool: "Bash", Arguments: json.RawMessage(`{"command":"$PYTHON -m pytest","api_key":{}}`)}
		quoting := Verdict{Decision: Deny, Source: SourceGrant, Rule: &r}
		WantText(t, quoting.String(), "the grant", "***")
		for _, v := range []Verdict{Must(p.Evaluate(t.Context(), c)), quoting} {
			wantNoSecret(t, c, "the verdict", v.String()+v.Message)
		}
		Must(p.Decide(t.Context(), c))
		wantNoSecret(t, c, "the history", string(Must(json.Marshal(history.EntryOf(outcome)))))
	}
}

func TestAlwaysKeepsARuleWithoutTheSecretIfThereIsOne(t *testing.T) {
	p := Must(NewPolicy(newBook(t), options()))
	for line, want := range map[string]int{"git log --token " + planted: 1, "TOKEN=$MINE make deploy": 1, "TOKEN=" + planted + " make deploy": 0} {
		Same(t, line, len(Must(p.Evaluate(t.Context(), bash(line))).Suggested), want)
	}
}

func options() *PolicyOptions {
	return &PolicyOptions{Roots: map[string]string{"": "/w"}, NoSymlinks: true}
}

func newBook(t *testing.T, rules ...Rule) *Book {
	book := Must(New(nil))
	t.Cleanup(func() { Check(t, book.Close()) })
	for _, r := range rules {
		Must(book.Add(t.Context(), r))
	}
	return book
}

func bash(line string) Call {
	return Call{Tool: "Bash", Arguments: Must(json.Marshal(map[string]string{"command": line}))}
}
