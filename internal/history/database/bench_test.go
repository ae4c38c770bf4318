package database

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// filled returns a folder with entries over the last 80 days. The first hundred are the only
// ones of their agent, project, grant and decision, which makes them the hardest to find.
func filled(b *testing.B, count int) home.Folder {
	folder := newFolder(b)
	db := Must(openToWrite(b.Context(), folder.History()))
	const span = 80 * 24 * time.Hour
	first, step := time.Now().Add(-span), newBatch()
	for i := range count {
		e := history.Entry{
			Time: first.Add(span / time.Duration(count) * time.Duration(i)), Agent: fmt.Sprintf("claude %08d", i/500),
			Project: fmt.Sprint("/home/me/project-", i%5), Tool: "Bash", Subject: fmt.Sprint("go test ./internal/package", i),
			Decision: history.Allow, Source: "grant", Reason: `Bash is allowed by the grant "allow go test in this project"`,
			Grants: []string{fmt.Sprintf("grant%02d", i%50)},
		}
		if i%20 == 0 {
			e.Decision = history.Deny
		}
		if i < history.DefaultPage {
			e.Agent, e.Project, e.Grants, e.Decision = "gemini 1", "/home/me/rare", []string{"rare"}, history.Ask
		}
		if step.entries = append(step.entries, e); len(step.entries) == maxQueued {
			Check(b, transact(b.Context(), db, &sql.TxOptions{}, step.write))
			step = newBatch()
		}
	}
	Check(b, db.Close())
	return folder
}

// BenchmarkSize reports how many times as long each step takes with a million entries as with
// 10,000. Filling the databases takes a minute or two.
func BenchmarkSize(b *testing.B) {
	small, large := filled(b, 10_000), filled(b, 1_000_000)
	compare := func(name string, do func(home.Folder)) {
		b.Run(name, func(b *testing.B) {
			took := map[home.Folder]time.Duration{}
			for b.Loop() {
				for _, folder := range []home.Folder{small, large} {
					began := time.Now()
					do(folder)
					took[folder] += time.Since(began)
				}
			}
			b.ReportMetric(float64(took[large])/float64(took[small]), "large/small")
		})
	}
	compare("open", func(folder home.Folder) {
		d := Open(folder, func(problem string) { b.Error(problem) })
		Must(d.Session("claude", "1"))
		Check(b, d.Close())
	})
	daysAgo := func(days time.Duration) time.Time { return time.Now().Add(-days * 24 * time.Hour) }
	for name, f := range map[string]history.Filter{
		"all": {}, "agent": {Agent: "claude"}, "rare agent": {Agent: "gemini"}, "session": {Agent: "claude 00000003"},
		"project": {Project: "/home/me/project-1"}, "rare project": {Project: "/home/me/rare"}, "no project": {Project: "/none"},
		"grant": {Grant: "grant07"}, "rare grant": {Grant: "ra"}, "denied": {Decision: history.Deny}, "asked": {Decision: history.Ask},
		"since": {Since: daysAgo(1)}, "since, oldest first": {Since: daysAgo(1), OldestFirst: true}, "since now": {Since: daysAgo(0)},
		"until": {Until: daysAgo(70)}, "page": {Before: 5000},
		"denied in a project": {Agent: "claude", Project: "/home/me/project-0", Decision: history.Deny},
	} {
		compare(name, func(folder home.Folder) { Must(ReadOnly(folder).Find(b.Context(), f)) })
	}
}
