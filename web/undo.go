package web

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/grantbook/grantbook"
)

// A change is what one request did to the grants.
type change struct {
	id      string
	added   []string // the IDs of the grants that an answer kept
	revoked []grantbook.Grant
}

// maxUndos is how many changes can be undone. Each open page offers only its last.
const maxUndos = 32

// undoList holds the latest changes that have not been undone.
type undoList struct {
	mu      sync.Mutex
	changes []change
}

// add returns the change's ID, which is random unless the change has one already.
func (l *undoList) add(c change) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.id == "" {
		c.id = rand.Text()
	}
	l.changes = append(l.changes[max(0, len(l.changes)+1-maxUndos):], c)
	return c.id
}

// take removes a change, so that two requests cannot both undo it.
func (l *undoList) take(id string) (change, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.changes, func(c change) bool { return c.id == id })
	if i < 0 {
		return change{}, false
	}
	c := l.changes[i]
	l.changes = slices.Delete(l.changes, i, i+1)
	return c, true
}

type undoRequest struct {
	Undo string `json:"undo"`
}

func (h *Handler) serveUndo(w http.ResponseWriter, r *http.Request) error {
	var request undoRequest
	if err := readBody(w, r, &request); err != nil {
		return err
	}
	c, found := h.undos.take(request.Undo)
	if !found {
		return refusef(http.StatusNotFound, "that change has been undone already, or the server no longer remembers it")
	}
	undo := h.takeBack
	if len(c.revoked) > 0 {
		undo = h.restore
	}
	if err := undo(r.Context(), c); err != nil {
		// After an unknown outcome, a second try could restore the grants twice.
		if !errors.Is(err, grantbook.ErrUnknownOutcome) {
			h.undos.add(c)
		}
		return err
	}
	return reply(w, doneJSON{OK: true})
}

// takeBack revokes those of an answer's grants that are still in the book.
func (h *Handler) takeBack(ctx context.Context, c change) error {
	left, err := h.grantsWithIDs(ctx, c.added)
	if err != nil || len(left) == 0 {
		return err
	}
	if err := h.book.Revoke(ctx, idsOf(left)...); err != nil {
		return err
	}
	h.ended.add(left)
	return nil
}

// restore adds revoked grants again, apart from those that would have expired by now.
func (h *Handler) restore(ctx context.Context, c change) error {
	restored, err := h.book.Import(ctx, c.revoked...)
	for _, old := range c.revoked {
		// They come back in the same order, so an end that differs is one that was left out.
		if len(restored) > 0 && restored[0].Expires.Equal(old.Expires) {
			h.ended.noteRestored(old.ID, restored[0].ID)
			restored = restored[1:]
		}
	}
	return err
}

func idsOf(grants []grantbook.Grant) []string {
	ids := make([]string, len(grants))
	for i := range grants {
		ids[i] = grants[i].ID
	}
	return ids
}
