package web

import (
	"net/http"
	"sync"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// maxDecisions is how many decisions the page remembers.
const maxDecisions = 200

type decisionJSON struct {
	Number   uint64             `json:"number"`
	Time     time.Time          `json:"time"`
	Agent    string             `json:"agent"`
	CallID   string             `json:"call_id"`
	Label    string             `json:"label"`
	Project  string             `json:"project"`
	Dir      string             `json:"dir"`
	Tool     string             `json:"tool"`
	Subject  string             `json:"subject"`
	Sandbox  bool               `json:"sandbox"`
	Decision grantbook.Decision `json:"decision"`
	Source   grantbook.Source   `json:"source"`
	Rule     string             `json:"rule"`
	GrantIDs []string           `json:"grant_ids"`
	By       string             `json:"by"`
	Message  string             `json:"message"`
	Error    string             `json:"error"`
	WaitedMS int64              `json:"waited_ms"`
}

// Record adds a decision to the page's recent ones, which are kept in memory only.
// Use it as a policy's OnDecision. It masks secrets, and never waits for a browser.
func (h *Handler) Record(o grantbook.Outcome) {
	decision := decisionJSON{
		Time:     time.Now(),
		Agent:    safe.Text(safe.Clip(o.Agent)),
		CallID:   safe.Text(safe.Clip(o.Call.ID)),
		Label:    safe.Text(safe.Clip(secrets.Mask(o.Call.Label))),
		Project:  safe.Text(o.Project),
		Dir:      safe.Text(safe.Clip(o.Call.Dir)),
		Tool:     safe.Word(safe.Clip(o.Call.Tool)),
		Subject:  secrets.Mask(present.Subject(o.Call, o.About)),
		Sandbox:  len(o.About.Sandbox) > 0,
		Decision: o.Verdict.Decision,
		Source:   o.Verdict.Source,
		Rule:     secrets.Mask(ruleText(o.Verdict)),
		GrantIDs: append([]string{}, o.GrantIDs...),
		By:       safe.Text(o.By),
		Message:  safe.Text(o.Verdict.Message),
		WaitedMS: o.Waited.Milliseconds(),
	}
	if o.Err != nil {
		decision.Error = safe.Text(o.Err.Error())
	}
	h.decisions.add(decision)
	h.feed.update(func(s *snapshot) { s.decisions++ })
}

func (h *Handler) serveDecisions(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, h.decisions.newestFirst())
}

// decisionLog is a ring of the latest decisions.
type decisionLog struct {
	mu    sync.Mutex
	count uint64 // of all that were ever added
	ring  [maxDecisions]decisionJSON
}

func (l *decisionLog) add(d decisionJSON) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.count++
	d.Number = l.count
	l.ring[d.Number%maxDecisions] = d
}

func (l *decisionLog) newestFirst() []decisionJSON {
	l.mu.Lock()
	defer l.mu.Unlock()
	decisions := []decisionJSON{}
	for age := range min(l.count, maxDecisions) {
		decisions = append(decisions, l.ring[(l.count-age)%maxDecisions])
	}
	return decisions
}
