package fleet

import (
	"context"
	"time"

	"github.com/grantbook/grantbook"
)

// ask gets the human's answer, and holds it back until the fleet is waiting.
func (r *run) ask(ctx context.Context, q grantbook.Question) (grantbook.Answer, error) {
	r.prompts++
	answer, err := r.Human(ctx, q)
	keeps := keepsAGrant(q, answer)
	if err == nil {
		err = r.awaitFleet(ctx, keeps)
	}
	if err == nil && r.prompts == 2 {
		r.startLate()
		err = r.awaitFleet(ctx, keeps)
	}
	if err != nil {
		r.lastAlways.Store(nil) // Whatever releases the others now, it is not our last answer.
		return grantbook.Answer{}, err
	}
	now := time.Now()
	ctx.Value(agentKey{}).(*agent).answered = now
	if keeps {
		r.lastAlways.Store(&now)
	}
	return answer, nil
}

func keepsAGrant(q grantbook.Question, a grantbook.Answer) bool {
	switch a.Action {
	case grantbook.AlwaysAllow:
		return !q.Verdict.OnceOnly && len(a.Rules)+len(q.Verdict.Suggested) > 0
	case grantbook.AlwaysDeny:
		return len(a.Rules)+len(q.SuggestedDeny) > 0
	default:
		return false
	}
}

// awaitFleet waits until every running agent is inside Decide and, if untilQueued is
// set, until the book has them all in its queue. An answer that releases
// nobody else need not wait for that.
func (r *run) awaitFleet(ctx context.Context, untilQueued bool) error {
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
		for r.busy.Load() > 0 {
			select {
			case <-r.idle:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if !untilQueued {
			return nil
		}
		if r.countsToSkip > 0 {
			r.countsToSkip--
			return nil
		}
		calls, groups, err := countWaiting(ctx, r.Book)
		if err != nil || int64(calls) >= r.running.Load() {
			r.countsToSkip = groups / groupsPerAnswer
			return err
		}
		time.Sleep(pause)
	}
}

// groupsPerAnswer bounds the cost of counting, which is in step with the groups. A fleet in
// which each agent has a question of its own would otherwise take quadratic time. One with
// fewer groups than this is counted before every answer.
const groupsPerAnswer = 50

// countWaiting returns how many calls are in a book's inbox, and in how many groups.
func countWaiting(ctx context.Context, book *grantbook.Book) (calls, groups int, err error) {
	for inbox, err := range book.Inbox(ctx) {
		for _, g := range inbox {
			calls += g.Calls
		}
		return calls, len(inbox), err
	}
	return 0, 0, nil
}
