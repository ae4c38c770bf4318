package web

import (
	"maps"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/safe"
)

// Status is what the program that serves the page wants the human to know.
type Status struct {
	// Problem is shown until it is cleared, such as why an edited policy was not
	// loaded. It is "" if there is none.
	Problem string
	// LastHeard says, by kind of agent ("claude"), when one last made a call. The
	// zero time means never.
	LastHeard map[string]time.Time
}

// SetStatus replaces the status, which every open page then shows.
func (h *Handler) SetStatus(s Status) {
	heard := []heardJSON{}
	for _, kind := range slices.Sorted(maps.Keys(s.LastHeard)) {
		heard = append(heard, heardJSON{Kind: safe.Text(kind), Time: s.LastHeard[kind]})
	}
	h.feed.update(func(next *snapshot) { next.problem, next.heard = safe.Text(s.Problem), heard })
}

type heardJSON struct {
	Kind string    `json:"kind"`
	Time time.Time `json:"time,omitzero"`
}
