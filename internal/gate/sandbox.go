package gate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
)

// askAboutEscape makes the human see a command leave its sandbox.
var askAboutEscape = grantbook.Rule{
	Tool: "*", Decision: grantbook.Ask, Severity: grantbook.Danger,
	Note: "it leaves the agent's sandbox, and what allows it does not say that it may",
}

// decide returns the verdict on the call.
//
// A policy lets a rule such as "allow Bash" cover a command that leaves its sandbox, but
// whoever wrote that rule was not shown that. Such a call is asked about each time.
func (r *request) decide(ctx context.Context) (grantbook.Verdict, error) {
	isUnseen, err := r.escapesUnseen(ctx)
	if err != nil {
		return grantbook.Verdict{}, err
	}
	if !isUnseen {
		verdict, err := r.decideBy(ctx, r.policy)
		if err != nil || !verdict.Allowed() || verdict.Source == grantbook.SourceAnswer {
			return verdict, err
		}
		// The rule may have come while the call waited.
		isUnseen, err = r.escapesUnseen(ctx)
		if err != nil || !isUnseen {
			return verdict, err
		}
	}
	strict, err := r.policy.NewChild(&grantbook.ChildOptions{Agent: r.payload.AgentName(), Rules: []grantbook.Rule{askAboutEscape}})
	if err != nil {
		return grantbook.Verdict{}, err
	}
	return r.decideBy(ctx, strict)
}

// escapesUnseen reports whether the call is allowed, but by a rule that does not name
// one of its escapes.
func (r *request) escapesUnseen(ctx context.Context) (bool, error) {
	escapes := r.payload.Escapes()
	if len(escapes) == 0 {
		return false, nil
	}
	parts, err := r.policy.Explain(ctx, r.call)
	if err != nil {
		return false, err
	}
	isUnseen := false
	for _, part := range parts {
		if !part.Allowed() {
			return false, nil
		}
		isUnseen = isUnseen || !namesAll(part.Rule, escapes)
	}
	return isUnseen, nil
}

// namesAll reports whether a rule has each of the keys in its "where".
func namesAll(rule *grantbook.Rule, keys []string) bool {
	if rule == nil {
		return false
	}
	named := slices.Collect(maps.Keys(rule.Where))
	for _, key := range keys {
		if !slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(name, key) }) {
			return false
		}
	}
	return true
}
