package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
)

// ratio runs two measurements in turn, and reports the median of the second over that of the first.
func ratio(b *testing.B, unit string, base, other func() time.Duration) {
	var bases, others []time.Duration
	for b.Loop() {
		bases, others = append(bases, base()), append(others, other())
	}
	b.ReportMetric(median(others), "ns/op")
	b.ReportMetric(median(others)/median(bases), unit)
}

func timed(f func()) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		f()
		return time.Since(start)
	}
}

// BenchmarkInbox compares a snapshot of 100,000 calls in 10 groups with one of 1,000.
func BenchmarkInbox(b *testing.B) {
	snapshotOf := func(agents int) func() time.Duration {
		book, calls := m.Book(nil), m.AgentCalls(agents, 10)
		policy := m.Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{NoSymlinks: true, Inbox: true}))
		all := m.Park(agents, m.Gate{
			Wait: func(i int) bool {
				v, _ := policy.Decide(b.Context(), calls[i])
				return v.Allowed()
			},
			Queued: func() int { return m.Waiting(book) },
		}, func() {})
		b.Cleanup(func() {
			m.Check(book.Close())
			all.Wait()
		})
		return timed(func() { m.Groups(book) })
	}
	ratio(b, "x-1000", snapshotOf(1000), snapshotOf(100_000))
}

// BenchmarkUnblockByAnswer compares Book.Answer with OnAsk.
func BenchmarkUnblockByAnswer(b *testing.B) {
	byOnAsk := m.Fleet{Agents: 10_000, Questions: 1, Cancellable: true}
	byInbox := byOnAsk
	byInbox.ByInbox = true
	ratio(b, "x-OnAsk", byOnAsk.Unblock, byInbox.Unblock)
}

// BenchmarkNewChild compares making 100 children of a parent with 10,000 rules, and with 10.
func BenchmarkNewChild(b *testing.B) {
	book := m.Book(nil)
	defer func() { m.Check(book.Close()) }()
	childrenOf := func(rules int) func() time.Duration {
		parent := m.Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{NoSymlinks: true, Rules: m.Workload(m.Paths).Rules(rules)}))
		return timed(func() {
			for i := range 100 {
				m.Must(parent.NewChild(&grantbook.ChildOptions{Roots: map[string]string{"": fmt.Sprint("/src/", i)}}))
			}
		})
	}
	ratio(b, "x-10", childrenOf(10), childrenOf(10_000))
}
