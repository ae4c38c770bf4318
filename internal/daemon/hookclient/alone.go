package hookclient

import (
	"context"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/journal"
)

// judgeAlone decides from the folder's policy and book, when there is no server to ask.
// It creates neither.
func (h Hook) judgeAlone(ctx context.Context, payload *agent.Payload) (agent.Reply, error) {
	policy, err := readPolicy(h.Dir)
	if err != nil {
		return agent.Reply{}, err
	}
	book, closeBook, err := openBook(ctx, h.Dir)
	if err != nil {
		return agent.Reply{}, err
	}
	defer closeBook()
	log := history.Log{Path: h.Dir.Log(), Limit: history.DefaultLimit}
	g, err := gate.New(book, policy, gate.Options{
		Protected: []string{string(h.Dir), h.Dir.Book(), h.Dir.Policy()}, // The files may be links.
		// The folder may not exist, and a hook has nobody to tell about its log.
		OnDecision: func(o grantbook.Outcome) { _ = log.Record(o) },
	})
	if err != nil {
		return agent.Reply{}, err
	}
	reply, err := g.Judge(ctx, payload)
	if err != nil || reply.Decision != agent.Prompt {
		return reply, err
	}
	if h.Kind == agent.Claude {
		reply.Reason += " (to share your answers among agents, run `" + h.ServeCommand + "`)"
		return reply, nil
	}
	reply.Decision = agent.Deny
	reply.Reason += "; no grantbook server is running, so nobody can approve it and it was not run; " + h.adviceToServe()
	return reply, nil
}

func readPolicy(dir home.Folder) (*grantbook.PolicyOptions, error) {
	if !home.Exists(dir.Policy()) {
		return home.DefaultPolicy().Parse()
	}
	file, err := home.ReadPolicyFile(dir.Policy())
	if err != nil {
		return nil, err
	}
	return file.Parse()
}

// openBook returns the folder's book, and a function that closes it. Nothing is written
// to the book, so an error in closing it does not matter.
func openBook(ctx context.Context, dir home.Folder) (*grantbook.Book, func(), error) {
	if !home.Exists(dir.Book()) {
		book, err := grantbook.New(nil)
		return book, func() { _ = book.Close() }, err
	}
	file, err := journal.Open(dir.Book(), &journal.Options{MustExist: true})
	if err != nil {
		return nil, nil, err
	}
	book, err := grantbook.Open(ctx, file)
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	closeBook := func() {
		_ = book.Close()
		_ = file.Close()
	}
	return book, closeBook, nil
}
