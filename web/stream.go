package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/safe"
)

const (
	defaultStreamGroups = 25
	maxStreamGroups     = 200
	// heartbeat is the longest silence. The page takes a longer one for a lost connection.
	heartbeat    = 10 * time.Second
	writeTimeout = 30 * time.Second
)

// updateJSON is one line of the stream. It is complete in itself, and its size
// does not grow with the book.
type updateJSON struct {
	Now         time.Time     `json:"now"`
	Calls       int           `json:"calls"`
	GroupCount  int           `json:"group_count"`
	Groups      []summaryJSON `json:"groups"`
	Grants      int           `json:"grants"`
	GrantEvents uint64        `json:"grant_events"`
	Decisions   uint64        `json:"decisions"`
	Fault       string        `json:"fault"`
	Reconnect   bool          `json:"reconnect"`
	statusJSON
}

// summaryJSON is a group without the bodies of its questions.
type summaryJSON struct {
	Calls    int      `json:"calls"`
	IDs      []string `json:"ids"`
	Revision string   `json:"revision"` // of the first question
	Agents   []string `json:"agents"`
	// Variants are the calls that differ from the first, and Unlisted counts those that may too.
	Variants []variantJSON `json:"variants"`
	Unlisted int           `json:"unlisted"`
}

// A window says which groups a stream tells of.
type window struct {
	limit     int
	mostFirst bool // the groups with the most calls, in place of the oldest
}

func readWindow(r *http.Request) (window, error) {
	order := cmp.Or(r.URL.Query().Get("order"), "oldest")
	if order != "oldest" && order != "calls" {
		return window{}, badRequestf("order is %q; write oldest or calls", safe.Clip(order))
	}
	limit, err := readNumber(r, "limit", defaultStreamGroups, maxStreamGroups)
	return window{limit: limit, mostFirst: order == "calls"}, err
}

// serveStream sends a line of JSON at once, and another after every change.
func (h *Handler) serveStream(w http.ResponseWriter, r *http.Request) error {
	win, err := readWindow(r)
	if err != nil {
		return err
	}
	ctx, mayStay, done := h.streams.open(r)
	defer done()
	database, _ := history.FromContext(r.Context())
	unsubscribe := h.feed.subscribe(database)
	defer unsubscribe()

	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("X-Accel-Buffering", "no") // Otherwise nginx would hold the lines back.
	// Behind middleware that cannot flush, a line arrives only when the reply ends.
	canFlush := http.NewResponseController(w).Flush() == nil
	mayStay = mayStay && canFlush
	for {
		// When the server shuts down, the page gets one more update with its last status.
		isLast := ctx.Err() != nil || !mayStay
		s, changed := h.feed.latest()
		if s.hasInbox && s.hasGrants {
			update := updateOf(s, win)
			update.Reconnect = !mayStay
			delivered := sendNow(w, update) == nil
			if !delivered || isLast || errors.Is(s.inboxFault, grantbook.ErrClosed) {
				return nil
			}
			pause(ctx, minPause)
		} else if ctx.Err() != nil {
			return nil
		}
		awaitChange(ctx, changed)
	}
}

func awaitChange(ctx context.Context, changed <-chan struct{}) {
	select {
	case <-changed:
	case <-time.After(heartbeat):
	case <-ctx.Done():
	}
}

func sendNow(w http.ResponseWriter, update updateJSON) error {
	controller := http.NewResponseController(w)
	// This replaces the server's WriteTimeout, and drops a client that has stopped
	// reading. The stream also works on a writer that has no deadlines.
	_ = controller.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err := writeLine(w, update); err != nil {
		return err
	}
	return controller.Flush()
}

func updateOf(s snapshot, win window) updateJSON {
	update := updateJSON{
		Now: time.Now(), GroupCount: len(s.groups), Groups: []summaryJSON{},
		Grants: s.grants, GrantEvents: s.grantEvents, Decisions: s.decisions,
		statusJSON: s.status,
	}
	if fault := cmp.Or(s.inboxFault, s.bookFault, s.grantsFault); fault != nil {
		update.Fault = safe.Text(fault.Error())
	}
	for _, group := range s.groups {
		update.Calls += group.Calls
	}
	for _, group := range win.pick(s.groups) {
		update.Groups = append(update.Groups, summarize(group, s.followers[group.Questions[0].ID]))
	}
	return update
}

func (win window) pick(groups []grantbook.Group) []grantbook.Group {
	if win.mostFirst {
		groups = slices.Clone(groups)
		slices.SortStableFunc(groups, func(a, b grantbook.Group) int { return b.Calls - a.Calls })
	}
	return groups[:min(win.limit, len(groups))]
}

// summarize takes the group's questions after the first, or nil if only the listed ones are known.
func summarize(group grantbook.Group, followers []grantbook.Question) summaryJSON {
	first := &group.Questions[0]
	if followers == nil {
		followers = group.Questions[1:]
	}
	summary := summaryJSON{Calls: group.Calls, Revision: revisionOf(first)}
	summary.Variants, summary.Unlisted = variantsOf(first, followers)
	if suggestionOf(first) != "" {
		summary.Unlisted += max(0, group.Calls-1-len(followers))
	}
	for i := range group.Questions {
		summary.IDs = append(summary.IDs, group.Questions[i].ID)
		summary.Agents = append(summary.Agents, safe.Text(safe.Clip(group.Questions[i].Agent)))
	}
	return summary
}
