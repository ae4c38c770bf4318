package gate

import (
	"context"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
)

// A request is one payload on its way to a reply.
type request struct {
	gate    *Gate
	payload *agent.Payload
	policy  *grantbook.Policy // of the payload's agent, in its checkout
	call    grantbook.Call
}

func (r *request) judge(ctx context.Context) (agent.Reply, error) {
	reply, isSettled, err := r.replyWithoutAsking(ctx)
	if isSettled || err != nil {
		return reply, err
	}
	verdict, err := r.decide(ctx)
	if err != nil {
		return agent.Reply{}, err
	}
	wasAsked := verdict.Source == grantbook.SourceAnswer
	if wasAsked && r.payload.Event == agent.PreToolUse {
		r.gate.rememberAnswer(r.payload, verdict)
	}
	if verdict.Allowed() && !wasAsked && r.payload.EditsWhilePlanning() {
		return agent.Reply{Decision: agent.NoOpinion}, nil
	}
	return replyOf(verdict), nil
}

// replyWithoutAsking settles the calls about which the human is not to be asked: one that
// was just allowed, a dialog, and bookkeeping that no rule speaks of. A deny holds for
// these too, and is left for decide to report.
func (r *request) replyWithoutAsking(ctx context.Context) (reply agent.Reply, isSettled bool, err error) {
	p := r.payload
	wasAnswered := false
	if p.Event == agent.PermissionRequest {
		wasAnswered = r.gate.takeAnswer(p)
	}
	if !wasAnswered && !p.IsDialog() && !p.IsBookkeeping() {
		return agent.Reply{}, false, nil
	}
	verdict, err := r.policy.Evaluate(ctx, r.call)
	hasNoRule := verdict.Decision == grantbook.Ask && verdict.Source == grantbook.SourceDefault
	switch {
	case err != nil || verdict.Decision == grantbook.Deny:
		return agent.Reply{}, false, err
	case wasAnswered:
		return agent.Reply{Decision: agent.Allow}, true, nil
	case p.IsDialog() || hasNoRule:
		return agent.Reply{Decision: agent.NoOpinion}, true, nil
	}
	return agent.Reply{}, false, nil
}

// decide is Decide, but returns an Ask if the agent's own prompt is to ask.
func (r *request) decide(ctx context.Context) (grantbook.Verdict, error) {
	if r.gate.options.MayPrompt {
		verdict, err := r.policy.Evaluate(ctx, r.call)
		if err != nil || verdict.Decision == grantbook.Ask {
			return verdict, err
		}
	}
	return r.policy.Decide(ctx, r.call)
}

func replyOf(v grantbook.Verdict) agent.Reply {
	switch v.Decision {
	case grantbook.Allow:
		return agent.Reply{Decision: agent.Allow}
	case grantbook.Ask:
		return agent.Reply{Decision: agent.Prompt, Reason: "grantbook: " + v.String()}
	}
	return agent.Reply{Decision: agent.Deny, Reason: "grantbook: " + v.String()}
}
