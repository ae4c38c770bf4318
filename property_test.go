package grantbook

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/suggest"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func entriesOf(rules []Rule) (entries []*entry) {
	for _, r := range rules {
		entries = append(entries, Must(newEntries([]Grant{{Rule: r}}))...)
	}
	return entries
}

func stateOf(rules []Rule) *state {
	s := newState()
	s.store(edit{add: entriesOf(rules)}, time.Time{})
	return s
}

func examined(t testing.TB, opts *PolicyOptions, c Call) *inquiry {
	q := &inquiry{reply: make(chan ruling, 1)}
	Check(t, Must(newTerms(opts)).examine(q, &c))
	return q
}

// scan is the plain way to find the strongest rule. It returns -1 for none.
func scan(entries []*entry, c *call.Call, a *call.Action) int {
	strongest := -1
	for _, e := range entries {
		if e.Fires(c, a) {
			strongest = max(strongest, int(e.Strength))
		}
	}
	return strongest
}

func TestTheIndexAgreesWithAScan(t *testing.T) {
	g, fired := newGenerator(1), 0
	for range 1500 {
		s := stateOf(g.rules(3 << g.IntN(4)))
		for _, e := range s.list() { // removal must leave the rest whole
			if g.IntN(4) == 0 {
				s.unlink(e)
			}
		}
		for range 12 {
			c := g.call()
			q := examined(t, g.options(), c)
			allow, guard := match.SketchOf(&q.call)
			for i := range q.call.Actions {
				a, got := &q.call.Actions[i], -1
				if it := s.index.Find(&q.call, a, time.Time{}); it != nil {
					got, fired = int(it.Strength), fired+1
				}
				if want := scan(s.list(), &q.call, a); got != want {
					t.Fatalf("%s %s, action %d: the index finds %d and a scan %d among %v", c.Tool, c.Arguments, i, got, want, grantsOf(s.list()))
				}
				for _, e := range s.list() {
					if e.Fires(&q.call, a) && !allow.Covers(e.Sketch()) && (e.Strength == match.Allow || !guard.Covers(e.Sketch())) {
						t.Fatalf("%s %s: its sketch hides %v", c.Tool, c.Arguments, e.grant)
					}
				}
			}
		}
	}
	if fired < 5000 {
		t.Errorf("only %d actions met a rule, so the generator tests too little", fired)
	}
}

func TestOrderNeverMattersAndADenyNeverAllowsMore(t *testing.T) {
	g := newGenerator(2)
	for range 4000 {
		opts, c, grants := g.options(), g.call(), g.rules(10)
		opts.Rules = g.rules(3)
		strength := func() match.Strength { return stateOf(grants).judge(examined(t, opts, c), nil).strength }
		before := strength()
		for _, list := range [][]Rule{grants, opts.Rules} {
			g.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		}
		if after := strength(); after != before {
			t.Fatalf("%s %s: shuffling %v and %v turned %d into %d", c.Tool, c.Arguments, opts.Rules, grants, before, after)
		}
		deny := g.rule()
		deny.Decision, deny.Env = Deny, nil
		list := []*[]Rule{&grants, &opts.Rules}[g.IntN(2)]
		*list = append(*list, deny)
		if after := strength(); after != before && after != match.Deny {
			t.Fatalf("%s %s: adding %v turned %d into %d", c.Tool, c.Arguments, deny, before, after)
		}
	}
}

// checkSuggestions reports whether there was a suggestion to check.
func checkSuggestions(t testing.TB, q *inquiry, grants []Rule, c Call) (checked bool) {
	findings := make([]finding, len(q.static))
	r := stateOf(grants).judge(q, findings)
	if !r.asks() {
		return false
	}
	for purpose, want := range map[suggest.Purpose]match.Strength{suggest.Allow: match.Allow, suggest.Wider: match.Allow, suggest.Deny: match.Deny} {
		rules := q.suggest(purpose, findings)
		var back []Rule
		Check(t, json.Unmarshal(Must(json.Marshal(rules)), &back)) // which validates them too
		Same(t, "the suggestion after JSON", back, rules)
		if len(rules) == 0 || r.strength == match.Danger && want == match.Allow {
			continue
		}
		if checked = true; stateOf(slices.Concat(grants, back)).judge(q, nil).strength != want {
			t.Fatalf("%s %s: %v does not settle it", c.Tool, c.Arguments, rules)
		}
	}
	return checked
}

func TestASuggestionValidatesSurvivesJSONAndSettlesItsCall(t *testing.T) {
	g, checked := newGenerator(3), 0
	for range 8000 {
		opts, c := g.options(), g.call()
		opts.Rules = g.rules(2)
		if checkSuggestions(t, examined(t, opts, c), g.rules(2), c) {
			checked++
		}
	}
	if checked < 2000 {
		t.Errorf("only %d calls had a suggestion, so the generator tests too little", checked)
	}
}

// The queue is driven with no goroutine: after any change, exactly the calls
// that the book decides have been released.
func TestAChangeReleasesExactlyTheCallsThatItDecides(t *testing.T) {
	g, released := newGenerator(4), 0
	for range 150 {
		s := stateOf(g.rules(4))
		var waiting []*waiter
		for range 40 {
			w := &waiter{inquiry: examined(t, g.options(), g.call())}
			allow, guard := match.SketchOf(&w.inquiry.call)
			if s.wait(place{allow, guard, w}); len(w.reply) == 0 {
				waiting = append(waiting, w)
			}
		}
		for range 10 {
			e := edit{add: entriesOf(g.rules(2))}
			if list := s.list(); len(list) > 0 && g.IntN(2) == 0 {
				e = edit{revoke: []string{list[g.IntN(len(list))].grant.ID}}
			}
			s.announce(s.store(e, time.Time{}))
			waiting = slices.DeleteFunc(waiting, func(w *waiter) bool {
				decided := !s.judge(w.inquiry, nil).asks()
				if decided != (len(w.reply) == 1) {
					t.Fatalf("decided is %t, but %d replies were pushed", decided, len(w.reply))
				}
				released += len(w.reply)
				return decided
			})
		}
	}
	if released < 500 {
		t.Errorf("only %d calls were released, so the generator tests too little", released)
	}
}
