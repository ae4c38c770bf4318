package web

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/safe"
)

// endedJSON is what is known of a grant that has left the book.
type endedJSON struct {
	ID   string `json:"id"`
	Rule string `json:"rule"`
	// Time is zero if it ended while no page was open, and Expired is then false.
	Time       time.Time `json:"time,omitzero"`
	Expired    bool      `json:"expired"`
	LastUsed   time.Time `json:"last_used,omitzero"`
	RestoredAs string    `json:"restored_as,omitempty"`
}

// maxEnded is how many ended grants a handler remembers.
const maxEnded = 2 * maxGrantsLimit

// endedGrants remembers the latest grants to leave the book, which itself keeps no trace of them.
type endedGrants struct {
	mu     sync.Mutex
	grants []endedGrant // the oldest first
}

type endedGrant struct {
	grantbook.Grant
	at         time.Time
	restoredAs string // the ID that an undo gave it
}

// add notes that grants have just ended, unless that is known.
func (e *endedGrants) add(grants []grantbook.Grant) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, g := range grants[max(0, len(grants)-maxEnded):] {
		if e.index(g.ID) < 0 {
			e.grants = append(e.grants, endedGrant{Grant: g, at: time.Now()})
		}
	}
	e.grants = e.grants[max(0, len(e.grants)-maxEnded):]
}

func (e *endedGrants) index(id string) int {
	return slices.IndexFunc(e.grants, func(g endedGrant) bool { return g.ID == id })
}

func (e *endedGrants) find(id string) (endedGrant, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if i := e.index(id); i >= 0 {
		return e.grants[i], true
	}
	return endedGrant{}, false
}

func (e *endedGrants) noteRestored(id, newID string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if i := e.index(id); i >= 0 {
		e.grants[i].restoredAs = newID
	}
}

// carryUses gives each restored grant the uses that it had under its earlier IDs.
func (e *endedGrants) carryUses(uses history.Uses) history.Uses {
	e.mu.Lock()
	defer e.mu.Unlock()
	uses.ByGrant = maps.Clone(uses.ByGrant)
	for _, g := range e.grants {
		if use, wasUsed := uses.ByGrant[g.ID]; wasUsed && g.restoredAs != "" {
			uses.ByGrant[g.restoredAs] = uses.ByGrant[g.restoredAs].Add(use)
		}
	}
	return uses
}

// findEnded describes a grant that the book lacks. It returns nil if none with that ID is known.
func (h *Handler) findEnded(ctx context.Context, id string, uses history.Uses) *endedJSON {
	use, wasUsed := uses.ByGrant[id]
	ended := &endedJSON{ID: safe.Text(id), LastUsed: use.Last}
	g, isRemembered := h.ended.find(id)
	switch {
	case isRemembered:
		ended.Rule, ended.Time, ended.RestoredAs = showGrant(&g.Grant, use).Rule, g.at, g.restoredAs
	case wasUsed:
		ended.Rule, g.Expires = h.ruleInHistory(ctx, id)
		g.at = time.Now()
	default:
		return nil
	}
	if !g.Expires.IsZero() && !g.Expires.After(g.at) {
		ended.Time, ended.Expired = g.Expires, true
	}
	return ended
}

// ruleInHistory returns a grant's sentence and its end, from a recent decision that quotes it.
func (h *Handler) ruleInHistory(ctx context.Context, id string) (sentence string, expires time.Time) {
	entries, _ := h.history(ctx).Find(ctx, history.Filter{Grant: id}) // Without them, less is said.
	i := slices.IndexFunc(entries, func(e history.Entry) bool { return e.Grant == id })
	if i < 0 {
		return "", time.Time{}
	}
	sentence = safe.Text(present.WithProjectName(entries[i].Rule, entries[i].Project))
	const until = " until "
	if at := strings.LastIndex(sentence, until); at >= 0 {
		if end, err := time.Parse(time.RFC3339, sentence[at+len(until):]); err == nil {
			return sentence[:at], end
		}
	}
	return sentence, time.Time{}
}
