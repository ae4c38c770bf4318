package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
)

// This file joins the events of one call: PreToolUse, PermissionRequest and PostToolBatch.

// A firstEvent is what a PermissionRequest needs to know of its PreToolUse.
type firstEvent struct {
	key       string // in the history
	hadNoRule bool
}

// joinFirstEvent finds the call's first event, or starts a call if this is the first.
func (r *request) joinFirstEvent() {
	if r.isPrompt() {
		r.gate.firstEvents.update(r.payload.CallFingerprint(), func(first firstEvent) firstEvent {
			r.first = first
			return firstEvent{}
		})
		r.wasAnswered = r.gate.takeAnswer(r.payload)
	}
	if r.first.key == "" {
		r.first.key = rand.Text()
	}
}

func (r *request) rememberFirstEvent() {
	if !r.isPrompt() {
		r.gate.firstEvents.update(r.payload.CallFingerprint(), func(firstEvent) firstEvent { return r.first })
	}
}

// rememberAnswer keeps the human's allow for the PermissionRequest of the same call. A
// refusal takes back any allow of an earlier, identical call that was never used.
func (g *Gate) rememberAnswer(p *agent.Payload, verdict grantbook.Verdict) {
	g.answered.update(p.Fingerprint(), func(count int) int {
		if !verdict.Allowed() {
			return 0
		}
		return count + 1
	})
}

// takeAnswer reports whether the human has allowed this call, and uses that answer up.
func (g *Gate) takeAnswer(p *agent.Payload) (found bool) {
	g.answered.update(p.Fingerprint(), func(count int) int {
		found = count > 0
		return max(0, count-1)
	})
	return found
}

var errAnsweredByAgent = errors.New("it was answered in the agent's own window")

// openPrompts are the PermissionRequests that wait. Claude Code shows its own prompt beside
// each, and does not tell the hook if the human answers there.
type openPrompts struct {
	mu      sync.Mutex
	waiting map[*agent.Payload]context.CancelCauseFunc
}

func (o *openPrompts) add(p *agent.Payload, withdraw context.CancelCauseFunc) (remove func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.waiting == nil {
		o.waiting = map[*agent.Payload]context.CancelCauseFunc{}
	}
	o.waiting[p] = withdraw
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.waiting, p)
	}
}

// closeAll withdraws the prompts of an agent whose calls have all ended.
func (o *openPrompts) closeAll(ended *agent.Payload) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for p, withdraw := range o.waiting {
		if p.Kind == ended.Kind && p.Session == ended.Session && p.SubAgent == ended.SubAgent {
			withdraw(errAnsweredByAgent)
		}
	}
}
