// Package history says what is kept of a decision, and how decisions are found again.
// Package database keeps them on disk, and [Memory] keeps the latest without it.
//
// Package web imports this one, so it must not import SQLite.
package history

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// Decision is what an agent was told to do with a call.
type Decision string

// The decisions.
const (
	Allow     Decision = "allow"
	Deny      Decision = "deny"
	Ask       Decision = "ask"        // sent to the agent's own prompt
	NoOpinion Decision = "no-opinion" // left to the agent's own rules
)

// Entry is the decision on one call. Its text has no secrets, but it comes from a model, so
// escape it before showing it. Its JSON is a line of "grantbook log --json".
type Entry struct {
	// Number is set when the entry is recorded. A later entry has a higher one.
	Number int64 `json:"number,omitempty"`
	// Key is the same for both events of one call. An entry replaces an earlier one with
	// its Key, unless that is empty.
	Key string `json:"-"`

	Time     time.Time        `json:"time"`
	Agent    string           `json:"agent"`
	Project  string           `json:"project"`
	Dir      string           `json:"dir,omitempty"`
	Tool     string           `json:"tool"`
	Subject  string           `json:"subject,omitempty"`
	Decision Decision         `json:"decision"`
	Source   grantbook.Source `json:"source,omitempty"`
	Reason   string           `json:"reason,omitempty"` // what the agent was told
	Error    string           `json:"error,omitempty"`  // why there was no verdict
	Grants   []string         `json:"grants,omitempty"` // each that decided a part of the call
	By       string           `json:"by,omitempty"`     // who answered
	WaitedMS int64            `json:"waited_ms,omitempty"`

	CallID  string `json:"call_id,omitempty"`
	Label   string `json:"label,omitempty"`
	Sandbox bool   `json:"sandbox,omitempty"` // the call asked to leave its sandbox
	Rule    string `json:"rule,omitempty"`    // the rule or grant that decided, or the floor's note
	Grant   string `json:"grant,omitempty"`   // the ID of that grant
	Message string `json:"message,omitempty"` // the human's words, or why nobody answered
	Parts   []Part `json:"parts,omitempty"`   // of a call that was refused or asked
}

// Part is the decision on one command, path or URL of a call.
type Part struct {
	Part     string           `json:"part"` // such as: the command "npm publish"
	Decision Decision         `json:"decision"`
	Source   grantbook.Source `json:"source,omitempty"`
	Rule     string           `json:"rule,omitempty"`
	Grant    string           `json:"grant,omitempty"`
	Hint     string           `json:"hint,omitempty"`
}

// These bound the size of an entry. Texts are counted in bytes.
const (
	maxSubject  = 4 << 10
	maxSentence = 2 << 10
	maxPath     = 1 << 10
	maxGrants   = 32
	maxParts    = 16
)

// EntryOf returns what is kept of an outcome, at the present time.
func EntryOf(o grantbook.Outcome) Entry {
	e := Entry{
		Time:     time.Now(),
		Agent:    o.Agent,
		Project:  o.Project,
		Dir:      o.Call.Dir,
		Tool:     o.Call.Tool,
		Subject:  subjectOf(o),
		Decision: Deny,
		Grants:   o.GrantIDs,
		By:       o.By,
		WaitedMS: o.Waited.Milliseconds(),
		CallID:   o.Call.ID,
		Label:    o.Call.Label,
		Sandbox:  len(o.About.Sandbox) > 0,
		Parts:    partsOf(o.Parts),
	}
	switch v := o.Verdict; {
	case errors.Is(o.Err, context.Canceled):
		e.Error = "withdrawn before it was answered"
	case o.Err != nil:
		e.Error = o.Err.Error()
	default:
		e.Decision, e.Source, e.Reason = Decision(v.Decision), v.Source, v.String()
		e.Rule, e.Grant, e.Message = ruleOf(v), v.GrantID, v.Message
	}
	return e.Masked()
}

// Told returns the entry of a call whose agent was told something else than the policy's
// verdict. If the decision is another, the verdict's message no longer applies.
func (e Entry) Told(decision Decision, reason string) Entry {
	if decision != e.Decision {
		e.Message = ""
	}
	e.Decision, e.Reason = decision, keep(reason, maxSentence)
	return e
}

// Masked returns the entry as it may be kept: with no secret and no here-document's body,
// and of a bounded size. An entry that does not come from [EntryOf] needs it.
func (e Entry) Masked() Entry {
	e.Time = e.Time.UTC().Truncate(time.Millisecond)
	e.Project = shorten(e.Project, maxPath) // A filter must find it, so it is not masked.
	e.Dir = keep(e.Dir, maxPath)
	e.Subject = keep(secrets.DropHereDocuments(e.Subject), maxSubject)
	for _, name := range []*string{&e.Agent, &e.Tool, &e.By, &e.CallID, &e.Label} {
		*name = safe.Clip(secrets.Mask(*name))
	}
	for _, sentence := range []*string{&e.Reason, &e.Error, &e.Rule, &e.Message} {
		*sentence = keep(*sentence, maxSentence)
	}
	e.Grants = append([]string(nil), e.Grants[:min(len(e.Grants), maxGrants)]...)
	return e
}

// partsOf returns at most maxParts parts, in their order. Those that were allowed are the
// first to be left out, and those that were denied are the last.
func partsOf(verdicts []grantbook.Verdict) []Part {
	verdicts = slices.Clone(verdicts)
	for _, decision := range []grantbook.Decision{grantbook.Allow, grantbook.Ask, grantbook.Deny} {
		for i := len(verdicts) - 1; i >= 0 && len(verdicts) > maxParts; i-- {
			if verdicts[i].Decision == decision {
				verdicts = slices.Delete(verdicts, i, i+1)
			}
		}
	}
	var parts []Part
	for _, v := range verdicts {
		parts = append(parts, Part{
			Part: keep(v.Part, maxSentence), Decision: Decision(v.Decision), Source: v.Source,
			Rule: safe.Clip(secrets.Mask(ruleOf(v))), Grant: v.GrantID, Hint: keep(v.Hint, maxSentence),
		})
	}
	return parts
}

func ruleOf(v grantbook.Verdict) string {
	switch {
	case v.Rule == nil:
		return ""
	case v.Source == grantbook.SourceFloor:
		return v.Rule.Note
	}
	return rule.Rule(*v.Rule).Masked().String()
}

// keep masks a text, and only then shortens it, since a secret that was cut in two might
// not be found.
func keep(text string, maxBytes int) string { return shorten(secrets.Mask(text), maxBytes) }

func shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}
