package bench

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	m "github.com/grantbook/grantbook/bench/internal/measure"
)

// each shares b.N runs among callers, each with a function of its own.
func each(b *testing.B, callers int, newCaller func() func()) {
	var runs []func()
	for range callers {
		runs = append(runs, newCaller())
	}
	b.ReportAllocs()
	b.ResetTimer()
	var all sync.WaitGroup
	for i, run := range runs {
		all.Go(func() {
			for n := i; n < b.N; n += callers {
				run()
			}
		})
	}
	all.Wait()
}

func BenchmarkDecide(b *testing.B) {
	echo := m.NewEcho()
	defer close(echo)
	for _, callers := range []int{1, 64} {
		b.Run(fmt.Sprint("floor/callers=", callers), func(b *testing.B) { each(b, callers, echo.Caller) })
	}
	for _, kind := range []struct {
		name string
		m.Workload
	}{{"path", m.Paths}, {"host", m.Hosts}, {"command", m.Commands}} {
		for _, grants := range []int{10, 1000, 10_000, 100_000} {
			book, calls := m.Book(kind.Rules(grants)), kind.Calls(grants, 1000)
			for _, callers := range []int{1, 64} {
				b.Run(fmt.Sprintf("%s/grants=%d/callers=%d", kind.name, grants, callers), func(b *testing.B) {
					each(b, callers, func() func() { return m.Decider(book, calls) })
				})
			}
			m.Check(book.Close())
		}
	}
}

func BenchmarkAddAndRevoke(b *testing.B) {
	echo := m.NewEcho()
	defer close(echo)
	b.Run("floor", func(b *testing.B) {
		trip := echo.Caller()
		each(b, 1, func() func() { return func() { trip(); trip() } })
	})
	for _, grants := range []int{100, 100_000} {
		book := m.Book(m.Workload(m.Paths).Rules(grants))
		b.Run(fmt.Sprint("grants=", grants), func(b *testing.B) { each(b, 1, func() func() { return m.Editor(book) }) })
		m.Check(book.Close())
	}
}

func median(samples []time.Duration) float64 {
	slices.Sort(samples)
	return float64(samples[len(samples)/2])
}

// BenchmarkUnblock reports medians; its own ns/op would count the set-up.
func BenchmarkUnblock(b *testing.B) {
	for _, agents := range []int{100, 1000, 10_000, 100_000} {
		for _, onGrant := range []bool{false, true} {
			b.Run(fmt.Sprintf("agents=%d/OnGrant=%t", agents, onGrant), func(b *testing.B) {
				var ours, floor, selectFloor []time.Duration
				for b.Loop() {
					floor = append(floor, m.Unblock(agents, agents, m.Broadcast()))
					selectFloor = append(selectFloor, m.Unblock(agents, agents, m.CancellableBroadcast()))
					ours = append(ours, m.Fleet{Agents: agents, Questions: 1, OnGrant: onGrant, Cancellable: true}.Unblock())
				}
				b.ReportMetric(median(ours), "ns/op")
				b.ReportMetric(median(floor), "floor-ns")
				b.ReportMetric(median(ours)/median(floor), "x-floor")
				b.ReportMetric(median(ours)/median(selectFloor), "x-select")
			})
		}
	}
}

// BenchmarkWaitingStack reports the stack of each waiting agent, which should be about 4 KiB.
// At 8 KiB, unblocking takes a tenth longer.
func BenchmarkWaitingStack(b *testing.B) {
	const agents = 2000
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // A collection would shrink the stacks.
	for b.Loop() {
		gate := m.Fleet{Agents: agents, Questions: 1}.Gate()
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		var all sync.WaitGroup
		for i := range agents {
			all.Go(func() { gate.Wait(i) })
		}
		for gate.Queued() < agents {
			time.Sleep(time.Millisecond)
		}
		runtime.ReadMemStats(&after)
		gate.Close()
		all.Wait()
		b.ReportMetric(float64(after.StackInuse-before.StackInuse)/agents, "stack-B/agent")
	}
}

// BenchmarkDistinctQuestions answers a question of its own for each waiting
// agent, which is quadratic if an answer judges every waiting call again.
func BenchmarkDistinctQuestions(b *testing.B) {
	for _, agents := range []int{1000, 10_000} {
		b.Run(fmt.Sprint("agents=", agents), func(b *testing.B) {
			var took []time.Duration
			for b.Loop() {
				gate := m.Fleet{Agents: agents, Questions: agents}.Gate()
				answer := gate.Open
				gate.Open = func() time.Time {
					start := answer()
					for range agents - 1 {
						answer()
					}
					return start
				}
				took = append(took, m.Unblock(agents, agents, gate))
			}
			b.ReportMetric(median(took), "ns/op")
		})
	}
}
