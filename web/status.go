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
	// Hooked lists the kinds of agent whose hook is installed.
	Hooked []string
	// ToDo lists what is left to set up, each as a sentence with its remedy. Text
	// between backquotes is shown as a command.
	ToDo []string
}

// SetStatus replaces the status, which every open page then shows.
func (h *Handler) SetStatus(s Status) {
	shown := showStatus(s)
	h.feed.update(func(next *snapshot) { next.status = shown })
}

// statusJSON is the part of a stream's line that comes from SetStatus.
type statusJSON struct {
	Problem   string      `json:"problem"`
	LastHeard []heardJSON `json:"last_heard"`
	Hooked    []string    `json:"hooked"`
	ToDo      []string    `json:"to_do"`
}

type heardJSON struct {
	Kind string    `json:"kind"`
	Time time.Time `json:"time,omitzero"`
}

func showStatus(s Status) statusJSON {
	heard := []heardJSON{}
	for _, kind := range slices.Sorted(maps.Keys(s.LastHeard)) {
		heard = append(heard, heardJSON{Kind: safe.Text(kind), Time: s.LastHeard[kind]})
	}
	return statusJSON{Problem: safe.Text(s.Problem), LastHeard: heard, Hooked: escapeAll(s.Hooked), ToDo: escapeAll(s.ToDo)}
}

// escapeAll escapes each text. It never returns nil, which JSON would show as null.
func escapeAll(texts []string) []string {
	escaped := make([]string, len(texts))
	for i, text := range texts {
		escaped[i] = safe.Text(text)
	}
	return escaped
}
