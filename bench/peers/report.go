package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
)

// distinctCalls is how many calls a decider cycles through, so that a large
// book is not served from the processor's nearest cache.
const distinctCalls = 1000

// report prints a table for each group of measures.
type report struct{ rounds int }

const (
	broadcast    = "One close(chan)"
	cancellable  = "The same, in a select with a context"
	subscribed   = "grantbook, OnGrant on each"
	roundTrip    = "A bare channel round trip"
	largestFleet = 100_000
)

var fleetSizes = []int{100, 1000, 10_000, largestFleet}

func (r *report) unblock() []curve {
	curves := []curve{{name: broadcast}, {name: cancellable}, {name: ours}, {name: subscribed}, {name: mutexDesign}, {name: scanDesign}}
	head := []string{"Waiting agents"}
	for _, n := range fleetSizes {
		rounds := r.rounds * min(5, max(1, 10_000/n)) // small fleets are quick, and noisy
		got := interleave(rounds, []trial{
			timed(broadcast, func() time.Duration { return m.Unblock(n, n, m.Broadcast()) }),
			timed(cancellable, func() time.Duration { return m.Unblock(n, n, m.CancellableBroadcast()) }),
			timed(ours, m.Fleet{Agents: n, Questions: 1, Cancellable: true}.Unblock),
			timed(subscribed, m.Fleet{Agents: n, Questions: 1, Cancellable: true, OnGrant: true}.Unblock),
			timed(mutexDesign, func() time.Duration { return unblockBaseline(&lockedIndex{}, n) }),
			timed(scanDesign, func() time.Duration { return unblockBaseline(&copiedList{}, n) }),
		})
		head = append(head, count(n))
		for i, c := range curves {
			curves[i].ns = append(c.ns, got[c.name])
		}
	}
	var rows [][]string
	for _, c := range curves {
		row := []string{c.name}
		for i, ns := range c.ns {
			row = append(row, fmt.Sprintf("%s (%.1f×)", duration(ns), ns/curves[0].ns[i]))
		}
		rows = append(rows, row)
	}
	table("From the answer to the last agent", head, rows)
	return curves
}

func (r *report) oneOfMany() {
	const all, one = "One question, which releases them all", "1,000 questions, of which one is answered"
	got := interleave(r.rounds, []trial{
		timed(all, m.Fleet{Agents: 10_000, Questions: 1, Cancellable: true}.Unblock),
		timed(one, m.Fleet{Agents: 10_000, Questions: 1000, Cancellable: true}.Unblock),
	})
	table("10,000 agents waiting", []string{"On", "Unblock"}, [][]string{{all, duration(got[all])}, {one, duration(got[one])}})
}

func (r *report) decide() {
	echo := m.NewEcho()
	defer close(echo)
	head, rows := []string{"Grants"}, [][]string{{roundTrip}}
	for _, e := range engines {
		rows = append(rows, []string{e.name})
	}
	for _, n := range []int{10, 1000, 10_000} {
		calls, trials := m.Workload(m.Paths).Calls(n, distinctCalls), []trial{repeated(roundTrip, echo.Caller())}
		for _, e := range engines {
			allows, next := e.build(m.Workload(m.Paths).Rules(n)), 0
			trials = append(trials, repeated(e.name, func() {
				if next = (next + 1) % len(calls); !allows(calls[next]) {
					panic(e.name + " refuses a granted call")
				}
			}))
		}
		got := interleave(3*r.rounds, trials)
		head = append(head, count(n))
		for i, row := range rows {
			rows[i] = append(row, duration(got[row[0]]))
		}
	}
	table("One decision by a path grant", head, rows)
}

// growth compares a small book with a large one. Both exist throughout, so the
// collector's work is the same for each.
func (r *report) growth() {
	var rows [][]string
	compare := func(what string, w m.Workload, small int, run func(*grantbook.Book, int) func()) {
		var trials []trial
		for _, n := range []int{small, 100_000} {
			book := m.Book(w.Rules(n))
			defer func() { m.Check(book.Close()) }()
			trials = append(trials, repeated(count(n), run(book, n)))
		}
		got := interleave(3*r.rounds, trials)
		rows = append(rows, []string{what, duration(got[count(small)]) + " at " + count(small), duration(got["100,000"])})
	}
	decide := func(kind string, w m.Workload) {
		compare("Decide by a "+kind+" grant", w, distinctCalls, func(book *grantbook.Book, n int) func() { return m.Decider(book, w.Calls(n, distinctCalls)) })
	}
	decide("path", m.Paths)
	decide("host", m.Hosts)
	decide("command", m.Commands)
	compare("One Add and one Revoke", m.Paths, 100, func(book *grantbook.Book, _ int) func() { return m.Editor(book) })
	table("As the book grows", []string{"Measure", "A small book", "100,000 grants"}, rows)
}

func (r *report) shellLine() {
	const line = "cd pkg && go test ./... | head -5"
	const parse, fresh, again = "Parsing alone, with a reused parser", "Decide", "Decide, if an agent has just run the same line"
	book := m.Book(nil)
	defer func() { m.Check(book.Close()) }()
	m.Must(book.Add(context.Background(), m.Must(book.Decide(context.Background(), m.Bash(line))).Suggested...))
	variants := make([]grantbook.Call, distinctCalls)
	for i := range variants {
		variants[i] = m.Bash(fmt.Sprint(line, " #", i))
	}
	parser, input := syntax.NewParser(), new(strings.Reader)
	got := interleave(3*r.rounds, []trial{
		repeated(parse, func() { input.Reset(line); m.Must(parser.Parse(input, "")) }),
		repeated(fresh, m.Decider(book, variants)),
		repeated(again, m.Decider(book, []grantbook.Call{m.Bash(line)})),
	})
	var rows [][]string
	for _, name := range []string{parse, fresh, again} {
		rows = append(rows, []string{name, duration(got[name])})
	}
	table("A line of three commands", []string{"Measure", "Time"}, rows)
}

func inUse() (heap, stacks float64) {
	runtime.GC()
	runtime.GC() // the first only retires what pools hold
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc), float64(stats.StackInuse)
}

func (r *report) memory() {
	const n = largestFleet
	parked := func(g m.Gate) (heap, stacks float64) {
		heapBefore, stacksBefore := inUse()
		all := m.Park(n, g, func() {})
		heap, stacks = inUse()
		if g.Open(); g.Close != nil {
			g.Close()
		}
		all.Wait()
		return (heap - heapBefore) / n, (stacks - stacksBefore) / n
	}
	parked(m.Broadcast()) // so that both runs below reuse goroutines
	bareHeap, bareStacks := parked(m.Broadcast())
	heap, stacks := parked(m.Fleet{Agents: n, Questions: 1, Cancellable: true}.Gate())
	rows := [][]string{
		{"A waiting call, on the heap, beyond a goroutine that waits on a channel", fmt.Sprintf("%.0f", heap-bareHeap)},
		{"Its goroutine's stack", fmt.Sprintf("%.0f", stacks)},
		{"The stack of a goroutine that waits on a channel", fmt.Sprintf("%.0f", bareStacks)},
	}
	for i, w := range []m.Workload{m.Paths, m.Hosts, m.Commands} {
		before, _ := inUse()
		book := m.Book(w.Rules(n))
		after, _ := inUse()
		m.Check(book.Close())
		rows = append(rows, []string{"A " + []string{"path", "host", "command"}[i] + " grant", fmt.Sprintf("%.0f", (after-before)/n)})
	}
	table("Memory", []string{"Of 100,000", "Bytes each"}, rows)
}
