package agent

import (
	"cmp"

	"github.com/grantbook/grantbook/internal/safe"
)

// Decision is what a hook tells its agent.
type Decision string

// The decisions. Any other value, the zero one included, is written as Deny.
const (
	Allow Decision = "allow"
	Deny  Decision = "deny"
	// Prompt sends the call to the agent's own prompt. Only Claude Code can be told
	// that safely, so for the others it is written as Deny.
	Prompt Decision = "prompt"
	// NoOpinion leaves the call to the agent's own rules.
	NoOpinion Decision = "no-opinion"
)

// Reply is the answer to a payload.
type Reply struct {
	Decision Decision `json:"decision"`
	// Reason is for the model, or with Prompt for the human.
	Reason string `json:"reason"`
}

// Refusal returns the reply to a call that could not be judged.
func Refusal(why error) Reply {
	return Reply{Deny, "grantbook could not judge this call, so it was not run: " + why.Error() +
		"; do not work around this, but tell the human"}
}

// Codex lets a call run if a deny has a key that it does not know, so these types have
// only the keys that were seen to work.
type (
	hookOutput struct {
		Specific specificOutput `json:"hookSpecificOutput"`
	}
	specificOutput struct {
		Event      Event            `json:"hookEventName"`
		Permission string           `json:"permissionDecision,omitempty"`
		Reason     string           `json:"permissionDecisionReason,omitempty"`
		Decision   *requestDecision `json:"decision,omitempty"`
	}
	requestDecision struct {
		Behavior Decision `json:"behavior"`
		Message  string   `json:"message,omitempty"`
	}
	geminiOutput struct {
		Decision Decision `json:"decision"`
		Reason   string   `json:"reason,omitempty"`
	}
)

// Encode returns what the hook prints, with exit status 0, to give a reply to this
// payload. It is empty where the agent's own rules are to decide.
func (p *Payload) Encode(r Reply) ([]byte, error) {
	decision := p.expressible(r.Decision)
	if decision == NoOpinion {
		return nil, nil
	}
	reason := ""
	if decision != Allow {
		// Codex also lets a call run if a deny has no reason.
		reason = safe.Text(cmp.Or(r.Reason, "grantbook denied this call"))
	}
	var line []byte
	var err error
	switch {
	case p.Event == BeforeTool:
		line, err = safe.Marshal(geminiOutput{decision, reason})
	case p.Event == PermissionRequest:
		line, err = safe.Marshal(hookOutput{specificOutput{Event: p.Event, Decision: &requestDecision{decision, reason}}})
	case decision == Prompt:
		line, err = safe.Marshal(hookOutput{specificOutput{Event: p.Event, Permission: "ask", Reason: reason}})
	default:
		line, err = safe.Marshal(hookOutput{specificOutput{Event: p.Event, Permission: string(decision), Reason: reason}})
	}
	return append(line, '\n'), err
}

// expressible returns the decision that has the wanted effect on this agent at this event.
func (p *Payload) expressible(wanted Decision) Decision {
	switch {
	case wanted == Allow && p.Kind == Codex && p.Event == PreToolUse:
		return NoOpinion // Codex reports an allow here as a failed hook.
	case wanted == Prompt && p.Kind == Claude && p.Event == PermissionRequest:
		return NoOpinion // Its prompt is already showing.
	case wanted == Allow, wanted == NoOpinion, wanted == Prompt && p.Kind == Claude:
		return wanted
	}
	// Told to ask, Codex runs the call, and Gemini CLI hangs if it has no terminal.
	return Deny
}
