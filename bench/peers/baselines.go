package main

import (
	"context"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/judge/floor"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
)

// store is where the two baselines differ. Both read calls with grantbook's
// code, meet the floor, and queue on a lock for the human.
type store interface {
	add(*match.Rule)
	find(*call.Call) *match.Rule
}

// copiedList is the Raku library's design: lock, deep copy, scan.
type copiedList struct {
	mu     sync.Mutex
	grants []match.Rule
}

func (s *copiedList) add(g *match.Rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.grants = append(s.grants, *g)
}

func (s *copiedList) find(c *call.Call) (strongest *match.Rule) {
	s.mu.Lock()
	grants := slices.Clone(s.grants) // deep, since these grants hold no lists
	s.mu.Unlock()
	for i := range grants {
		if g := &grants[i]; g.Fires(c, &c.Actions[0]) && (strongest == nil || g.Strength > strongest.Strength) {
			strongest = g
		}
	}
	return strongest
}

// lockedIndex is grantbook's index with a mutex in place of the actor.
type lockedIndex struct {
	mu    sync.Mutex
	index match.Index
}

func (s *lockedIndex) add(g *match.Rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index.Add(g)
}

func (s *lockedIndex) find(c *call.Call) *match.Rule {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.index.Find(c, &c.Actions[0], time.Time{})
}

type baseline struct {
	store
	scope  *call.Scope
	calls  sync.Pool
	asking sync.Mutex
	queued atomic.Int64
	human  *m.Human // nil: headless
}

func newBaseline(s store, rules []grantbook.Rule) *baseline {
	b := &baseline{store: s, scope: call.NewScope(call.Setup{})}
	b.calls.New = func() any { return new(call.Call) }
	for _, r := range rules {
		b.grant(r)
	}
	return b
}

func (b *baseline) grant(r grantbook.Rule) {
	g, problem := match.Compile(rule.Grant{Rule: rule.Rule{Tool: r.Tool, Decision: r.Decision, Under: r.Under}})
	if problem != nil {
		panic(problem)
	}
	b.add(g)
}

// decide returns a copy of the grant that decides, as a Verdict does.
//
//go:noinline
func (b *baseline) decide(c grantbook.Call) *rule.Rule {
	read := b.calls.Get().(*call.Call)
	m.Check(b.scope.Read(read, c.Tool, c.Arguments, "", nil))
	if floor.Check(read, &read.Actions[0], nil).Reason != nil {
		return nil
	}
	g := b.find(read)
	if g == nil && b.human != nil {
		g = b.ask(read)
	} else {
		b.calls.Put(read)
	}
	if g == nil {
		return nil
	}
	return new(g.Spec.Rule)
}

// ask queues for the human, and looks again once it is first in line.
func (b *baseline) ask(c *call.Call) *match.Rule {
	b.queued.Add(1)
	b.asking.Lock()
	defer b.asking.Unlock()
	if g := b.find(c); g != nil {
		return g
	}
	b.human.Think(context.Background())
	b.grant(grantbook.Rule{Tool: c.Tool, Decision: grantbook.Allow, Under: path.Dir(c.Actions[0].Paths[0].Clean)})
	return b.find(c)
}

func (b *baseline) allows(c grantbook.Call) bool {
	r := b.decide(c)
	return r != nil && r.Decision == rule.Allow
}

func unblockBaseline(s store, agents int) time.Duration {
	b, calls := newBaseline(s, m.Workload(m.Paths).Rules(m.StandingGrants)), m.AgentCalls(agents, 1)
	b.human = new(m.NewHuman())
	return m.Unblock(agents, agents, m.Gate{
		Wait:   func(i int) bool { return b.allows(calls[i]) },
		Queued: func() int { return int(b.queued.Load()) },
		Open:   b.human.Open,
	})
}
