package state

import (
	"errors"
	"time"

	"github.com/grantbook/grantbook/internal/match"
)

// releaseAfter releases the waiting calls that the deltas decide. Only a new allow
// or deny, or the loss of an ask, can decide a call.
func (s *State) releaseAfter(deltas []Delta) {
	if s.turn == nil {
		return // Nobody is waiting.
	}
	var deciding []*match.Rule
	for _, d := range deltas {
		for _, grant := range d.Added {
			if !grant.Strength.Asks() {
				deciding = append(deciding, grant)
			}
		}
		for _, grant := range d.Removed {
			if grant.Strength.Asks() {
				deciding = append(deciding, grant)
			}
		}
	}
	if len(deciding) > 0 {
		s.releaseDecided(deciding)
	}
}

// manyRules is the number of rules past which checking each against a call's
// Bloom filter costs more than judging the call again.
const manyRules = 64

// releaseDecided judges again the waiting calls on which one of the rules may
// fire, or all of them if there are no rules. Each that is decided gets its verdict.
func (s *State) releaseDecided(rules []*match.Rule) {
	if s.fault != nil || s.turn == nil {
		return
	}
	if !s.Judge(s.turn.Call, nil).Asks() {
		s.turn.withdrawQuestion(ErrSettled)
	}
	var needs []match.Needs
	if len(rules) <= manyRules {
		for _, r := range rules {
			needs = append(needs, r.Needs())
		}
	}
	for w := range s.queue.affectedBy(needs) {
		s.judgeQueued(w)
	}
	s.queue.compact()
}

// judgeQueued judges a queued call again, and releases it if it is decided. There
// must be no fault, and the caller compacts the queue afterwards.
func (s *State) judgeQueued(w *Waiter) {
	if result := w.Call.WithGrants(&s.grants.index, nil); !result.Asks() {
		s.queue.remove(w)
		s.unschedule(w)
		w.Reply <- Reply{CallResult: result}
	}
}

// expireStaticRules brings up to date the waiting calls that were judged by a
// static rule that has now expired, and returns them.
func (s *State) expireStaticRules(now time.Time) []*Waiter {
	var changed []*Waiter
	for w, ok := s.ruleExpiries.due(now); ok; w, ok = s.ruleExpiries.due(now) {
		s.unschedule(w)
		w.Call.ExpireStaticRules(now)
		w.ruleExpiry = s.ruleExpiries.add(w.Call.StaticExpiry(), w)
		changed = append(changed, w)
	}
	return changed
}

var errRuleExpired = errors.New("a rule has expired, which changes the question")

// releaseIfDecided judges again the waiting calls whose static results have changed.
// An open question among them is out of date, so it is withdrawn either way.
func (s *State) releaseIfDecided(changed []*Waiter) {
	for _, w := range changed {
		switch {
		case w == s.turn && s.fault == nil && !s.Judge(w.Call, nil).Asks():
			w.withdrawQuestion(ErrSettled)
		case w == s.turn:
			w.withdrawQuestion(errRuleExpired)
		case s.fault == nil:
			s.judgeQueued(w)
		}
	}
	if len(changed) > 0 {
		s.queue.compact()
	}
}
