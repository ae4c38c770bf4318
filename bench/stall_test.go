package bench

import (
	"context"
	"fmt"
	"runtime/metrics"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
)

// A stall prepares a book at some scale, and returns the heavy work to do on it.
type stall func(b *testing.B, book *grantbook.Book, scale int) (work func())

// BenchmarkStalls does work that could hold up the actor, at a tenth of its size and
// in full. It reports the longest wait of an unrelated Decide meanwhile, and how far
// the heap grew.
func BenchmarkStalls(b *testing.B) {
	for _, s := range []struct {
		name    string
		prepare stall
	}{
		{"RepeatedOptions", repeatedOptions},
		{"DeniesWhileShellCallsWait", deniesWhileShellCallsWait},
		{"NeverOnRelativePaths", neverOnRelativePaths},
		{"LargeAddWithManySubscribers", largeAddWithManySubscribers},
	} {
		for _, scale := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/x%d", s.name, scale), func(b *testing.B) {
				var took, waits []time.Duration
				var mostHeap uint64
				for b.Loop() {
					book := m.Book(m.Workload(m.Hosts).Rules(1))
					work := s.prepare(b, book, scale)
					stop, start := watchFromOutside(book), time.Now()
					work()
					took = append(took, time.Since(start))
					wait, heap := stop()
					waits, mostHeap = append(waits, wait), max(mostHeap, heap)
					m.Check(book.Close())
				}
				b.ReportMetric(median(took), "ns/op")
				b.ReportMetric(median(waits), "longest-wait-ns")
				b.ReportMetric(float64(mostHeap>>20), "peak-heap-MiB")
			})
		}
	}
}

// watchFromOutside makes an unrelated call every millisecond, until it is stopped.
func watchFromOutside(book *grantbook.Book) (stop func() (longestWait time.Duration, mostHeap uint64)) {
	decide := m.Decider(book, m.Workload(m.Hosts).Calls(1, 1))
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	var longestWait time.Duration
	var mostHeap uint64
	var stopped atomic.Bool
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for last := false; !last; time.Sleep(time.Millisecond) {
			last = stopped.Load()
			start := time.Now()
			decide()
			longestWait = max(longestWait, time.Since(start))
			metrics.Read(heap)
			mostHeap = max(mostHeap, heap[0].Value.Uint64())
		}
	})
	return func() (time.Duration, uint64) {
		stopped.Store(true)
		watcher.Wait()
		return longestWait, mostHeap
	}
}

// repeatedOptions judges up to 500 commands that each repeat an option 60 times,
// against 100 exact denies that end in that option.
func repeatedOptions(b *testing.B, book *grantbook.Book, scale int) func() {
	for i := range 100 {
		args := []string{fmt.Sprintf("https://h%d.example.org", i), "-s"}
		m.Must(book.Add(b.Context(), grantbook.Rule{Tool: "Bash", Decision: grantbook.Deny, Command: "curl", Args: args, Exact: true}))
	}
	call := m.Bash(strings.Repeat("curl"+strings.Repeat(" -s", 60)+"\n", 50*scale))
	return func() { m.Must(book.Decide(b.Context(), call)) }
}

// deniesWhileShellCallsWait adds 32 directory denies while up to 100,000 calls wait.
func deniesWhileShellCallsWait(b *testing.B, book *grantbook.Book, scale int) func() {
	park(book, 10_000*scale, nil, func(i int) grantbook.Call { return m.Bash(fmt.Sprint("make target", i)) })
	denies := make([]grantbook.Rule, 32)
	for i := range denies {
		denies[i] = grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Under: fmt.Sprint("/srv/keys", i)}
	}
	return func() { m.Must(book.Add(b.Context(), denies...)) }
}

// neverOnRelativePaths answers "never" to up to 10,000 calls of a policy with no root.
func neverOnRelativePaths(_ *testing.B, book *grantbook.Book, scale int) func() {
	answer := make(chan struct{})
	agents := park(book, 1000*scale, answer, func(i int) grantbook.Call { return m.Write(fmt.Sprintf("src/file%d.go", i)) })
	return func() {
		close(answer)
		agents.Wait()
	}
}

// park makes agents wait on a human who says "never" once answer is closed.
func park(book *grantbook.Book, agents int, answer <-chan struct{}, call func(i int) grantbook.Call) *sync.WaitGroup {
	policy := m.Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		NoSymlinks: true,
		OnAsk: func(ctx context.Context, _ grantbook.Question) (grantbook.Answer, error) {
			select {
			case <-answer:
			case <-ctx.Done():
			}
			return grantbook.Answer{Action: grantbook.AlwaysDeny}, ctx.Err()
		},
	}))
	return m.Park(agents, m.Gate{
		Wait: func(i int) bool {
			_, err := policy.Decide(context.Background(), call(i))
			return err == nil
		},
		Queued: func() int { return len(m.Must(book.Pending(context.Background()))) },
	}, func() {})
}

// largeAddWithManySubscribers adds 10,000 grants at once, which up to 1,000 policies hear.
func largeAddWithManySubscribers(b *testing.B, book *grantbook.Book, scale int) func() {
	var heard sync.WaitGroup
	for range 100 * scale {
		heard.Add(1)
		m.Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{NoSymlinks: true, OnGrant: func(grantbook.Event) { heard.Done() }}))
	}
	rules := m.Workload(m.Paths).Rules(10_000)
	return func() {
		m.Must(book.Add(b.Context(), rules...))
		heard.Wait()
	}
}
