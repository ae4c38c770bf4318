package daemon

import (
	"context"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/history/database"
)

// told has the history's word for each reply.
var told = map[agent.Decision]history.Decision{
	agent.Allow: history.Allow, agent.Deny: history.Deny, agent.Prompt: history.Ask, agent.NoOpinion: history.NoOpinion,
}

func (s *server) record(r gate.Record) {
	entry := history.EntryOf(r.Outcome)
	if r.Reply.Decision != agent.Allow { // An allow has no reason but its verdict's.
		entry = entry.Told(told[r.Reply.Decision], r.Reply.Reason)
	}
	entry.Key = r.Key
	s.history.Record(entry)
	s.setup.noteProject(r.Outcome.Project)
}

// recallLastHeard keeps a restart from making a working hook look as if it had never run.
func (s *server) recallLastHeard(ctx context.Context) {
	lastHeard, _ := s.history.LastHeard(ctx) // The history reports its own problems.
	for kind, when := range lastHeard {
		s.status.heardFrom(agent.Kind(kind), when)
	}
}

// storedSessions keeps each session's project in the history.
type storedSessions struct{ history *database.Database }

func (s storedSessions) Checkout(kind agent.Kind, session string) (checkout.Checkout, error) {
	first, err := s.history.Session(string(kind), session)
	return checkout.Checkout(first), err
}

func (s storedSessions) KeepCheckout(kind agent.Kind, session string, first checkout.Checkout) {
	s.history.KeepSession(string(kind), session, database.Session(first))
}
