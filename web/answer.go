package web

import (
	"cmp"
	"context"
	"net/http"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rule/duration"
	"github.com/grantbook/grantbook/internal/safe"
)

type answerRequest struct {
	ID       string           `json:"id"`
	Action   grantbook.Action `json:"action"`
	Message  string           `json:"message"`
	Duration string           `json:"duration"`
	Keep     string           `json:"keep"`
	Revision string           `json:"revision"`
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
	answer.Rules, err = h.rulesToKeep(r.Context(), request)
	if err != nil {
		return err
	}
	if err := h.book.Answer(r.Context(), request.ID, answer); err != nil {
		return err
	}
	return reply(w, doneJSON{OK: true})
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
	case req.isOnce() && (req.Duration != "" || req.Keep != ""):
		err = badRequestf("%s keeps no rule, so it takes no duration and no keep", req.Action)
	case req.Duration != "" && !isDuration:
		err = badRequestf("%q is not a length of time; write one such as 30m, 2h or 7d", safe.Clip(req.Duration))
	}
	if err != nil {
		return grantbook.Answer{}, err
	}
	return grantbook.Answer{Action: req.Action, For: lasts, Message: req.Message}, nil
}

// rulesToKeep takes the rules that the request names from its question. With a
// revision, they are exactly those that the question showed under that revision.
func (h *Handler) rulesToKeep(ctx context.Context, req answerRequest) ([]grantbook.Rule, error) {
	if req.isOnce() || req.Keep == "" && req.Revision == "" {
		return nil, nil // Given no rules, an "always" keeps the book's own suggestion.
	}
	q, err := h.findQuestion(ctx, req.ID)
	if err != nil {
		return nil, err
	}
	if req.Revision != "" && req.Revision != revisionOf(q) {
		return nil, refusef(http.StatusConflict, "the question has changed since it was shown; read it again")
	}
	keep := cmp.Or(req.Keep, keepSuggested)
	for _, c := range choicesFor(q) {
		if c.action == req.Action && c.keep == keep {
			return c.rules, nil
		}
	}
	return nil, badRequestf("this question does not offer %s with keep %q; see its choices", req.Action, safe.Clip(keep))
}
