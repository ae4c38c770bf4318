package grantbook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/judge/suggest"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// Call is an agent's call of a tool.
type Call struct {
	Tool      string
	Arguments json.RawMessage // one JSON object; empty or null means {}
	// Dir is where the call runs: its relative paths and shell lines start there. It is
	// measured from the root, so empty means the root.
	Dir string

	// ID and Label are kept in questions, outcomes and the log. Neither has a say in a
	// verdict, or in which calls share a [Group].
	ID    string // the caller's own, such as a trace's or the model's for this call
	Label string // what the agent is working on, shown on the question
}

// Description says what a call is about, as its policy read it by the catalog and
// [Params]. Its text comes from a model, so escape it before showing it.
type Description struct {
	// Subject has a line for each command, or for each file of a patch, or else for each
	// path, URL or search. It never has a file's text, and is empty if nothing is known.
	Subject string
	// Sandbox has "key: value" for each argument that asks to leave or widen a sandbox.
	Sandbox []string
	// CommandKeys and PathKeys name the arguments that hold commands and paths. Letter
	// case does not count, and dots lead into objects and lists.
	CommandKeys, PathKeys []string
	// IsPatch says that the tool takes a patch.
	IsPatch bool
}

// Source says what decided a call.
type Source string

// The sources of a verdict.
const (
	SourceFloor     Source = "floor"     // the danger floor
	SourceRule      Source = "rule"      // a static rule
	SourceGrant     Source = "grant"     // a grant in the book
	SourceAnswer    Source = "answer"    // the human, for this very call
	SourceDefault   Source = "default"   // nothing did: an Ask, or a Deny if nobody could answer
	SourceMalformed Source = "malformed" // the arguments cannot be read, or are past a limit
)

// Verdict is the decision on a call, with its reason. The zero value allows
// nothing.
type Verdict struct {
	Decision  Decision
	Source    Source
	Rule      *Rule  // the rule or grant that decided, if any; for the floor, a rule with its Note
	GrantID   string // of that grant
	Message   string // the human's words, why nobody could answer, or a deny that may apply beside the floor
	Suggested []Rule // on Ask: what "always allow" would remember
	OnceOnly  bool   // on Ask: no allow grant can settle this

	// What String tells besides. The wording may change between releases.
	Tool string // the call's
	Part string // unless allowed: the command, path or URL at fault, escaped
	Hint string // unless allowed: what to do instead, if anything is known
}

// Allowed reports whether the call may run.
func (v Verdict) Allowed() bool { return v.Decision == Allow }

// String returns one sentence of escaped text that a model or a person can act on. Secrets
// are masked in it, and in Message, Part and Hint, but not in Rule.
func (v Verdict) String() string {
	text := "the call"
	if v.Tool != "" {
		text = safe.Word(safe.Clip(v.Tool))
	}
	switch {
	case v.Decision == Allow:
		text += " is allowed" + v.by(" by ")
	case v.Decision == Deny:
		text += " is denied" + v.by(" by ")
	case v.Decision != Ask:
		return text + " has not been decided, and may not run"
	case v.OnceOnly && v.Rule != nil && v.Rule.Decision == Deny:
		text += " needs approval each time, because it may be denied" + v.by(" by ")
	case v.OnceOnly:
		text += " needs approval each time" + v.by(" under ")
	default:
		text += " needs approval" + v.by(" under ")
	}
	if v.Part != "" {
		text += " for " + v.Part
	}
	if reasons := v.reasons(); len(reasons) > 0 {
		text += ": " + safe.Text(strings.Join(reasons, "; "))
	}
	return text
}

// reasons returns the clauses that end the verdict's sentence.
func (v Verdict) reasons() []string {
	note := ""
	if v.Rule != nil {
		note = v.Rule.Note
	}
	clauses := []string{secrets.Mask(note), secrets.Mask(v.Message), cmp.Or(v.Hint, v.advice())}
	return slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
}

// by names what decided the call, after a preposition.
func (v Verdict) by(preposition string) string {
	switch {
	case v.Source == SourceFloor:
		return preposition + "the danger floor"
	case v.Source == SourceAnswer:
		return preposition + "the human"
	case v.Source == SourceMalformed:
		return " as malformed"
	case v.Rule != nil:
		return preposition + "the " + string(v.Source) + ` "` + v.ruleText() + `"`
	}
	return ""
}

// ruleText quotes the verdict's rule to a model. A rule that a person wrote may hold a secret.
func (v Verdict) ruleText() string { return safe.Clip(v.Rule.spec().Masked().String()) }

// advice is what a refusal says when nothing more particular is known.
func (v Verdict) advice() string {
	if v.Decision != Deny || v.Source == SourceMalformed || v.Source == SourceAnswer && v.Message != "" {
		return ""
	}
	return "do not retry it in another form: go on without it, or tell the human why it is needed"
}

// verdictOf reports the result on a call, without a suggestion.
func verdictOf(c *judge.ParsedCall, r judge.CallResult) Verdict {
	var v Verdict
	v.set(c.Tool, c, &r)
	return v
}

// verdictWithSuggestion reports a call whose actions have the given results.
func verdictWithSuggestion(c *judge.ParsedCall, results []judge.ActionResult) Verdict {
	v := verdictOf(c, judge.Strongest(results))
	if v.Decision == Ask {
		v.Suggested = copyRules(c.Suggest(suggest.Allow, results))
	}
	return v
}

// set is verdictOf for the path that unblocks a fleet; see wait.go. It fills in a
// zero Verdict in place, and for an allow it does not read c.
func (v *Verdict) set(tool string, c *judge.ParsedCall, r *judge.CallResult) {
	v.setRule(tool, r)
	if r.Strength != match.Allow {
		v.setNotAllowed(c, r, c.Secrets())
	}
}

// setRule fills in a zero Verdict as an allow, by the rule or grant that decided.
func (v *Verdict) setRule(tool string, r *judge.CallResult) {
	v.Decision, v.Source, v.Tool = Allow, SourceDefault, tool
	if r.Rule != nil {
		v.Source = SourceRule
		if r.Origin == judge.FromGrant {
			v.Source = SourceGrant
		}
		v.GrantID = r.Rule.Spec.ID
		v.Rule = new(Rule)
		v.Rule.copyFrom(&r.Rule.Spec.Rule)
	}
}

// setGranted fills in a zero Verdict for a call that a grant allows. The verdict keeps
// rule, so the caller must pass a copy that nothing else uses.
func (v *Verdict) setGranted(tool, grantID string, rule *Rule) {
	v.Decision, v.Source, v.Tool = Allow, SourceGrant, tool
	v.GrantID, v.Rule = grantID, rule
}

// setNotAllowed completes the verdict for a deny or an ask.
func (v *Verdict) setNotAllowed(c *judge.ParsedCall, r *judge.CallResult, known call.Secrets) {
	v.Decision = Deny
	if r.Asks() {
		v.Decision = Ask
		v.OnceOnly = r.Strength == match.Danger
	}
	if r.Origin == judge.FromMalformed {
		v.Source, v.Message = SourceMalformed, "an argument that a rule or a grant reads occurs twice; give each key once"
		return
	}
	v.Part, v.Hint = c.Explain(*r, known)
	switch anyPath := c.AnyPathDenyMayApply(*r); {
	case anyPath && r.Reason == nil:
		// The hint becomes part of the note, because the human needs its cause too.
		v.setByFloor("any deny of a path may apply, because " + v.Hint)
		v.GrantID, v.Hint = "", ""
	case anyPath:
		v.Message = "a path cannot be checked, so any deny of a path may apply too"
		v.setByFloor(r.Reason.Note)
	case r.Reason != nil:
		if v.Rule != nil {
			v.Message = "the " + string(v.Source) + ` "` + v.ruleText() + `" may apply too`
		}
		v.setByFloor(r.Reason.Note)
	}
	if v.Source == SourceFloor && r.Origin != judge.FromGuard {
		v.Rule.Severity = Danger
	}
}

// setByFloor puts the floor, with its reason, in the place of any rule.
func (v *Verdict) setByFloor(note string) {
	v.Source, v.Rule = SourceFloor, &Rule{Tool: "*", Decision: v.Decision, Note: note}
}

// unanswered returns the refusal that an Ask becomes when it gets no answer.
func (v Verdict) unanswered(why string) Verdict {
	if v.Rule != nil && v.Rule.Note != "" {
		why += " (" + v.Rule.Note + ")"
	}
	return Verdict{Decision: Deny, Source: SourceDefault, Message: secrets.Mask(why), Tool: v.Tool, Part: v.Part, Hint: v.Hint}
}

// These three are not inlined, to keep the frames of a waiting call small. See wait.go.

//go:noinline
func (v *Verdict) setWaitedTooLong(c *judge.ParsedCall, asked judge.CallResult, limit time.Duration) {
	*v = verdictOf(c, asked).unanswered("it needs approval, and nobody answered within " + limit.String())
}

//go:noinline
func (v *Verdict) setNoHuman() { *v = v.unanswered("it needs approval, and there is no human to ask") }

//go:noinline
func (v *Verdict) setMalformed(tool string, why error) { *v = malformed(tool, why) }

func malformed(tool string, why error) Verdict {
	return Verdict{Decision: Deny, Source: SourceMalformed, Message: secrets.Mask(why.Error()), Tool: tool}
}

// verdictsByAction reports each part of a call, apart from those that need no
// allow and that no rule restricts. A command that touches several paths is one part.
func verdictsByAction(c *judge.ParsedCall, results []judge.ActionResult) []Verdict {
	var verdicts []Verdict
	known := c.Secrets()
	for start, end := 0, 0; start < len(results); start = end {
		end = start + 1
		for end < len(results) && c.Actions[end].Continues {
			end++
		}
		result := judge.Strongest(results[start:end])
		result.Action += start
		if c.Actions[start].Optional && result.Strength == match.Allow {
			continue
		}
		var v Verdict
		v.setRule(c.Tool, &result)
		if result.Strength != match.Allow {
			v.setNotAllowed(c, &result, known)
		}
		if result.Strength < match.Danger { // A refusal or a danger has named the word at fault.
			v.Part = known.Describe(&c.Actions[start])
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}
