package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rule/duration"
	"github.com/grantbook/grantbook/internal/safe"
)

type answerRequest struct {
	ID       string            `json:"id"`
	Action   grantbook.Action  `json:"action"`
	Message  string            `json:"message"`
	Duration string            `json:"duration"`
	Keep     string            `json:"keep"`
	Revision string            `json:"revision"`
	Edited   []json.RawMessage `json:"edited"`
}

func (h *Handler) serveAnswer(w http.ResponseWriter, r *http.Request) error {
	var request answerRequest
	if err := readBody(w, r, &request); err != nil {
		return err
	}
	answer, err := request.answer()
	if err != nil {
		return err
	}
	answer.By = h.answeredBy(r)
	// An "always" that names no rules keeps the book's own suggestion.
	namesRules := request.Keep != "" || request.Revision != "" || request.Edited != nil
	if request.isOnce() || !namesRules {
		if err := h.book.Answer(r.Context(), request.ID, answer); err != nil {
			return err
		}
		return reply(w, doneJSON{OK: true})
	}
	q, err := h.findQuestion(r.Context(), request.ID)
	if err != nil {
		return err
	}
	if answer.Rules, err = h.rulesToKeep(r.Context(), q, request); err != nil {
		return err
	}
	start := time.Now()
	if err := h.book.Answer(r.Context(), request.ID, answer); err != nil {
		return err
	}
	return reply(w, doneJSON{OK: true, Undo: h.offerUndo(r.Context(), q, answer, start)})
}

// offerUndo finds the grants that an answer has just kept, and returns the ID by which they
// can be taken back. That is "" if there are none.
func (h *Handler) offerUndo(ctx context.Context, q *grantbook.Question, a grantbook.Answer, start time.Time) string {
	grants, _ := h.grantsWhere(ctx, func(g *grantbook.Grant) bool { // The answer holds even if this fails.
		return g.Agent == q.Agent && g.By == a.By && !g.Added.Before(start)
	})
	var ids []string
	for _, r := range a.Rules {
		for i, g := range slices.Backward(grants) {
			g.Expires = r.Expires
			if g.String() == r.String() {
				ids, grants = append(ids, g.ID), slices.Delete(grants, i, i+1)
				break
			}
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return h.undos.add(change{added: ids})
}

// answeredBy returns the By of an answer.
func (h *Handler) answeredBy(r *http.Request) string {
	const anyone = "web"
	if h.by == nil {
		return anyone
	}
	return cmp.Or(h.by(r), anyone)
}

func (req answerRequest) isOnce() bool {
	return req.Action == grantbook.AllowOnce || req.Action == grantbook.DenyOnce
}

// answer checks the request, and returns its answer without the rules and By.
func (req answerRequest) answer() (grantbook.Answer, error) {
	isAlways := req.Action == grantbook.AlwaysAllow || req.Action == grantbook.AlwaysDeny
	lasts, isDuration := duration.Parse(req.Duration)
	var err error
	switch {
	case req.ID == "":
		err = badRequestf("the answer has no id; give that of a question in the inbox")
	case !isAlways && !req.isOnce():
		err = badRequestf("the action is %q; write allow-once, deny-once, always-allow or always-deny", safe.Clip(string(req.Action)))
	case req.isOnce() && (req.Duration != "" || req.Keep != "" || req.Edited != nil):
		err = badRequestf("%s keeps no rule, so it takes no duration, no keep and no edited rules", req.Action)
	case req.Keep != "" && req.Edited != nil:
		err = badRequestf("the answer has both keep and edited rules; give one of them")
	case req.Duration != "" && !isDuration:
		err = badRequestf("%q is not a length of time; write one such as 30m, 2h or 7d", safe.Clip(req.Duration))
	}
	if err != nil {
		return grantbook.Answer{}, err
	}
	return grantbook.Answer{Action: req.Action, For: lasts, Message: req.Message}, nil
}

// rulesToKeep returns the edited rules of an "always", or those of its question that it names.
// With a revision, those are exactly what the question showed under that revision.
func (h *Handler) rulesToKeep(ctx context.Context, q *grantbook.Question, req answerRequest) ([]grantbook.Rule, error) {
	if req.Revision != "" && req.Revision != revisionOf(q) {
		return nil, refusef(http.StatusConflict, "the question has changed since it was shown; read it again")
	}
	if req.Edited != nil {
		rules, err := readEdited(q, req.Action, req.Edited)
		if err == nil {
			_, err = h.settledBy(ctx, q, rules)
		}
		return rules, err
	}
	keep := cmp.Or(req.Keep, keepSuggested)
	for _, c := range choicesFor(q) {
		if c.action == req.Action && c.keep == keep {
			return c.rules, nil
		}
	}
	return nil, badRequestf("this question does not offer %s with keep %q; see its choices", req.Action, safe.Clip(keep))
}
