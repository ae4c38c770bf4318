package web

import (
	"context"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/safe"
)

const (
	// rememberedDecisions is how many a handler keeps in memory, for a program with no database.
	rememberedDecisions   = 2000
	defaultDecisionsLimit = 200
	maxDecisionsLimit     = 1000
)

type decisionJSON struct {
	Number      int64              `json:"number"`
	Time        time.Time          `json:"time"`
	Agent       string             `json:"agent"`
	CallID      string             `json:"call_id"`
	Label       string             `json:"label"`
	Project     string             `json:"project"`
	ProjectName string             `json:"project_name"`
	Dir         string             `json:"dir"`
	Tool        string             `json:"tool"`
	Subject     string             `json:"subject"`
	Sandbox     bool               `json:"sandbox"`
	Decision    history.Decision   `json:"decision"`
	Source      grantbook.Source   `json:"source"`
	Rule        string             `json:"rule"`
	GrantID     string             `json:"grant_id"`
	GrantIDs    []string           `json:"grant_ids"`
	Reason      string             `json:"reason"`
	Parts       []decisionPartJSON `json:"parts"`
	By          string             `json:"by"`
	Message     string             `json:"message"`
	Error       string             `json:"error"`
	WaitedMS    int64              `json:"waited_ms"`
}

// decisionPartJSON is the decision on one command, redirect or path of a call.
type decisionPartJSON struct {
	Text     string           `json:"text"`
	Decision history.Decision `json:"decision"`
	Source   grantbook.Source `json:"source"`
	Rule     string           `json:"rule"`
	GrantID  string           `json:"grant_id"`
	Hint     string           `json:"hint"`
}

// Record adds a decision to the page's recent ones, which are kept in memory only.
// Use it as a policy's OnDecision. It masks secrets, and never waits for a browser.
func (h *Handler) Record(o grantbook.Outcome) {
	h.recent.Record(history.EntryOf(o))
	h.feed.update(func(s *snapshot) { s.decisions++ })
}

// history returns the database that a request has brought, or else the recent decisions.
func (h *Handler) history(ctx context.Context) history.Reader {
	if database, ok := history.FromContext(ctx); ok {
		return database
	}
	return h.recent
}

// serveDecisions lists one page of the decisions that pass some filters, newest first.
func (h *Handler) serveDecisions(w http.ResponseWriter, r *http.Request) error {
	filter, err := readFilter(r)
	if err != nil {
		return err
	}
	entries, err := h.history(r.Context()).Find(r.Context(), filter)
	if err != nil {
		return err
	}
	decisions := []decisionJSON{}
	for i := range entries {
		decisions = append(decisions, showDecision(&entries[i]))
	}
	return reply(w, decisions)
}

func readFilter(r *http.Request) (f history.Filter, err error) {
	query := r.URL.Query()
	f = history.Filter{
		Agent: query.Get("agent"), Project: query.Get("project"), Grant: query.Get("grant"),
		Decision: history.Decision(query.Get("decision")), Search: query.Get("search"),
	}
	if !slices.Contains([]history.Decision{"", history.Allow, history.Deny, history.Ask, history.NoOpinion}, f.Decision) {
		return f, badRequestf("decision is %q; write allow, deny, ask or no-opinion", safe.Clip(string(f.Decision)))
	}
	if f.Since, err = readTime(r, "since"); err != nil {
		return f, err
	}
	if f.Until, err = readTime(r, "until"); err != nil {
		return f, err
	}
	if f.Limit, err = readNumber(r, "limit", defaultDecisionsLimit, maxDecisionsLimit); err != nil {
		return f, err
	}
	before, err := readNumber(r, "before", 0, math.MaxInt)
	f.Before = int64(before)
	return f, err
}

func showDecision(e *history.Entry) decisionJSON {
	sentence := func(text string) string { return safe.Text(present.WithProjectName(text, e.Project)) }
	d := decisionJSON{
		Number:      e.Number,
		Time:        e.Time,
		Agent:       safe.Text(e.Agent),
		CallID:      safe.Text(e.CallID),
		Label:       safe.Text(e.Label),
		Project:     safe.Text(e.Project),
		ProjectName: safe.Text(present.ProjectName(e.Project)),
		Dir:         safe.Text(e.Dir),
		Tool:        safe.Word(e.Tool),
		Subject:     present.Lines(e.Subject),
		Sandbox:     e.Sandbox,
		Decision:    e.Decision,
		Source:      e.Source,
		Rule:        sentence(e.Rule),
		GrantID:     safe.Text(e.Grant),
		GrantIDs:    escapeAll(e.Grants),
		Reason:      safe.Text(e.Reason),
		Parts:       []decisionPartJSON{},
		By:          safe.Text(e.By),
		Message:     safe.Text(e.Message),
		Error:       safe.Text(e.Error),
		WaitedMS:    e.WaitedMS,
	}
	if e.Tool == "" {
		d.Tool = "" // The call could not be read.
	}
	if e.Error != "" && e.Decision == history.Deny {
		d.Decision = "" // The call did not run, but nothing decided it.
	}
	for _, p := range e.Parts {
		d.Parts = append(d.Parts, decisionPartJSON{
			Text: partText(p.Part), Decision: p.Decision, Source: p.Source,
			Rule: sentence(p.Rule), GrantID: safe.Text(p.Grant), Hint: safe.Text(p.Hint),
		})
	}
	return d
}
