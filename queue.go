package grantbook

import (
	"context"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/match"
)

// A waiter is a call that only the human, or a change to the book, can decide.
type waiter struct {
	*inquiry
	agent string
	call  Call // a copy

	queued bool // belongs to the actor: it is in the queue and has not left
}

// A place in the queue holds the waiter's sketches beside it, so that passing
// over a waiter does not touch its memory.
type place struct {
	allow, guard match.Sketch
	waiter       *waiter
}

// taken reports whether the place's waiter is still in the queue.
func (p place) taken() bool { return p.waiter != nil && p.waiter.queued }

// queue is the part of state that keeps the waiting calls and the turn.
type queue struct {
	places []place // oldest first; the holder of the turn is not among them
	vacant int     // places whose waiter has gone
	turn   turn
}

// turn is the one right to ask the human.
type turn struct {
	holder    *waiter
	withdraw  context.CancelCauseFunc // set once the question is open
	withdrawn bool
}

// wait replies at once if the book decides the call, and else queues it.
func (s *state) wait(p place) {
	if r := s.judge(p.waiter.inquiry, nil); r.err != nil || !r.asks() {
		p.waiter.reply <- r
		return
	}
	p.waiter.queued = true
	s.places = append(s.places, p)
	if s.turn.holder == nil {
		s.passTurn()
	}
}

// leave forgets a waiter, wherever it is. It may have gone already.
func (s *state) leave(w *waiter) {
	switch {
	case s.turn.holder == w:
		s.passTurn()
	case w.queued:
		w.queued = false
		s.vacant++
		s.compact()
	}
}

func (s *state) passTurn() {
	s.turn = turn{}
	for s.turn.holder == nil && len(s.places) > 0 {
		w, taken := s.places[0].waiter, s.places[0].taken()
		s.places[0], s.places = place{}, s.places[1:]
		if !taken {
			s.vacant--
			continue
		}
		w.queued, s.turn.holder = false, w
		w.reply <- ruling{turn: true}
	}
}

func (s *state) compact() {
	if s.vacant == len(s.places) {
		s.places, s.vacant = nil, 0
	} else if s.vacant > len(s.places)/2 {
		s.places = slices.DeleteFunc(s.places, func(p place) bool { return !p.taken() })
		s.vacant = 0
	}
}

// open judges the holder's call as of the moment of asking. If that leaves
// nothing to ask, the turn passes on.
func (s *state) open(findings []finding, withdraw context.CancelCauseFunc) ruling {
	r := s.judge(s.turn.holder.inquiry, findings)
	if r.err != nil || !r.asks() {
		s.passTurn()
	} else {
		s.turn.withdraw, s.turn.withdrawn = withdraw, false
	}
	return r
}

// answer ends the open question in one step: it keeps the grants, releases the
// calls that they settle, tells the subscribers, and passes the turn on.
func (s *state) answer(m answerRequest, now time.Time) {
	reply := answerReply{withdrawn: s.turn.withdrawn}
	s.turn.withdraw = nil
	var d delta
	if len(m.keep) > 0 {
		if reply.notKept = s.vet(edit{add: m.keep}); reply.notKept == nil {
			d = s.store(edit{add: m.keep}, now)
		}
	}
	reply.ruling = s.judge(s.turn.holder.inquiry, nil)
	// What withdrew the question has gone again, and nobody answered it. It is
	// still the oldest.
	reply.turn = m.silent && reply.withdrawn && reply.err == nil && reply.asks()
	m.reply <- reply
	s.announce(d)
	if !reply.turn {
		s.passTurn()
	}
}

// settle releases the waiting calls that deltas decide. Only a new allow or
// deny, or the loss of an ask, can decide one.
func (s *state) settle(deltas []delta) {
	const fewRules = 32 // past this, sketches save nothing
	if s.turn.holder == nil {
		return
	}
	var rules []*match.Rule
	for _, d := range deltas {
		for _, e := range d.added {
			if e.Strength == match.Allow || e.Strength == match.Deny {
				rules = append(rules, &e.Rule)
			}
		}
		for _, e := range d.removed {
			if e.Strength == match.Ask || e.Strength == match.Danger {
				rules = append(rules, &e.Rule)
			}
		}
	}
	if len(rules) > fewRules {
		s.release(nil)
		return
	}
	for _, rule := range rules {
		s.release(rule)
	}
}

// release judges again the waiting calls that a rule may fire on, or all of
// them if it is nil, and pushes a verdict to each that is decided.
func (s *state) release(rule *match.Rule) {
	if s.fault != nil {
		return
	}
	if t := &s.turn; t.withdraw != nil && !t.withdrawn && !s.judge(t.holder.inquiry, nil).asks() {
		t.withdrawn = true
		t.withdraw(ErrSettled)
	}
	var sketch match.Sketch
	guard := false
	if rule != nil {
		sketch, guard = rule.Sketch(), rule.Strength != match.Allow
	}
	for i := range s.places {
		p := &s.places[i]
		if !p.allow.Covers(sketch) && (!guard || !p.guard.Covers(sketch)) || !p.taken() {
			continue
		}
		if r := s.judge(p.waiter.inquiry, nil); !r.asks() {
			w := p.waiter
			w.queued, p.waiter = false, nil
			s.vacant++
			w.reply <- r
		}
	}
	s.compact()
}

// pending returns the holder of the turn and then the waiting calls, each with
// its findings as of now. A question that the book has settled is not pending.
func (s *state) pending() (list []pendingCall) {
	add := func(w *waiter) {
		findings := make([]finding, len(w.static))
		if s.judge(w.inquiry, findings).asks() {
			list = append(list, pendingCall{w, findings})
		}
	}
	if s.turn.holder != nil {
		add(s.turn.holder)
	}
	for _, p := range s.places {
		if p.taken() {
			add(p.waiter)
		}
	}
	return list
}

// close cancels the open question, releases every waiting call, and ends the feed.
func (s *state) close() {
	if s.turn.withdraw != nil {
		s.turn.withdraw(ErrClosed)
	}
	for _, p := range s.places {
		if p.taken() {
			p.waiter.reply <- ruling{err: ErrClosed}
		}
	}
	s.queue = queue{}
	s.end()
}
