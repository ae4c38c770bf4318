package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

type human = func(context.Context, grantbook.Question) (grantbook.Answer, error)

// humans answer in every way that could change a later question.
var humans = map[string]human{
	"always": Script(grantbook.AlwaysAllow),
	"once":   Script(grantbook.AllowOnce),
	"never":  Script(grantbook.AlwaysDeny),
	"bad":    Script("maybe"),
	"failing": func(context.Context, grantbook.Question) (grantbook.Answer, error) {
		return grantbook.Answer{Action: grantbook.AlwaysAllow}, errors.New("gone")
	},
	"panicking": func(context.Context, grantbook.Question) (grantbook.Answer, error) { panic("gone") },
	"wider": func(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
		return grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: q.SuggestedWider}, nil
	},
	"by agent": func(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
		actions := []grantbook.Action{grantbook.AlwaysAllow, grantbook.AllowOnce, grantbook.AlwaysDeny}
		return grantbook.Answer{Action: actions[int(q.Agent[len(q.Agent)-1])%len(actions)]}, nil
	},
	"scribbling": func(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
		clear(q.Call.Arguments)
		for _, r := range q.Verdict.Suggested {
			clear(r.Args)
		}
		clear(q.Verdict.Suggested)
		return grantbook.Answer{Action: grantbook.AlwaysAllow}, nil
	},
}

// transcript holds the questions that each agent asked, as text.
type transcript struct {
	mu    sync.Mutex
	asked map[string][]string
	count int
}

func (tr *transcript) record(answer human) human {
	tr.asked = map[string][]string{}
	return func(ctx context.Context, q grantbook.Question) (grantbook.Answer, error) {
		tr.mu.Lock()
		text := fmt.Sprint(string(q.Call.Arguments), q.Verdict, q.Verdict.Suggested, q.SuggestedDeny, q.SuggestedWider)
		tr.asked[q.Agent] = append(tr.asked[q.Agent], text)
		tr.count++
		tr.mu.Unlock()
		return answer(ctx, q)
	}
}

func TestPrivateBooksAskWhatRealBooksAsk(t *testing.T) {
	var calls []grantbook.Call
	for _, line := range []string{"go test ./...", "go test ./... && make", "make", "go vet", "git push --force", "npm test", "curl x.org", "cat secrets/a"} {
		calls = append(calls, grantbook.Call{Tool: "Bash", Arguments: fmt.Appendf(nil, `{"command":%q}`, line)})
	}
	calls = append(calls, grantbook.Call{Tool: "Bash", Arguments: []byte("{")})
	calls = append(append(calls, threeFiles...), calls...)
	seeds := &grantbook.Options{Grants: []grantbook.Grant{
		{Rule: grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: "npm"}},
		{Rule: grantbook.Rule{Tool: "Bash", Decision: grantbook.Ask, Command: "curl"}},
	}}
	seedBook := Must(grantbook.New(seeds))
	defer func() { Check(t, seedBook.Close()) }()
	policy := grantbook.PolicyOptions{
		Roots: map[string]string{"": "/w"},
		Rules: []grantbook.Rule{{Tool: "*", Decision: grantbook.Deny, Under: "secrets"}},
	}
	agents := min(Rounds(3), 9)
	for name, answer := range humans {
		for _, worktrees := range Sample([]bool{true, false}, 2) {
			var got, want transcript
			onAsk := want.record(answer)
			for i := range agents {
				opts := policy
				if worktrees {
					opts = inWorktree(opts, agentName(i))
				}
				opts.Agent, opts.OnAsk = agentName(i), onAsk
				book := Must(grantbook.New(seeds))
				p := Must(grantbook.NewPolicy(book, &opts))
				for _, c := range calls {
					Must(p.Decide(t.Context(), c))
				}
				Check(t, book.Close())
			}
			cfg := Config{Agents: agents, Calls: calls, Policy: &policy, Book: seedBook, Worktrees: worktrees, Human: got.record(answer)}
			Same(t, name+": prompts", Must(PrivatePrompts(t.Context(), cfg)), want.count)
			Same(t, name+": questions", got.asked, want.asked)
		}
	}
}

func TestPrivatePromptsEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := PrivatePrompts(ctx, Config{Agents: 1000, Calls: threeFiles})
	WantErr(t, err, context.Canceled)
}
