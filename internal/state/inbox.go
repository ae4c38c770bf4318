package state

import (
	"cmp"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/grantbook/grantbook/internal/judge"
)

// inbox sorts the waiting calls into groups, and names their questions.
type inbox struct {
	groups map[judge.GroupKey]*group
	// ungrouped holds the calls whose question has changed. Finding a call's group takes a
	// suggestion, which is slow, so that is put off until somebody looks.
	ungrouped group
	byID      map[string]*Waiter
	// changed is closed at the next change. It is nil if nobody has looked since the last.
	changed chan struct{}
}

// A group lists its calls, oldest first. One that leaves is not searched for: it stays
// in the list, and no longer points to the group.
type group struct {
	size    int
	members []*Waiter
	key     judge.GroupKey
}

func newInbox() inbox {
	return inbox{groups: map[judge.GroupKey]*group{}, byID: map[string]*Waiter{}}
}

func (g *group) add(w *Waiter) {
	w.group = g
	g.size++
	g.members = append(g.members, w)
}

func (g *group) compact() {
	g.members = slices.DeleteFunc(g.members, func(w *Waiter) bool { return w.group != g })
}

// add puts a call at the end of its group.
func (in *inbox) add(w *Waiter, key judge.GroupKey) {
	g := in.groups[key]
	if g == nil {
		g = &group{key: key}
		in.groups[key] = g
	}
	g.add(w)
	in.noteChange()
}

// remove takes a call out, if it is in the inbox. Its question's ID then names nothing.
func (in *inbox) remove(w *Waiter) {
	g := w.group
	if g == nil {
		return
	}
	w.group, w.hasSuggestedRule = nil, false
	g.size--
	if g.size == 0 && g != &in.ungrouped {
		delete(in.groups, g.key)
	}
	if w.shown != nil {
		delete(in.byID, w.shown.ID)
		w.shown = nil
	}
	in.noteChange()
}

// update shows a call that still asks, with its latest results. If it now asks about
// other actions, or once-only has changed, it is a new question.
func (in *inbox) update(w *Waiter, results []judge.ActionResult) {
	switch {
	case w.group == &in.ungrouped: // Nobody has looked since it last changed.
	case w.group == nil || !slices.EqualFunc(w.Results, results, judge.ActionResult.AsksLike):
		in.remove(w)
		in.ungrouped.add(w)
		in.noteChange()
	case !slices.EqualFunc(w.Results, results, judge.ActionResult.ReadsLike):
		in.noteChange()
	}
	copy(w.Results, results)
}

func (in *inbox) noteChange() {
	if in.changed != nil {
		close(in.changed)
		in.changed = nil
	}
}

// regroup puts the ungrouped calls into their groups.
func (in *inbox) regroup() {
	if len(in.ungrouped.members) == 0 {
		return
	}
	grown := map[*group]bool{}
	for _, w := range in.ungrouped.members {
		if w.group == &in.ungrouped {
			in.add(w, w.Call.Group(w.Results).Key)
			grown[w.group] = true
		}
	}
	in.ungrouped = group{}
	for g := range grown {
		g.compact()
		slices.SortFunc(g.members, func(a, b *Waiter) int { return cmp.Compare(a.number, b.number) })
		g.members = slices.Compact(g.members) // A call that came back is listed twice.
	}
}

// compact drops the calls that have left from every list.
func (in *inbox) compact() {
	in.ungrouped.compact()
	for _, g := range in.groups {
		g.compact()
	}
}

// pruneOldest drops the calls that have left from the start of a group, so that no later
// look has to pass over them again. It returns the first of those that remain.
func (in *inbox) pruneOldest(g *group, limit int) []*Waiter {
	found, seen := make([]*Waiter, 0, min(limit, g.size)), 0
	for ; seen < len(g.members) && len(found) < limit; seen++ {
		switch w := g.members[seen]; {
		case w.group != g:
		case w.stopped.Load():
			in.remove(w)
		default:
			found = append(found, w)
		}
	}
	dropped := seen - len(found)
	clear(g.members[:dropped])
	g.members = g.members[dropped:]
	copy(g.members, found)
	return found
}

// count returns how many calls and groups the inbox shows. A group's size will not do,
// since it includes the calls that have stopped waiting and have yet to leave.
func (in *inbox) count() (calls, groups int) {
	in.regroup()
	for _, g := range in.groups {
		before := calls
		for _, w := range g.members {
			if w.group == g && !w.stopped.Load() {
				calls++
			}
		}
		if calls > before {
			groups++
		}
	}
	return calls, groups
}

// Question is a waiting call at one moment. Any goroutine may read it.
type Question struct {
	*Shown
	Waiter  *Waiter
	Results []judge.ActionResult
	Calls   int // the size of its group
}

// Shown is the part of a question that stays the same for as long as it has its ID.
type Shown struct {
	ID string
	// Suggestions takes long, so the actor never calls it. Its first reader does the work.
	Suggestions func() judge.Suggestions
}

// question returns the question of a call that is in the inbox.
func (in *inbox) question(w *Waiter) Question {
	in.regroup()
	results := slices.Clone(w.Results)
	if w.shown == nil {
		w.shown = &Shown{rand.Text(), sync.OnceValue(func() judge.Suggestions { return w.Call.Suggestions(results) })}
		in.byID[w.shown.ID] = w
	}
	return Question{Shown: w.shown, Waiter: w, Results: results, Calls: w.group.size}
}

// MaxShown is how many questions of each group a snapshot of the inbox has.
const MaxShown = 20

// InboxSnapshot is the inbox at one moment.
type InboxSnapshot struct {
	// Groups has the oldest questions of each group. The groups are in no order until Sort.
	Groups [][]Question
	// Changed is closed once the inbox differs from the snapshot, or the book closes.
	Changed <-chan struct{}
}

// Sort puts the group with the oldest call first. It is left to the reader, to spare the actor.
func (s InboxSnapshot) Sort() {
	slices.SortFunc(s.Groups, func(a, b []Question) int { return cmp.Compare(a[0].Waiter.number, b[0].Waiter.number) })
}

// Inbox returns a snapshot, at a cost in step with the groups.
func (s *State) Inbox() InboxSnapshot {
	in := &s.inbox
	in.regroup()
	groups := make([][]Question, 0, len(in.groups))
	for _, g := range in.groups {
		oldest := in.pruneOldest(g, MaxShown)
		questions := make([]Question, len(oldest))
		for i, w := range oldest {
			questions[i] = in.question(w)
		}
		if len(questions) > 0 {
			groups = append(groups, questions)
		}
	}
	if in.changed == nil {
		in.changed = make(chan struct{})
	}
	return InboxSnapshot{groups, in.changed}
}

// Pending returns the question of the call that has the turn, and then all the others,
// oldest first.
func (s *State) Pending() []Question {
	var questions []Question
	add := func(w *Waiter) {
		if w.group != nil && !w.stopped.Load() {
			questions = append(questions, s.inbox.question(w))
		}
	}
	if s.turn.holder != nil {
		add(s.turn.holder)
	}
	for w := range s.queue.all() {
		if w != s.turn.holder {
			add(w)
		}
	}
	return questions
}
