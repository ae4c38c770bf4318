package grantbook

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/grantbook/grantbook/internal/safe"
)

// logDecision writes the record of one decision. It names a grant by its ID
// alone and leaves out the message, because either may quote a call's arguments.
func (p *Policy) logDecision(ctx context.Context, tool string, v *Verdict, err error) {
	if !p.logger.Enabled(ctx, slog.LevelInfo) {
		return
	}
	attrs := []slog.Attr{slog.String("agent", safe.Text(p.agent)), slog.String("tool", safe.Text(safe.Clip(tool)))}
	if err != nil {
		attrs = append(attrs, slog.String("error", safe.Text(err.Error())))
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
	p.logger.LogAttrs(ctx, slog.LevelInfo, "decision", attrs...)
}

// logPanic, when deferred, recovers from a panic in the named callback and logs
// it. A policy with no logger uses the default one, so that the panic is never lost.
func (p *Policy) logPanic(callback string) {
	if r := recover(); r != nil {
		cmp.Or(p.logger, slog.Default()).Error(callback+" panicked", "agent", safe.Text(p.agent), "panic", safe.Text(fmt.Sprint(r)))
	}
}
