// Package gate judges the payloads of real agents. It finds each call's project and
// root, asks a policy, and makes sure that one call is not asked about twice. A
// hooks.Server has one Gate for its lifetime, and a hook with no server makes one for its one call.
package gate

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// Options are what a Gate adds to each policy.
type Options struct {
	// Protected are absolute paths that no call may touch.
	Protected []string
	// MayPrompt gives the reply agent.Prompt to a call that needs the human, in place of asking.
	MayPrompt bool
}

const (
	// sessionMemory is how long an idle agent keeps its project.
	sessionMemory = 30 * 24 * time.Hour
	// answerMemory is how long an answer waits for the second event of its call, which
	// usually comes within a second or not at all.
	answerMemory = 10 * time.Minute
)

// Gate judges payloads. Its methods may be called from any goroutine.
type Gate struct {
	book    *grantbook.Book
	options Options
	// human has the first policy's ways to ask and to tell the human, which all later ones keep.
	human grantbook.PolicyOptions

	changing   sync.Mutex // held by SetPolicy and SetPlanMode
	inPlanMode bool
	current    atomic.Pointer[generation]

	// firstCheckouts has the checkout in which each agent made its first call.
	firstCheckouts *memory[session, checkout.Checkout]
	// answered counts the calls that the human has allowed at PreToolUse, and whose
	// PermissionRequest may still come.
	answered *memory[agent.Fingerprint, int]
}

// A session is one run of an agent, with its sub-agents.
type session struct {
	kind agent.Kind
	id   string
}

// New returns a Gate that judges by a policy and a book.
func New(book *grantbook.Book, policy *grantbook.PolicyOptions, options Options) (*Gate, error) {
	g := &Gate{
		book:           book,
		options:        options,
		human:          grantbook.PolicyOptions{OnAsk: policy.OnAsk, Inbox: policy.Inbox, OnDecision: policy.OnDecision, Logger: policy.Logger},
		firstCheckouts: newMemory[session, checkout.Checkout](sessionMemory),
		answered:       newMemory[agent.Fingerprint, int](answerMemory),
	}
	if err := g.SetPolicy(policy); err != nil {
		return nil, err
	}
	return g, nil
}

// Judge returns the reply to a payload, and may wait for the human. With an error, the
// call must not run. If ctx ends, the error is its cause.
func (g *Gate) Judge(ctx context.Context, p *agent.Payload) (agent.Reply, error) {
	worktree := g.checkoutOf(p)
	for {
		reply, err := g.judgeBy(ctx, g.current.Load(), p, worktree)
		if !errors.Is(err, errPolicyReplaced) {
			return reply, err
		}
	}
}

// Prepare returns the policy and the call by which Judge would judge a payload.
func (g *Gate) Prepare(p *agent.Payload) (*grantbook.Policy, grantbook.Call, error) {
	return g.current.Load().prepare(p, g.checkoutOf(p))
}

// checkoutOf returns the project and the root for a call. The project is fixed by the
// agent's first call, so that it cannot gain another one's grants by changing directory.
func (g *Gate) checkoutOf(p *agent.Payload) checkout.Checkout {
	key := session{p.Kind, p.Session}
	first, isKnown := g.firstCheckouts.get(key)
	if !isKnown {
		first = checkout.Find(p.Dir)
	}
	if p.Session != "" {
		// Of two first calls at once, the one that gets here first decides for both.
		first = g.firstCheckouts.update(key, func(earlier checkout.Checkout) checkout.Checkout {
			return cmp.Or(earlier, first)
		})
	}
	return first.Nearest(p.WorkDir())
}

// judgeBy is Judge for one generation of the policy.
func (g *Gate) judgeBy(ctx context.Context, gen *generation, p *agent.Payload, worktree checkout.Checkout) (agent.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stop := context.AfterFunc(gen.inForce, func() { cancel(errPolicyReplaced) })
	defer stop()

	policy, call, err := gen.prepare(p, worktree)
	if err != nil {
		return agent.Reply{}, err
	}
	r := request{gate: g, payload: p, policy: policy, call: call}
	reply, err := r.judge(ctx)
	if err != nil && ctx.Err() != nil {
		return agent.Reply{}, context.Cause(ctx)
	}
	return reply, err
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
