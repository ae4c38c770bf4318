package hookclient

import (
	"context"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
)

// judgeAlone decides from the folder's policy and book, when there is no server to ask.
// It creates neither.
func (h Hook) judgeAlone(ctx context.Context, payload *agent.Payload) (agent.Reply, error) {
	folder, err := h.Dir.Open(ctx, home.Options{})
	if err != nil {
		return agent.Reply{}, err
	}
	defer folder.Close()
	log := history.Log{Path: h.Dir.Log(), Limit: history.DefaultLimit}
	// The folder may not exist, and a hook has nobody to tell about its log.
	folder.Policy.OnDecision = func(o grantbook.Outcome) { _ = log.Record(o) }
	g, err := gate.New(folder.Book, folder.Policy, gate.Options{Protected: folder.Protected, MayPrompt: true})
	if err != nil {
		return agent.Reply{}, err
	}
	reply, err := g.Judge(ctx, payload)
	if err != nil || reply.Decision != agent.Prompt {
		return reply, err
	}
	if h.Kind.Program().CanPrompt {
		reply.Reason += " (to share your answers among agents, run `" + h.Dir.Command("serve") + "`)"
		return reply, nil
	}
	reply.Decision = agent.Deny
	reply.Reason += "; no grantbook server is running, so nobody can approve it and it was not run; " + h.adviceToServe()
	return reply, nil
}
