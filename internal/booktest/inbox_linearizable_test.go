package booktest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/anishathalye/porcupine"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

// These histories start with calls that wait, two in each folder, and race everything that
// can settle them.
const racingCalls = 8

func folderOf(call int) int { return call / 2 }

// inboxStep is one operation, with what it returned.
type inboxStep struct {
	op       string // answer, on-ask, rule, cancel, close or verdict
	call     int
	decision Decision
	err      error
}

// inboxState is the sequential book. A call's decision is Ask while it waits.
type inboxState struct {
	calls     [racingCalls]Decision
	denied    [racingCalls]bool // by folder
	cancelled [racingCalls]bool
	closed    bool
}

func (s inboxState) step(step inboxStep) (bool, inboxState) {
	current := s.calls[step.call]
	waits := current == Ask && !s.cancelled[step.call] && !s.closed
	switch step.op {
	case "answer":
		if errors.Is(step.err, ErrClosed) {
			return s.closed, s
		}
		if step.err != nil {
			return errors.Is(step.err, ErrUnknownQuestion) && !waits, s
		}
		s.calls[step.call] = step.decision
		return waits, s
	case "on-ask":
		if current == Ask || step.decision == Deny {
			s.calls[step.call] = step.decision
		}
	case "rule":
		s.denied[folderOf(step.call)] = s.denied[folderOf(step.call)] || step.decision == Deny
		for call, decision := range s.calls {
			if decision == Ask && folderOf(call) == folderOf(step.call) {
				s.calls[call] = step.decision
			}
		}
	case "cancel":
		s.cancelled[step.call] = true
	case "close":
		s.closed = true
	case "verdict":
		if step.err != nil {
			return s.cancelled[step.call] || s.closed, s
		}
		// A call is judged once more after its answer, so a later deny may still stop it.
		return step.decision == current || step.decision == Deny && s.denied[folderOf(step.call)], s
	}
	return true, s
}

var inboxModel = porcupine.Model{
	Init: func() any {
		var s inboxState
		for call := range s.calls {
			s.calls[call] = Ask
		}
		return s
	},
	Step: func(before, input, _ any) (bool, any) { return before.(inboxState).step(input.(inboxStep)) },
}

// A race records one history.
type race struct {
	book     *Book
	lead     *Policy
	started  chan struct{}
	ids      [racingCalls]string
	cancel   [racingCalls]context.CancelFunc
	returned [racingCalls]chan struct{}

	clock   atomic.Int64
	mu      sync.Mutex
	history []porcupine.Operation
}

func (r *race) record(start int64, steps ...inboxStep) {
	r.mu.Lock()
	defer r.mu.Unlock()
	end := r.clock.Add(1)
	for _, step := range steps {
		r.history = append(r.history, porcupine.Operation{Input: step, Call: start, Return: end})
	}
}

// park starts a call. If it has an OnAsk, that says the given decision as soon as it can.
func (r *race) park(t *testing.T, call int, fromOnAsk Decision) {
	ctx, cancel := context.WithCancel(t.Context())
	r.cancel[call], r.returned[call] = cancel, make(chan struct{})
	var answeredAt int64
	policy := r.lead
	if fromOnAsk != Ask {
		policy = Must(NewPolicy(r.book, &PolicyOptions{OnAsk: func(context.Context, Question) (Answer, error) {
			<-r.started
			runtime.Gosched()
			answeredAt = r.clock.Add(1)
			return Answer{Action: Action(fromOnAsk + "-once")}, nil
		}}))
	}
	go func() {
		defer close(r.returned[call])
		v, err := policy.Decide(ctx, write(fmt.Sprintf("/%d/%d", folderOf(call), call)))
		if answeredAt != 0 {
			r.record(answeredAt, inboxStep{op: "on-ask", call: call, decision: fromOnAsk})
		}
		r.record(0, inboxStep{op: "verdict", call: call, decision: v.Decision, err: err})
	}()
	synctest.Wait()
	r.ids[call] = Must(r.book.Pending(ctx))[call].ID
}

// act makes one random move.
func (r *race) act(ctx context.Context, g generate.Generator, mayClose bool) {
	call, decision := g.IntN(racingCalls), Decision(g.Pick("allow|deny"))
	rule := under(decision, fmt.Sprint("/", folderOf(call)))
	ruleStep := inboxStep{op: "rule", call: call, decision: decision}
	start := r.clock.Add(1)
	switch move := g.IntN(24); {
	case move < 14:
		err := r.book.Answer(ctx, r.ids[call], Answer{Action: Action(decision + "-once")})
		r.record(start, inboxStep{"answer", call, decision, err})
	case move < 18:
		// "Always" is two steps: it takes its call, and it adds its grant.
		err := r.book.Answer(ctx, r.ids[call], Answer{Action: Action("always-" + decision), Rules: []Rule{rule}})
		steps := []inboxStep{{"answer", call, decision, err}}
		if err == nil {
			steps = append(steps, ruleStep)
		}
		r.record(start, steps...)
	case move < 20:
		if _, err := r.book.Add(ctx, rule); err == nil {
			r.record(start, ruleStep)
		}
	case move == 20:
		// The calls in the last folder are the lead's own.
		if r.lead.SetRules(under(Deny, fmt.Sprint("/", folderOf(racingCalls-1)))) == nil {
			r.record(start, inboxStep{op: "rule", call: racingCalls - 1, decision: Deny})
		}
	case move == 21 && mayClose:
		r.close()
	default:
		r.cancel[call]()
		<-r.returned[call]
		r.record(start, inboxStep{op: "cancel", call: call})
	}
}

func (r *race) close() {
	start := r.clock.Add(1)
	r.record(start, inboxStep{op: "close", err: r.book.Close()})
}

func raceAnswers(t *testing.T, seed uint64) []porcupine.Operation {
	r := &race{book: newBook(t), started: make(chan struct{})}
	inMemory := seed%2 == 0
	if !inMemory {
		r.book = openBook(t, NewMemoryJournal())
	}
	r.lead = Must(NewPolicy(r.book, &PolicyOptions{Inbox: true}))
	for call, fromOnAsk := range [racingCalls]Decision{Allow, Deny, Allow, Ask, Deny, Ask, Ask, Ask} {
		r.park(t, call, fromOnAsk)
	}
	var clients sync.WaitGroup
	for client := range uint64(4) {
		clients.Go(func() {
			<-r.started
			g := generate.New(seed<<8 | client)
			for range 4 {
				// On a journal, Close leaves it unknown whether a change was made.
				r.act(t.Context(), g, inMemory)
			}
		})
	}
	close(r.started)
	clients.Wait()
	r.close()
	synctest.Wait()
	return r.history
}

func TestRacingAnswersAreLinearizable(t *testing.T) {
	for seed := range uint64(Rounds(30)) {
		synctest.Test(t, func(t *testing.T) {
			if history := raceAnswers(t, seed); !porcupine.CheckOperations(inboxModel, history) {
				t.Errorf("seed %d: the history is not linearizable: %+v", seed, history)
			}
		})
	}
}

func TestTheCheckCatchesAConsentThatIsUsedTwice(t *testing.T) {
	isPossible := func(steps ...inboxStep) bool {
		var history []porcupine.Operation
		for _, step := range steps {
			history = append(history, porcupine.Operation{Input: step, Call: 1, Return: 2})
		}
		return porcupine.CheckOperations(inboxModel, history)
	}
	yes, ran := inboxStep{op: "answer", decision: Allow}, inboxStep{op: "verdict", decision: Allow}
	Same(t, "one answer runs its call", isPossible(yes, ran), true)
	Same(t, "two answers both win", isPossible(yes, yes, ran), false)
	Same(t, "one answer runs two calls", isPossible(yes, ran, inboxStep{op: "verdict", call: 1, decision: Allow}), false)
}
