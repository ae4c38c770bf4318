package judge

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/shell"
	"github.com/grantbook/grantbook/internal/spec"
	"github.com/grantbook/grantbook/internal/suggest"
)

// Hint tells the model what to do instead of an action that was not allowed. It
// is empty if nothing is known.
func (c *ParsedCall) Hint(r CallResult) string {
	a := &c.Actions[r.Action]
	switch {
	case r.Rule != nil:
		return r.Rule.Hint(&c.Call, a)
	case a.IsCommand() && a.Shell.Kind == shell.Unreadable:
		return match.UnreadableCommandHint(a.Shell)
	case r.Row != nil:
		return r.Row.Hint
	case !a.IsCommand():
		return match.PathHint(a.Paths)
	case len(a.Shell.Line.Env) > 0:
		return "the line sets " + safe.Text(safe.Clip(strings.Join(a.Shell.Line.Env, " "))) + ", which an allow must accept too"
	}
	return ""
}

// Suggest returns valid rules that cover all the actions that still ask. It
// returns none if one of those actions has no narrow rule.
func (c *ParsedCall) Suggest(purpose suggest.Purpose, results []ActionResult) []spec.Rule {
	var asking []*call.Action
	for i, result := range results {
		if result.Asks() {
			asking = append(asking, &c.Actions[i])
		}
	}
	decision := spec.Allow
	if purpose == suggest.Deny {
		decision = spec.Deny
	}
	onceOnly := Strongest(results).Strength == match.Danger
	var rules []spec.Rule
	seen := map[string]bool{}
	for _, s := range suggest.For(purpose, &c.Call, asking, onceOnly) {
		r := spec.Rule{
			Tool: c.Tool, Decision: decision, Under: s.Under, Host: s.Host,
			Command: s.Command, Args: s.Args, Env: s.Env, Exact: s.Exact,
		}
		text := r.String()
		if seen[text] {
			continue
		}
		seen[text] = true
		if _, problem := match.Compile(spec.Grant{Rule: r}); problem != nil {
			return nil
		}
		rules = append(rules, r)
	}
	return rules
}
