package measure

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook"
)

// A Gate holds agents until one answer.
type Gate struct {
	// Wait blocks an agent, and reports whether it is among those measured.
	Wait func(agent int) bool
	// Queued, if set, returns how many agents are waiting.
	Queued func() int
	// Open answers, and returns the moment of the answer.
	Open func() time.Time
	// Close, if set, releases the agents that are left, and cleans up.
	Close func()
}

// Unblock returns the time from the answer until the last of the released
// agents has its verdict.
func Unblock(agents, released int, g Gate) time.Duration {
	var left atomic.Int64
	left.Store(int64(released))
	last := make(chan time.Time, 1)
	all := Park(agents, g, func() {
		if left.Add(-1) == 0 {
			last <- time.Now()
		}
	})
	start := g.Open()
	took := (<-last).Sub(start)
	if g.Close != nil {
		g.Close()
	}
	all.Wait()
	return took
}

// Park starts the agents, and returns once they all wait and the garbage of
// starting them is collected.
func Park(agents int, g Gate, released func()) *sync.WaitGroup {
	var started, all sync.WaitGroup
	started.Add(agents)
	for i := range agents {
		all.Go(func() {
			started.Done()
			if g.Wait(i) {
				released()
			}
		})
	}
	started.Wait()
	for g.Queued != nil && g.Queued() < agents {
		time.Sleep(time.Millisecond)
	}
	runtime.GC()
	time.Sleep(5 * time.Millisecond)
	return &all
}

// Broadcast is the floor: one close(chan), and a plain receive.
func Broadcast() Gate {
	open := make(chan struct{})
	return Gate{
		Wait: func(int) bool { <-open; return true },
		Open: func() time.Time { defer close(open); return time.Now() },
	}
}

// CancellableBroadcast is the floor for agents that can be cancelled, as ours can:
// one close(chan), and a select that also heeds a shared context.
func CancellableBroadcast() Gate {
	open := make(chan struct{})
	ctx, cancel := context.WithCancel(context.Background())
	return Gate{
		Wait: func(int) bool {
			select {
			case <-open:
				return true
			case <-ctx.Done():
				return false
			}
		},
		Open:  func() time.Time { defer close(open); return time.Now() },
		Close: cancel,
	}
}

// StandingGrants is how many grants a book holds before the answer.
const StandingGrants = 100

// AgentCalls returns a call for each agent: a file of its own, in one of as many
// folders as there are questions.
func AgentCalls(agents, questions int) []grantbook.Call {
	calls := make([]grantbook.Call, agents)
	for i := range calls {
		calls[i] = Write(fmt.Sprintf("/srv/work/q%d/file%d.go", i%questions, i))
	}
	return calls
}

// Human holds the first question until it is opened.
type Human struct {
	open     chan struct{}
	answered chan time.Time
}

// NewHuman returns a Human who has not answered.
func NewHuman() Human { return Human{make(chan struct{}), make(chan time.Time, 1)} }

// Think blocks the one who asks, and reports false if ctx ends instead.
func (h Human) Think(ctx context.Context) bool {
	select {
	case <-h.open:
		h.answered <- time.Now()
		return true
	case <-ctx.Done():
		return false
	}
}

// Open lets the human answer one question, and returns when that was.
func (h Human) Open() time.Time {
	h.open <- struct{}{}
	return <-h.answered
}

// Fleet describes agents that wait on a grantbook.Book, each with a Policy of
// its own.
type Fleet struct {
	Agents, Questions int
	OnGrant           bool // every Policy subscribes
	Cancellable       bool // the agents share a context that can end
	ByInbox           bool // the human uses Book.Answer, and not OnAsk
}

// Unblock measures one answer.
func (f Fleet) Unblock() time.Duration { return Unblock(f.Agents, f.Agents/f.Questions, f.Gate()) }

// Gate builds the book and the policies.
func (f Fleet) Gate() Gate {
	book, human, calls := Book(Workload(Paths).Rules(StandingGrants)), NewHuman(), AgentCalls(f.Agents, f.Questions)
	ctx, cancel := context.WithCancel(context.Background())
	if !f.Cancellable {
		ctx = context.Background()
	}
	opts := &grantbook.PolicyOptions{NoSymlinks: true, OnAsk: func(ctx context.Context, _ grantbook.Question) (grantbook.Answer, error) {
		human.Think(ctx)
		return grantbook.Answer{Action: grantbook.AlwaysAllow}, ctx.Err()
	}}
	open := human.Open
	if f.ByInbox {
		opts.OnAsk, opts.Inbox = nil, true
		open = func() time.Time {
			id, start := Groups(book)[0].Questions[0].ID, time.Now()
			Check(book.Answer(ctx, id, grantbook.Answer{Action: grantbook.AlwaysAllow}))
			return start
		}
	}
	if f.OnGrant {
		opts.OnGrant = func(grantbook.Event) {}
	}
	policies := make([]*grantbook.Policy, f.Agents)
	for i := range policies {
		policies[i] = Must(grantbook.NewPolicy(book, opts))
	}
	return Gate{
		Wait: func(i int) bool {
			v, _ := policies[i].Decide(ctx, calls[i])
			return v.Allowed()
		},
		Queued: func() int { return Waiting(book) },
		Open:   open,
		Close: func() {
			Check(book.Close())
			cancel()
			for _, p := range policies {
				Check(p.Close())
			}
		},
	}
}

// Groups returns a book's inbox as it is now.
func Groups(book *grantbook.Book) []grantbook.Group {
	for groups, err := range book.Inbox(context.Background()) {
		return Must(groups, err)
	}
	return nil
}

// Waiting counts the calls in a book's inbox.
func Waiting(book *grantbook.Book) (calls int) {
	for _, g := range Groups(book) {
		calls += g.Calls
	}
	return calls
}
