package agent

import (
	"cmp"
	"slices"

	"github.com/grantbook/grantbook/internal/safe"
)

// Decision is what a hook tells its agent.
type Decision string

// The decisions. Any other value, the zero one included, is written as Deny.
const (
	Allow Decision = "allow"
	Deny  Decision = "deny"
	// Prompt sends the call to the agent's own prompt. It is written as Deny unless
	// the agent's Program has CanPrompt.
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

// Encode returns what the hook prints, with exit status 0, to give a reply to this
// payload. It is empty where the agent's own rules are to decide.
func (p *Payload) Encode(r Reply) ([]byte, error) {
	// Codex lets a call run if a deny has no reason.
	decision, reason := Deny, safe.Text(cmp.Or(r.Reason, "grantbook denied this call"))
	switch {
	case r.Decision == NoOpinion, slices.Contains(p.program.Notices, p.Event):
		return nil, nil
	case r.Decision == Allow && p.program.mayDeny != nil && p.program.mayDeny(p, Environment()):
		return nil, nil
	case r.Decision == Allow:
		decision, reason = Allow, ""
	case r.Decision == Prompt && p.program.CanPrompt:
		decision = Prompt
	}
	output := p.program.encode(p.Event, decision, reason)
	if output == nil {
		return nil, nil
	}
	line, err := safe.Marshal(output)
	return append(line, '\n'), err
}
