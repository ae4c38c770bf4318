package judge

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/judge/suggest"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// Explain returns the part of the call at fault, escaped, and what the model can do instead
// of an action that was not allowed. Either is empty if nothing is known. Neither has a secret.
func (c *ParsedCall) Explain(r CallResult, known call.Secrets) (part, hint string) {
	a := &c.Actions[r.Action]
	word := ""
	switch {
	case r.Origin == FromFloor:
		word, hint = c.checkFloor(a, nil).Word, r.Reason.Hint
		if a.IsCommand() && a.Shell.Kind == shell.Unreadable {
			hint = match.UnreadableCommandHint(a.Shell)
		}
	case r.Origin == FromGuard:
		hint = r.Reason.Hint
	case r.Rule != nil:
		word, hint = r.Rule.Explain(c.Of(a), a)
		hint = cmp.Or(hint, c.unknownToolHint(a, r.Rule))
	default:
		hint = cmp.Or(c.whyNoAllow(a), c.unknownToolHint(a, nil))
	}
	part = known.Describe(a)
	if word != "" && a.Shell != nil {
		if quoted := safe.Quote(safe.Clip(maskWord(a.Shell, word, known))); !strings.Contains(part, quoted) {
			part = quoted + " in " + part
		}
	}
	return part, secrets.Mask(hint)
}

// AnyPathDenyMayApply reports whether a result's rule is a deny in doubt that stands for all
// the denies of a path, so that naming it would mislead.
func (c *ParsedCall) AnyPathDenyMayApply(r CallResult) bool {
	a := &c.Actions[r.Action]
	return r.Asks() && r.Rule != nil && r.Rule.Strength == match.Deny && r.Rule.FiresLikeAnyPathRule(c.Of(a), a)
}

// maskWord masks a word of a command, or a path that was made of one.
func maskWord(cmd *shell.Command, word string, known call.Secrets) string {
	for i, masked := range known.MaskWords(cmd) {
		if whole := cmd.Words[i].Text; masked != whole && (strings.Contains(whole, word) || strings.HasSuffix(word, "/"+whole)) {
			return masked
		}
	}
	return known.Mask(word)
}

// whyNoAllow says what keeps an action from the allows that might seem to cover it.
func (c *ParsedCall) whyNoAllow(a *call.Action) string {
	switch {
	case len(c.Of(a).Escapes) > 0:
		return "the call asks to leave its sandbox, which an allow must name in its \"where\""
	case !a.IsCommand():
		return match.PathHint(a.Paths)
	case len(a.Shell.Line.Env) > 0:
		env := rule.Rule{Env: a.Shell.Line.Env}.Masked().Env
		return "the line sets " + safe.Text(safe.Clip(strings.Join(env, " "))) + ", which an allow must accept too"
	}
	return match.PathHint(a.Touched)
}

// Suggestions are the rules for each kind of "always" that a question offers.
type Suggestions struct {
	Allow, Deny []rule.Rule
	Wider       []rule.Rule // nil if the question is once-only, or if Allow is empty or the same
}

// Suggestions returns the choices for a call that asks.
func (c *ParsedCall) Suggestions(results []ActionResult) Suggestions {
	s := Suggestions{Allow: c.Suggest(suggest.Allow, results), Deny: c.Suggest(suggest.Deny, results)}
	if len(s.Allow) == 0 || Strongest(results).Strength == match.Danger {
		return s
	}
	if wider := c.Suggest(suggest.Wider, results); !reflect.DeepEqual(wider, s.Allow) {
		s.Wider = wider
	}
	return s
}

// Suggest returns valid rules that cover all the actions that still ask. It
// returns none if one of those actions has no narrow rule.
func (c *ParsedCall) Suggest(purpose suggest.Purpose, results []ActionResult) []rule.Rule {
	var written []rule.Rule
	for _, r := range c.suggest(purpose, results) {
		written = append(written, r.Spec.Rule)
	}
	return written
}

func (c *ParsedCall) suggest(purpose suggest.Purpose, results []ActionResult) []*match.Rule {
	var asking []*call.Action
	for i, result := range results {
		if result.Asks() {
			asking = append(asking, &c.Actions[i])
		}
	}
	return suggest.For(purpose, &c.Call, asking, Strongest(results).Strength == match.Danger)
}
