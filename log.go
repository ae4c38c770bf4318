package grantbook

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/grantbook/grantbook/internal/safe"
)

// logger writes a policy's records. Its Logger may be nil.
type logger struct{ *slog.Logger }

// decision logs a grant by its ID alone, and no message: either may quote a
// call's arguments.
func (l logger) decision(ctx context.Context, agent, tool string, v *Verdict, err error) {
	if !l.Enabled(ctx, slog.LevelInfo) {
		return
	}
	attrs := []slog.Attr{slog.String("agent", safe.Text(agent)), slog.String("tool", safe.Text(safe.Clip(tool)))}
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
	l.LogAttrs(ctx, slog.LevelInfo, "decision", attrs...)
}

// guarded calls onGrant. A panic there is logged, on the default logger if need
// be: the goroutine is ours, so the program could not recover it.
func (l logger) guarded(agent string, onGrant func(Event), event Event) {
	defer func() {
		if r := recover(); r != nil {
			cmp.Or(l.Logger, slog.Default()).Error("OnGrant panicked", "agent", safe.Text(agent), "panic", safe.Text(fmt.Sprint(r)))
		}
	}()
	onGrant(event)
}
