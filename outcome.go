package grantbook

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/secrets"
	"github.com/grantbook/grantbook/internal/state"
)

// Outcome is what came of one Decide or Resolve. It shares no memory with the caller.
type Outcome struct {
	Agent, Project string
	Call           Call
	About          Description
	Verdict        Verdict
	Err            error
	GrantIDs       []string      // every grant that decided one of its actions
	GrantedBy      []string      // the By of those grants that have one, each name once
	By             string        // who answered, if it was asked
	Waited         time.Duration // zero unless it waited for the human
	// Parts has a verdict for each part of a call that was refused or that needed the
	// human, as from [Policy.Explain]. It is nil for a call that was allowed at once.
	Parts []Verdict
}

// A trail collects what an Outcome needs while a call is decided. If nobody listens the
// trail is nil, and its methods do nothing.
type trail struct {
	grantIDs     []string
	grantedBy    []string
	by           string
	waitingSince time.Time
	wantsParts   bool // the log has no use for them
	parts        []Verdict
}

func (p *Policy) newTrail() *trail {
	if p.onDecision == nil && p.logger == nil {
		return nil
	}
	return &trail{wantsParts: p.onDecision != nil}
}

// startOver forgets an answer that no longer counts.
func (t *trail) startOver() {
	if t != nil {
		t.grantIDs, t.grantedBy, t.by = nil, nil, ""
	}
}

// noteWaiting must come before the actor gets the waiter. The parts that it notes stand
// if the call gets no answer.
func (t *trail) noteWaiting(w *state.Waiter) {
	if t == nil {
		return
	}
	if t.waitingSince.IsZero() {
		t.waitingSince = time.Now()
	}
	t.noteParts(w.Call, w.Results)
}

func (t *trail) noteAnswer(o *answerOutcome) {
	if t != nil && o.noAnswer == nil {
		t.by = o.answer.By
	}
}

func (t *trail) noteResults(c *judge.ParsedCall, results []judge.ActionResult) {
	if t == nil {
		return
	}
	for _, r := range results {
		if r.Origin == judge.FromGrant {
			t.grantIDs, t.grantedBy = appendNew(t.grantIDs, r.Rule.Spec.ID), appendNew(t.grantedBy, r.Rule.Spec.By)
		}
	}
	t.noteParts(c, results)
}

func (t *trail) noteParts(c *judge.ParsedCall, results []judge.ActionResult) {
	if t == nil || !t.wantsParts {
		return
	}
	if wasAsked := t.parts != nil; wasAsked || judge.Strongest(results).Strength != match.Allow {
		t.parts = verdictsByAction(c, results)
	}
}

// appendNew appends a text, unless it is empty or the list has it.
func appendNew(list []string, text string) []string {
	if text == "" || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

// reportDecision tells the log and OnDecision of a decision.
func (p *Policy) reportDecision(ctx context.Context, c *Call, v *Verdict, err error, t *trail) {
	o := Outcome{Agent: p.agent, Project: p.static.Project(), Call: *c, Verdict: *v, Err: err, By: t.by, Parts: t.parts}
	if err == nil {
		o.GrantIDs, o.GrantedBy = t.grantIDs, t.grantedBy
	}
	if !t.waitingSince.IsZero() {
		o.Waited = time.Since(t.waitingSince)
	}
	isLogged := p.logger != nil && p.logger.Enabled(ctx, slog.LevelInfo)
	if isLogged || p.onDecision != nil {
		o.About = Description(p.static.Describe(c.Tool, c.Arguments))
	}
	if isLogged {
		p.logDecision(ctx, &o)
	}
	if p.onDecision == nil {
		return
	}
	o.Call.Arguments = bytes.Clone(c.Arguments)
	if v.Rule != nil {
		o.Verdict.Rule = new(Rule)
		o.Verdict.Rule.copyFrom(new(v.Rule.spec()))
	}
	defer p.logPanic("OnDecision")
	p.onDecision(o)
}

// logDecision writes the record of one decision. It names a grant by its ID
// alone and leaves out the message, because either may quote a call's arguments.
func (p *Policy) logDecision(ctx context.Context, o *Outcome) {
	v := &o.Verdict
	attrs := []slog.Attr{slog.String("agent", safe.Text(o.Agent)), slog.String("tool", safe.Text(safe.Clip(o.Call.Tool)))}
	if o.Err != nil {
		attrs = append(attrs, slog.String("error", safe.Text(secrets.Mask(o.Err.Error()))))
	} else {
		attrs = append(attrs, slog.String("decision", string(v.Decision)), slog.String("source", string(v.Source)))
	}
	switch {
	case v.GrantID != "":
		attrs = append(attrs, slog.String("grant", safe.Text(v.GrantID)))
	case v.Source == SourceFloor:
		attrs = append(attrs, slog.String("rule", v.Rule.Note))
	case v.Source == SourceRule:
		attrs = append(attrs, slog.String("rule", v.Rule.spec().Masked().String()))
	}
	p.logger.LogAttrs(ctx, slog.LevelInfo, "decision", appendDetails(attrs, o)...)
}

// appendDetails appends the keys that only some records have.
func appendDetails(attrs []slog.Attr, o *Outcome) []slog.Attr {
	addText := func(key, text string) {
		if text != "" {
			attrs = append(attrs, slog.String(key, safe.Text(text)))
		}
	}
	addList := func(key string, list []string) {
		var escaped []string
		for _, text := range list {
			escaped = append(escaped, safe.Text(safe.Clip(text)))
		}
		if escaped != nil {
			attrs = append(attrs, slog.Any(key, escaped))
		}
	}
	addText("subject", loggedSubject(o.About.Subject))
	addText("id", safe.Clip(o.Call.ID))
	addText("label", safe.Clip(secrets.Mask(o.Call.Label)))
	addText("project", o.Project)
	addList("grants", o.GrantIDs)
	addList("granted_by", o.GrantedBy)
	addText("by", safe.Clip(o.By))
	if o.Waited > 0 {
		attrs = append(attrs, slog.Duration("waited", o.Waited))
	}
	return attrs
}

// loggedSubject masks a subject, and only then shortens it, since a secret that was cut
// in two might not be found.
func loggedSubject(subject string) string {
	const maxBytes = 4 << 10
	subject = secrets.Mask(secrets.DropHereDocuments(subject))
	if len(subject) > maxBytes {
		return strings.ToValidUTF8(subject[:maxBytes], "") + "…"
	}
	return subject
}

// logPanic, when deferred, recovers from a panic in the named callback and logs
// it. A policy with no logger uses the default one, so that the panic is never lost.
func (p *Policy) logPanic(callback string) {
	if r := recover(); r != nil {
		cmp.Or(p.logger, slog.Default()).Error(callback+" panicked", "agent", safe.Text(p.agent), "panic", safe.Text(fmt.Sprint(r)))
	}
}
