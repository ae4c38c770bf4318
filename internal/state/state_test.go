package state_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/state"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

var start = time.Unix(1000, 0)

func allowUnder(dirs ...string) state.Change {
	var c state.Change
	for _, dir := range dirs {
		c.Add = append(c.Add, generate.Compile(rule.Rule{Tool: "write", Decision: rule.Allow, Under: dir})...)
	}
	return c
}

func dirsOf(grants []*match.Rule) (dirs []string) {
	for _, g := range grants {
		dirs = append(dirs, g.Spec.Under)
	}
	return dirs
}

func wait(s *state.State, c *judge.ParsedCall) *state.Waiter {
	w := &state.Waiter{Call: c, Results: c.StaticResults(), Reply: make(chan state.Reply, 1), TakesTurn: true}
	s.Wait(w, state.SearchKeysOf(w), start)
	return w
}

func waitToWrite(t *testing.T, s *state.State, path string) *state.Waiter {
	return wait(s, generate.Parse(t, generate.Project, generate.Write(path)))
}

// heard takes each waiter's reply, and names it.
func heard(waiters ...*state.Waiter) (replies []string) {
	for _, w := range waiters {
		text := "nothing"
		if len(w.Reply) > 0 {
			switch reply := <-w.Reply; {
			case reply.Err != nil:
				text = reply.Err.Error()
			case reply.Turn:
				text = "the turn"
			default:
				text = reply.Rule.Spec.String()
			}
		}
		replies = append(replies, text)
	}
	return replies
}

func TestTheTurnGoesToTheOldestCallThatStillWaits(t *testing.T) {
	s := state.New()
	a, b, c, d := waitToWrite(t, s, "/a/1"), waitToWrite(t, s, "/b/1"), waitToWrite(t, s, "/a/2"), waitToWrite(t, s, "/d/1")
	Same(t, "at first", heard(a, b, c, d), []string{"the turn", "nothing", "nothing", "nothing"})
	s.Leave(b)
	s.OpenQuestion(a, func(error) { t.Error("an answered question was withdrawn") }, start)
	reply := make(chan state.TurnReply, 1)
	s.CloseQuestion(a, allowUnder("/a").Add, false, reply, start)
	Same(t, "the answered call", (<-reply).Strength, match.Allow)
	Same(t, "after the answer", heard(b, c, d), []string{"nothing", "allow write in /a", "the turn"})
	e := waitToWrite(t, s, "/e/1")
	s.Close()
	Same(t, "after Close", heard(e), []string{state.ErrClosed.Error()})
}

func TestAWithdrawnQuestionThatNeedsTheHumanAgainKeepsTheTurn(t *testing.T) {
	s := state.New()
	a, b := waitToWrite(t, s, "/a/1"), waitToWrite(t, s, "/b/1")
	ctx, withdraw := context.WithCancelCause(t.Context())
	defer withdraw(nil)
	s.OpenQuestion(a, withdraw, start)
	added := allowUnder("/a")
	Check(t, s.Apply(added, start))
	WantErr(t, context.Cause(ctx), state.ErrSettled)
	Check(t, s.Apply(state.Change{Revoke: []string{added.Add[0].Spec.ID}}, start))
	reply := make(chan state.TurnReply, 1)
	s.CloseQuestion(a, nil, true, reply, start)
	Same(t, "it must ask again", (<-reply).Turn, true)
	Same(t, "the next call", heard(b), []string{"nothing"})
}

func TestASnapshotStaysAsItWas(t *testing.T) {
	s, added := state.New(), allowUnder("/a", "/b", "/c")
	Check(t, s.Apply(added, start))
	snapshots := []state.Snapshot{s.Snapshot()}
	for _, grant := range added.Add {
		Check(t, s.Apply(state.Change{Revoke: []string{grant.Spec.ID}}, start))
		snapshots = append(snapshots, s.Snapshot())
	}
	Check(t, s.Apply(allowUnder("/d"), start))
	var got [][]string
	for _, snapshot := range append(snapshots, s.Snapshot()) {
		got = append(got, dirsOf(snapshot.Grants()))
	}
	Same(t, "the snapshots", got, [][]string{{"/a", "/b", "/c"}, {"/b", "/c"}, {"/c"}, nil, {"/d"}})
	Same(t, "the change after the first", dirsOf(snapshots[0].Next.Delta.Removed), []string{"/a"})
}

func TestGrantsExpireSoonestFirst(t *testing.T) {
	s := state.New()
	for dir, minutes := range map[string]time.Duration{"/a": 1, "/b": 2, "/c": 3} {
		grant := rule.Rule{Tool: "write", Decision: rule.Allow, Under: dir, Expires: start.Add(minutes * time.Minute)}
		Check(t, s.Apply(state.Change{Add: generate.Compile(grant)}, start))
	}
	Same(t, "the first deadline", s.NextDeadline(), start.Add(time.Minute))
	s.Advance(start.Add(2 * time.Minute))
	Same(t, "what is left", dirsOf(s.Snapshot().Grants()), []string{"/c"})
	Same(t, "the next deadline", s.NextDeadline(), start.Add(3*time.Minute))
}

func TestTheLimitOfGrants(t *testing.T) {
	s := state.New()
	Check(t, s.Apply(allowUnder("/a"), start))
	Check(t, s.Check(state.Change{Add: make([]*match.Rule, state.MaxGrants-1)}))
	WantErr(t, s.Check(state.Change{Add: make([]*match.Rule, state.MaxGrants)}), state.ErrTooManyGrants)
}

func TestABookPastTheLimitCanStillBeReadAndRevoked(t *testing.T) {
	s := state.New()
	s.SetMaxGrants(2)
	added := allowUnder("/b", "/c", "/d", "/e")
	s.Load(added, start)
	WantErr(t, s.Check(allowUnder("/a")), state.ErrTooManyGrants)
	Check(t, s.Check(state.Change{}))
	Check(t, s.Apply(state.Change{Revoke: []string{added.Add[0].Spec.ID}}, start))
}

func TestAChangeReleasesExactlyTheCallsThatItDecides(t *testing.T) {
	g, released := generate.New(4), 0
	for range Rounds(20) {
		s := state.New()
		s.Load(state.Change{Add: generate.Compile(g.Rules(4)...)}, start)
		var waiting []*state.Waiter
		for range 40 {
			if w := wait(s, generate.Parse(t, g.Settings(), g.Call())); len(w.Reply) == 0 {
				waiting = append(waiting, w)
			}
		}
		for range 10 {
			change := state.Change{Add: generate.Compile(g.Rules(2)...)}
			if grants := s.Snapshot().Grants(); len(grants) > 0 && g.IntN(2) == 0 {
				change = state.Change{Revoke: []string{grants[g.IntN(len(grants))].Spec.ID}}
			}
			Check(t, s.Apply(change, start))
			waiting = slices.DeleteFunc(waiting, func(w *state.Waiter) bool {
				decided := !s.Judge(w.Call, nil).Asks()
				if decided != (len(w.Reply) == 1) {
					t.Fatalf("decided is %t, but %d replies were pushed", decided, len(w.Reply))
				}
				released += len(w.Reply)
				return decided
			})
		}
	}
	if released < Rounds(67) {
		t.Errorf("only %d calls were released, so the generator tests too little", released)
	}
}
