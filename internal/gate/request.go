package gate

import (
	"context"
	"errors"
	"fmt"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// A request is one payload on its way to a reply.
type request struct {
	gate        *Gate
	payload     *agent.Payload
	isUnwatched bool
	worktree    checkout.Checkout
	call        grantbook.Call

	first firstEvent
	// wasAnswered says that the human allowed this call at its first event.
	wasAnswered bool
	// hasWaited says that no rule or grant allowed the call when it came.
	hasWaited bool

	// These are set anew each time that the call is judged.
	generation *generation
	policy     *grantbook.Policy // of the payload's agent, in its checkout
	outcome    grantbook.Outcome
}

// isPrompt reports whether the agent would now show its own prompt.
func (r *request) isPrompt() bool { return r.payload.Event == agent.PermissionRequest }

// run judges the call, and again whenever the settings change while it waits. A panic is an
// error, so that the history has the refusal.
func (r *request) run(ctx context.Context) (reply agent.Reply, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("judging it failed with a panic: %v", panicked)
		}
	}()
	// A call that is made after "grantbook revoke" has returned must not pass by that grant.
	// If the journal cannot be read, the book says so to each call that needs a grant.
	_ = r.gate.book.Sync(ctx)

	r.worktree, r.call = r.gate.checkoutOf(r.payload), callOf(r.payload)
	r.joinFirstEvent()
	defer r.rememberFirstEvent()
	for {
		reply, err = r.runOnce(ctx)
		if !errors.Is(err, errSettingsChanged) {
			return reply, err
		}
	}
}

func (r *request) runOnce(ctx context.Context) (reply agent.Reply, err error) {
	r.generation = r.gate.current.Load()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stop := context.AfterFunc(r.generation.inForce, func() { cancel(errSettingsChanged) })
	defer stop()
	if r.isPrompt() {
		remove := r.gate.prompts.add(r.payload, cancel)
		defer remove()
	}

	if err = r.preparePolicy(); err == nil {
		reply, err = r.judge(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return reply, err
}

func (r *request) preparePolicy() (err error) {
	var keepOutcome func(grantbook.Outcome)
	if r.gate.options.Record != nil {
		keepOutcome = func(o grantbook.Outcome) { r.outcome = o }
	}
	r.outcome.Project = r.generation.projectOf(r.worktree)
	r.policy, err = r.gate.policyFor(r.generation, r.payload, r.worktree, keepOutcome)
	return err
}

// judge looks at the call before it decides it, because deciding may ask the human.
func (r *request) judge(ctx context.Context) (agent.Reply, error) {
	verdict, err := r.policy.Evaluate(ctx, r.call)
	if err == nil && verdict.Decision != grantbook.Deny {
		if reply, isSettled := r.replyWithoutAsking(ctx, verdict); isSettled {
			r.outcome.Call, r.outcome.About, r.outcome.Verdict = r.call, r.policy.Describe(r.call), verdict
			return reply, nil
		}
	}
	r.wasAnswered = false // A deny that came between the two events wins.
	hadToWait := verdict.Decision == grantbook.Ask
	if verdict, err = r.policy.Decide(ctx, r.call); err != nil {
		return agent.Reply{}, err
	}
	if verdict.Allowed() && hadToWait {
		return r.replyAfterWaiting(ctx, verdict)
	}
	return r.replyOf(verdict), nil
}

// replyAfterWaiting gives an allow, unless the call's team has denied it in the meantime,
// or a grant has released a call that no grant may allow.
func (r *request) replyAfterWaiting(ctx context.Context, verdict grantbook.Verdict) (agent.Reply, error) {
	if err := r.preparePolicy(); err != nil {
		return agent.Reply{}, err
	}
	now, err := r.policy.Evaluate(ctx, r.call)
	if err != nil {
		return agent.Reply{}, err
	}
	if now.Decision == grantbook.Deny {
		r.outcome.Verdict = now
		return r.replyOf(now), nil
	}
	r.hasWaited = true
	if verdict.Source != grantbook.SourceAnswer {
		if why := r.whyNoGrantAllows(ctx); why != "" {
			return leftToAgent(why), nil
		}
	}
	return r.replyOf(verdict), nil
}

// replyOf gives a final verdict, and keeps the human's answer for the call's second event.
func (r *request) replyOf(v grantbook.Verdict) agent.Reply {
	if !v.Allowed() {
		return agent.Reply{Decision: agent.Deny, Reason: "grantbook: " + v.String()}
	}
	if v.Source == grantbook.SourceAnswer {
		r.first.allowed = r.payload.Fingerprint()
	}
	return agent.Reply{Decision: agent.Allow}
}
