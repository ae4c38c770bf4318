package grantbook

import (
	"cmp"
	"encoding/json"

	"github.com/grantbook/grantbook/internal/safe"
)

// Call is an agent's call of a tool.
type Call struct {
	Tool      string
	Arguments json.RawMessage // one JSON object; empty or null means {}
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
	Message   string // the human's words, or why nobody could answer
	Suggested []Rule // on Ask: what "always allow" would remember
	OnceOnly  bool   // on Ask: no allow grant can settle this

	// What String tells besides. The wording may change between releases.
	Tool string // the call's
	Part string // unless allowed: the command, path or URL at fault, escaped
	Hint string // unless allowed: what to do instead, if anything is known
}

// Allowed reports whether the call may run.
func (v Verdict) Allowed() bool { return v.Decision == Allow }

// String returns one sentence of escaped text that a model or a person can act on.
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
	case v.OnceOnly:
		text += " needs approval each time" + v.by(" under ")
	default:
		text += " needs approval" + v.by(" under ")
	}
	if v.Part != "" {
		text += " for " + v.Part
	}
	note, separator := "", ": "
	if v.Rule != nil {
		note = v.Rule.Note
	}
	for _, clause := range [...]string{note, v.Message, cmp.Or(v.Hint, v.advice())} {
		if clause != "" {
			text, separator = text+separator+safe.Text(clause), "; "
		}
	}
	return text
}

func (v Verdict) by(preposition string) string {
	switch {
	case v.Source == SourceFloor:
		return preposition + "the danger floor"
	case v.Source == SourceAnswer:
		return preposition + "the human"
	case v.Source == SourceMalformed:
		return " as malformed"
	case v.Rule != nil:
		return preposition + "the " + string(v.Source) + ` "` + safe.Clip(v.Rule.String()) + `"`
	}
	return ""
}

// advice is what a refusal says when nothing more particular is known.
func (v Verdict) advice() string {
	if v.Decision != Deny || v.Source == SourceMalformed || v.Source == SourceAnswer && v.Message != "" {
		return ""
	}
	return "do not retry it in another form: go on without it, or tell the human why it is needed"
}
