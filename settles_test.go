package grantbook_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestWouldSettleNamesTheCallsThatAddingReleases(t *testing.T) {
	command := func(decision grantbook.Decision, name string) grantbook.Rule {
		return grantbook.Rule{Tool: "Bash", Decision: decision, Command: name}
	}
	lines := []string{"make a", "make a && npm ci", "npm ci && cargo build", "git push --force origin main", "ls && npm ci"}
	for name, c := range map[string]struct {
		rules []grantbook.Rule
		want  []string
	}{
		"an allow must cover every part": {[]grantbook.Rule{command(grantbook.Allow, "make")}, lines[:1]},
		"two allows together":            {[]grantbook.Rule{command(grantbook.Allow, "make"), command(grantbook.Allow, "npm")}, []string{lines[0], lines[1], lines[2], lines[4]}},
		"no allow settles a danger":      {[]grantbook.Rule{command(grantbook.Allow, "git")}, nil},
		"a deny settles a danger":        {[]grantbook.Rule{command(grantbook.Deny, "git")}, lines[3:4]},
		"a deny beats a grant":           {[]grantbook.Rule{command(grantbook.Deny, "cargo")}, lines[2:3]},
		"a static allow beats a deny":    {[]grantbook.Rule{command(grantbook.Deny, "ls")}, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			book := Must(grantbook.New(&grantbook.Options{Grants: []grantbook.Grant{{Rule: command(grantbook.Allow, "cargo")}}}))
			defer func() { Check(t, book.Close()) }()
			policy := Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{Inbox: true, Rules: []grantbook.Rule{command(grantbook.Allow, "ls")}}))
			for _, line := range lines {
				go func() {
					_, _ = policy.Decide(ctx, grantbook.Call{Tool: "Bash", Arguments: []byte(`{"command": "` + line + `"}`)})
				}()
				synctest.Wait()
			}
			lineOf := map[string]string{}
			for _, q := range Must(book.Pending(ctx)) {
				lineOf[q.ID] = q.About.Subject
			}
			var got []string
			for _, id := range Must(book.WouldSettle(ctx, c.rules...)) {
				got = append(got, lineOf[id])
			}
			Same(t, name, got, c.want)

			Must(book.Add(ctx, c.rules...))
			Same(t, name+": the calls still waiting once they are added", len(Must(book.Pending(ctx))), len(lines)-len(c.want))
		})
	}
}
