package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/grantbook/grantbook/internal/agent"
)

// This file joins the events of one call: PreToolUse, PermissionRequest and PostToolBatch.

// A firstEvent is what a PermissionRequest needs to know of its PreToolUse. Each PreToolUse
// replaces that of an earlier, identical call, so an answer never serves two calls.
type firstEvent struct {
	key string // in the history
	// wasLeftToAgent says that no rule or grant covered the call then.
	wasLeftToAgent bool
	// allowed is what the human allowed then, if anything.
	allowed agent.Fingerprint
}

// joinFirstEvent finds the call's first event, or starts a call if this is the first.
func (r *request) joinFirstEvent() {
	if r.isPrompt() {
		r.gate.firstEvents.update(r.payload.CallFingerprint(), func(first firstEvent) firstEvent {
			r.first = first
			return firstEvent{}
		})
		r.wasAnswered = r.first.allowed == r.payload.Fingerprint()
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
