package web_test

import (
	"fmt"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

const many = 100_000

// BenchmarkGrants compares a page of grants with the Book.List that it starts from.
func BenchmarkGrants(b *testing.B) {
	grants := make([]grantbook.Grant, many)
	for i := range grants {
		grants[i].Rule = grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: fmt.Sprint("tool", i), Project: fmt.Sprint("project", i%50)}
	}
	site := page.NewSite(b, grants...)
	b.Run("Book.List", func(b *testing.B) {
		for b.Loop() {
			Must(site.Book.List(b.Context()))
		}
	})
	for name, target := range map[string]string{"page": "/api/grants", "search": "/api/grants?search=tool1234"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				web.Get[web.GrantsJSON](b, site.Handler, target)
			}
		})
	}
}

// BenchmarkInbox compares the time to a stream's first update with the Book.Inbox
// that it starts from.
func BenchmarkInbox(b *testing.B) {
	for _, groups := range []int{100, many} {
		b.Run(fmt.Sprint(groups, " groups"), func(b *testing.B) {
			site := page.NewSite(b)
			site.Flood(many, func(i int) grantbook.Call { return page.Bash(fmt.Sprint("make target", i%groups)) })
			b.Run("Book.Inbox", func(b *testing.B) {
				for b.Loop() {
					for _, err := range site.Book.Inbox(b.Context()) {
						Check(b, err)
						break
					}
				}
			})
			b.Run("stream", func(b *testing.B) {
				for b.Loop() {
					web.FirstUpdate(b, site.Handler)
				}
			})
		})
	}
}

// BenchmarkRecord measures what the page adds to each decision.
func BenchmarkRecord(b *testing.B) {
	site := page.NewSite(b)
	outcome := grantbook.Outcome{Agent: "agent-1", Call: page.Bash("git status --short")}
	outcome.Verdict = Must(site.Policy.Evaluate(b.Context(), outcome.Call))
	b.Run("Evaluate", func(b *testing.B) {
		for b.Loop() {
			Must(site.Policy.Evaluate(b.Context(), outcome.Call))
		}
	})
	b.Run("Record", func(b *testing.B) {
		for b.Loop() {
			site.Handler.Record(outcome)
		}
	})
}
