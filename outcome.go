package grantbook

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/safe"
)

// Outcome is what came of one Decide or Resolve. It shares no memory with the caller.
type Outcome struct {
	Agent, Project string
	Call           Call
	About          Description
	Verdict        Verdict
	Err            error
	GrantIDs       []string      // every grant that decided one of its actions
	By             string        // who answered, if it was asked
	Waited         time.Duration // zero unless it waited for the human
}

// A trail collects what an Outcome needs while a call is decided. If nobody listens the
// trail is nil, and its methods do nothing.
type trail struct {
	grantIDs     []string
	by           string
	waitingSince time.Time
}

func (p *Policy) newTrail() *trail {
	if p.onDecision == nil && p.logger == nil {
		return nil
	}
	return &trail{}
}

// startOver forgets an answer that no longer counts.
func (t *trail) startOver() {
	if t != nil {
		t.grantIDs, t.by = nil, ""
	}
}

func (t *trail) noteWaiting() {
	if t != nil && t.waitingSince.IsZero() {
		t.waitingSince = time.Now()
	}
}

func (t *trail) noteAnswer(o *answerOutcome) {
	if t != nil && o.noAnswer == nil {
		t.by = o.answer.By
	}
}

func (t *trail) noteResults(results []judge.ActionResult) {
	if t == nil {
		return
	}
	for _, r := range results {
		if r.Origin == judge.FromGrant && !slices.Contains(t.grantIDs, r.Rule.Spec.ID) {
			t.grantIDs = append(t.grantIDs, r.Rule.Spec.ID)
		}
	}
}

// reportDecision tells the log and OnDecision of a decision.
func (p *Policy) reportDecision(ctx context.Context, c *Call, v *Verdict, err error, t *trail) {
	o := Outcome{Agent: p.agent, Project: p.static.Project(), Call: *c, Verdict: *v, Err: err, By: t.by}
	if err == nil {
		o.GrantIDs = t.grantIDs
	}
	if !t.waitingSince.IsZero() {
		o.Waited = time.Since(t.waitingSince)
	}
	if p.logger != nil {
		p.logDecision(ctx, &o)
	}
	if p.onDecision == nil {
		return
	}
	o.Call.Arguments = bytes.Clone(c.Arguments)
	o.About = Description(p.static.Describe(c.Tool, c.Arguments))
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
	if !p.logger.Enabled(ctx, slog.LevelInfo) {
		return
	}
	v := &o.Verdict
	attrs := []slog.Attr{slog.String("agent", safe.Text(o.Agent)), slog.String("tool", safe.Text(safe.Clip(o.Call.Tool)))}
	if o.Err != nil {
		attrs = append(attrs, slog.String("error", safe.Text(o.Err.Error())))
	} else {
		attrs = append(attrs, slog.String("decision", string(v.Decision)), slog.String("source", string(v.Source)))
	}
	switch {
	case v.GrantID != "":
		attrs = append(attrs, slog.String("grant", safe.Text(v.GrantID)))
	case v.Source == SourceFloor:
		attrs = append(attrs, slog.String("rule", v.Rule.Note))
	case v.Source == SourceRule:
		attrs = append(attrs, slog.String("rule", v.Rule.String()))
	}
	p.logger.LogAttrs(ctx, slog.LevelInfo, "decision", appendDetails(attrs, o)...)
}

// appendDetails appends the keys that only some records have.
func appendDetails(attrs []slog.Attr, o *Outcome) []slog.Attr {
	if o.Project != "" {
		attrs = append(attrs, slog.String("project", safe.Text(o.Project)))
	}
	if len(o.GrantIDs) > 0 {
		ids := make([]string, len(o.GrantIDs))
		for i, id := range o.GrantIDs {
			ids[i] = safe.Text(id)
		}
		attrs = append(attrs, slog.Any("grants", ids))
	}
	if o.By != "" {
		attrs = append(attrs, slog.String("by", safe.Text(safe.Clip(o.By))))
	}
	if o.Waited > 0 {
		attrs = append(attrs, slog.Duration("waited", o.Waited))
	}
	return attrs
}

// logPanic, when deferred, recovers from a panic in the named callback and logs
// it. A policy with no logger uses the default one, so that the panic is never lost.
func (p *Policy) logPanic(callback string) {
	if r := recover(); r != nil {
		cmp.Or(p.logger, slog.Default()).Error(callback+" panicked", "agent", safe.Text(p.agent), "panic", safe.Text(fmt.Sprint(r)))
	}
}
