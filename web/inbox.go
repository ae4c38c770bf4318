package web

import (
	"context"
	"io"
	"math"
	"net/http"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

type groupJSON struct {
	Calls     int            `json:"calls"`
	Questions []questionJSON `json:"questions"`
}

// serveInbox lists every group, as the book has them now. The page does not use
// this route, because the reply has no bound.
func (h *Handler) serveInbox(w http.ResponseWriter, r *http.Request) error {
	limit, err := readNumber(r, "limit", math.MaxInt32, math.MaxInt32)
	if err != nil {
		return err
	}
	groups, err := h.currentGroups(r.Context())
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	if writeGroups(w, groups[:min(limit, len(groups))]) != nil {
		panic(http.ErrAbortHandler) // A part of the reply has been sent, so an error cannot be.
	}
	return nil
}

// writeGroups writes an array one group at a time, so that a large inbox is never
// in memory as JSON.
func writeGroups(w io.Writer, groups []grantbook.Group) error {
	pending := []byte("[")
	for i, group := range groups {
		shown := groupJSON{Calls: group.Calls}
		for j := range group.Questions {
			shown.Questions = append(shown.Questions, showQuestion(&group.Questions[j]))
		}
		data, err := safe.Marshal(shown)
		if err != nil {
			return err
		}
		if i > 0 {
			pending = append(pending, ',')
		}
		if _, err := w.Write(append(pending, data...)); err != nil {
			return err
		}
		pending = nil
	}
	_, err := w.Write(append(pending, "]\n"...))
	return err
}

func (h *Handler) currentGroups(ctx context.Context) ([]grantbook.Group, error) {
	for groups, err := range h.book.Inbox(ctx) {
		return groups, err
	}
	return nil, grantbook.ErrClosed
}

// serveQuestions shows the questions with the given IDs, and leaves out those
// that have gone. The stream tells the page which ones to ask for.
func (h *Handler) serveQuestions(w http.ResponseWriter, r *http.Request) error {
	ids := r.URL.Query()["id"]
	if len(ids) > maxStreamGroups {
		return badRequestf("there are %d ids; ask for at most %d at a time", len(ids), maxStreamGroups)
	}
	// While a stream is open, the inbox that it told of is at hand.
	streamed, _ := h.feed.latest()
	groups, err := streamed.groups, streamed.inboxFault
	if !streamed.hasInbox {
		groups, err = h.currentGroups(r.Context())
	}
	if err != nil {
		return err
	}
	shown := []questionJSON{}
	for _, q := range questionsWithIDs(groups, ids...) {
		shown = append(shown, showQuestion(q))
	}
	return reply(w, shown)
}

func questionsWithIDs(groups []grantbook.Group, ids ...string) []*grantbook.Question {
	missing := setOf(ids)
	var found []*grantbook.Question
	for _, group := range groups {
		if len(missing) == 0 {
			break
		}
		for i := range group.Questions {
			if q := &group.Questions[i]; missing[q.ID] {
				delete(missing, q.ID)
				found = append(found, q)
			}
		}
	}
	return found
}

// findQuestion returns any waiting question. It first tries the inbox that the open
// pages were last shown, which costs the book nothing. A question from there may
// have been settled since, which Book.Answer will notice.
func (h *Handler) findQuestion(ctx context.Context, id string) (*grantbook.Question, error) {
	streamed, _ := h.feed.latest()
	if found := questionsWithIDs(streamed.groups, id); len(found) > 0 {
		return found[0], nil
	}
	pending, err := h.book.Pending(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(pending, func(q grantbook.Question) bool { return q.ID == id })
	if i < 0 {
		return nil, grantbook.ErrUnknownQuestion
	}
	return &pending[i], nil
}
