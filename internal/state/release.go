package state

import (
	"errors"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
)

// releaseAfter judges again the waiting calls that the deltas may concern.
func (s *State) releaseAfter(deltas []Delta) {
	if s.queue.len() == 0 {
		return
	}
	var changed []*match.Rule
	for _, d := range deltas {
		changed = append(append(changed, d.Added...), d.Removed...)
	}
	if len(changed) > 0 {
		s.releaseDecided(changed)
	}
}

// manyRules is the number of rules past which checking each against a call's
// Bloom filter costs more than judging the call again.
const manyRules = 64

// releaseDecided judges again the waiting calls on which one of the rules may
// fire, or all of them if there are no rules. Each that is decided gets its verdict.
func (s *State) releaseDecided(rules []*match.Rule) {
	if s.fault != nil {
		return
	}
	if covered := s.groupCoveredBy(rules); covered != nil {
		s.releaseGroup(covered, rules[0])
	}
	var needs []match.Needs
	if len(rules) <= manyRules {
		for _, r := range rules {
			needs = append(needs, r.Needs())
		}
	}
	for w := range s.queue.affectedBy(needs) {
		s.judgeAgain(w)
	}
	s.compact()
}

// groupCoveredBy returns the group whose suggestion has just been granted, if that is the
// whole change. This is how a fleet usually unblocks. Each call of the group has tried that
// rule on itself, so it need not be judged again. Its memory has gone cold by now, and
// leaving that alone takes about a quarter off the time until the last agent runs.
func (s *State) groupCoveredBy(changed []*match.Rule) *group {
	// A "where" can make a call malformed, which only judging it shows.
	if len(changed) != 1 || !s.grants.has(changed[0].Spec.ID) || len(changed[0].Spec.Where) > 0 {
		return nil
	}
	return s.inbox.groups[judge.KeyOf(changed)]
}

// releaseGroup releases the calls of a group that its own suggestion is known to allow.
func (s *State) releaseGroup(g *group, grant *match.Rule) {
	result := judge.ActionResult{Rule: grant, Strength: match.Allow, Origin: judge.FromGrant}
	// A group's key covers every field of a rule except Expires, and a suggestion never
	// expires. So the grant equals each call's suggested rule, unless the grant expires.
	reply := Reply{CallResult: judge.CallResult{ActionResult: result}, BySuggestedRule: grant.Spec.Expires.IsZero()}
	for _, w := range g.members {
		if w.group != g || !w.hasSuggestedRule || w.claim != nil || w == s.turn.holder {
			continue
		}
		s.dequeue(w)
		if w.WantsResults {
			w.Results[0] = result
		}
		w.Reply <- reply
	}
}

// judgeAgain judges a queued call again, and releases it if it is decided. The caller
// calls compact afterwards.
func (s *State) judgeAgain(w *Waiter) {
	if w.claim != nil {
		return // It is judged when the claim ends.
	}
	results := s.scratchFor(w)
	result := w.Call.WithGrants(&s.grants.index, results)
	isDecided := !result.Asks()
	if isDecided && s.fault != nil {
		// The grants may be out of date, so only the static rules can decide.
		var needsGrants bool
		results = w.Call.StaticResults()
		result, needsGrants = w.Call.StaticResult()
		isDecided = result.Strength == match.Deny || !needsGrants
		if !isDecided && !result.Asks() {
			return // Its question stays as it was until the journal is back.
		}
	}
	switch {
	case !isDecided && w.stopped.Load(): // It must not come back into the inbox.
	case !isDecided:
		s.inbox.update(w, results)
	case w == s.turn.holder:
		// It stays queued, because it may ask again by the time that OnAsk returns.
		s.inbox.remove(w)
		s.turn.withdrawQuestion(ErrSettled)
	default:
		s.dequeue(w)
		if w.WantsResults {
			copy(w.Results, results)
		}
		w.Reply <- Reply{CallResult: result}
	}
}

// SetRules replaces a policy's static rules, and judges again the waiting calls of
// that policy and its descendants.
func (s *State) SetRules(policy *judge.Static, rules *judge.RuleSet, now time.Time) {
	policy.SetRules(rules)
	s.refreshUnder(policy, now)
}

// SetPlanMode is SetRules for a policy's plan mode.
func (s *State) SetPlanMode(policy *judge.Static, on bool, now time.Time) {
	policy.SetPlanMode(on)
	s.refreshUnder(policy, now)
}

func (s *State) refreshUnder(policy *judge.Static, now time.Time) {
	for w := range s.queue.all() {
		if w.Call.IsUnder(policy) {
			s.refresh(w, now)
		}
	}
	s.compact()
}

// expireStaticRules judges again the waiting calls that depend on a static rule that
// has expired by now.
func (s *State) expireStaticRules(now time.Time) {
	for w, ok := s.ruleExpiries.due(now); ok; w, ok = s.ruleExpiries.due(now) {
		s.refresh(w, now)
	}
	s.compact()
}

var errRulesChanged = errors.New("the rules have changed, and so has the question")

// refresh brings a queued call up to date with its static rules.
func (s *State) refresh(w *Waiter, now time.Time) {
	changed := w.Call.Refresh(now)
	s.ruleExpiries.remove(w.ruleExpiry)
	w.ruleExpiry = s.ruleExpiries.add(w.Call.StaticExpiry(), w)
	if !changed {
		return
	}
	s.judgeAgain(w)
	if w == s.turn.holder {
		s.turn.withdrawQuestion(errRulesChanged)
	}
}
