package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

const (
	maxEditedRules = 64
	// previewedDecisions is how many of the latest calls an edited rule is tried on.
	previewedDecisions = 200
	maxExamples        = 5
)

var decisionOf = map[grantbook.Action]grantbook.Decision{grantbook.AlwaysAllow: grantbook.Allow, grantbook.AlwaysDeny: grantbook.Deny}

// readEdited returns the rules that a person has written for an answer, if it may keep them.
func readEdited(q *grantbook.Question, action grantbook.Action, edited []json.RawMessage) ([]grantbook.Rule, error) {
	switch {
	case decisionOf[action] == "":
		return nil, badRequestf("the action is %q; edited rules need always-allow or always-deny", safe.Clip(string(action)))
	case action == grantbook.AlwaysAllow && q.Verdict.OnceOnly:
		return nil, badRequestf("a dangerous call is asked every time, so no rule can allow it")
	case len(edited) == 0 || len(edited) > maxEditedRules:
		return nil, badRequestf("there are %d edited rules; give from 1 to %d", len(edited), maxEditedRules)
	}
	rules := make([]grantbook.Rule, len(edited))
	for i, text := range edited {
		err := rules[i].UnmarshalJSON(text)
		if bad, ok := errors.AsType[*grantbook.RuleError](err); ok {
			bad.Index = i
		}
		switch {
		case err != nil:
			return nil, err
		case rules[i].Decision != decisionOf[action]:
			return nil, badRequestf("rule %d has the decision %q, but the action is %s", i+1, rules[i].Decision, action)
		case holdsSecret(rules[i], q):
			return nil, badRequestf("rule %d holds a secret, which the book must not store; leave it out", i+1)
		}
	}
	return rules, nil
}

// holdsSecret reports whether a rule has a secret. That may be one of the call's without the
// name that tells it, as in an "args-any" of just the password.
func holdsSecret(r grantbook.Rule, q *grantbook.Question) bool {
	masked := rule.Rule(r).Masked()
	if masked.String() != r.String() || masked.Note != r.Note {
		return true
	}
	return slices.ContainsFunc(secrets.Find(q.About.Subject), func(span secrets.Span) bool {
		secret := q.About.Subject[span.Start:span.End]
		return slices.Contains(r.Args, secret) || slices.Contains(r.ArgsAny, secret)
	})
}

// settledBy returns the IDs of the waiting calls that edited rules would settle, and an
// error if the question is not among them.
func (h *Handler) settledBy(ctx context.Context, q *grantbook.Question, rules []grantbook.Rule) ([]string, error) {
	ids, err := h.book.WouldSettle(ctx, rules...)
	if err == nil && !slices.Contains(ids, q.ID) {
		err = badRequestf("as it is now written, it does not cover the call that it answers")
	}
	return ids, err
}

type previewRequest struct {
	ID     string            `json:"id"`
	Action grantbook.Action  `json:"action"`
	Edited []json.RawMessage `json:"edited"`
}

type previewJSON struct {
	Rules   []string    `json:"rules"`
	Problem string      `json:"problem"` // why an answer with them would be refused
	Waiting coveredJSON `json:"waiting"`
	Recent  coveredJSON `json:"recent"`
}

// coveredJSON says how many of some calls a rule covers.
type coveredJSON struct {
	Calls    int      `json:"calls"`
	Of       int      `json:"of"`
	Examples []string `json:"examples"`
}

func (c *coveredJSON) add(tool, subject string) {
	c.Calls++
	if example := oneLine(tool + " " + subject); len(c.Examples) < maxExamples && !slices.Contains(c.Examples, example) {
		c.Examples = append(c.Examples, example)
	}
}

// servePreview says what edited rules would do, and changes nothing. Rules that could not
// be kept are no failure here, since a person passes through many while typing.
func (h *Handler) servePreview(w http.ResponseWriter, r *http.Request) error {
	var request previewRequest
	if err := readBody(w, r, &request); err != nil {
		return err
	}
	q, err := h.findQuestion(r.Context(), request.ID)
	if err != nil {
		return err
	}
	preview := previewJSON{Rules: []string{}, Waiting: coveredJSON{Examples: []string{}}, Recent: coveredJSON{Examples: []string{}}}
	err = h.fillPreview(r.Context(), &preview, q, request)
	if err != nil && statusOf(err) != http.StatusBadRequest {
		return err
	}
	if err != nil {
		preview.Problem = safe.Text(err.Error())
	}
	return reply(w, preview)
}

func (h *Handler) fillPreview(ctx context.Context, preview *previewJSON, q *grantbook.Question, request previewRequest) error {
	rules, err := readEdited(q, request.Action, request.Edited)
	if err != nil {
		return err
	}
	preview.Rules = sentences(rules)
	ids, err := h.settledBy(ctx, q, rules)
	if err != nil {
		return err
	}
	waiting, err := h.book.Pending(ctx)
	if err != nil {
		return err
	}
	isSettled := setOf(ids)
	for i := range waiting {
		if other := &waiting[i]; isSettled[other.ID] {
			preview.Waiting.add(other.Call.Tool, subjectOf(other))
		}
	}
	// If the history cannot be read, the rule is tried on no calls, and can still be kept.
	recent, _ := h.history(ctx).Find(ctx, history.Filter{Limit: previewedDecisions})
	for i := range recent {
		e := &recent[i]
		at := placeOf(e, q)
		if slices.ContainsFunc(rules, newSample(at, e.Tool, e.Subject).meets) {
			preview.Recent.add(e.Tool, present.InRoot(e.Subject, at.root))
		}
	}
	preview.Waiting.Of, preview.Recent.Of = len(waiting), len(recent)
	return nil
}

// placeOf finds the root of an earlier call, which the history does not keep.
func placeOf(e *history.Entry, q *grantbook.Question) place {
	at := place{project: e.Project, root: rootOf(e.Project), dir: e.Dir}
	isInSameCheckout := !filepath.IsAbs(e.Dir) || strings.HasPrefix(e.Dir+"/", q.Root+"/")
	switch {
	case e.Project == q.Project && q.Root != "" && isInSameCheckout:
		at.root = q.Root
	case filepath.IsAbs(e.Dir):
		at.root = checkout.Find(e.Dir).Root
	}
	return at
}
