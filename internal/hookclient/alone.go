package hookclient

import (
	"context"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agents"
	"github.com/grantbook/grantbook/internal/decisionlog"
	"github.com/grantbook/grantbook/internal/folder"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/journal"
)

// judgeAlone decides from the folder's policy and book, when there is no server to ask.
// It creates neither.
func (h Hook) judgeAlone(ctx context.Context, payload *agents.Payload) (agents.Reply, error) {
	policy, err := readPolicy(h.Dir)
	if err != nil {
		return agents.Reply{}, err
	}
	book, closeBook, err := openBook(ctx, h.Dir)
	if err != nil {
		return agents.Reply{}, err
	}
	defer closeBook()
	log := decisionlog.Log{Path: h.Dir.Log(), Limit: decisionlog.DefaultLimit}
	g, err := gate.New(book, policy, gate.Options{
		Protected: []string{string(h.Dir), h.Dir.Book(), h.Dir.Policy()}, // The files may be links.
		// The folder may not exist, and a hook has nobody to tell about its log.
		OnDecision: func(o grantbook.Outcome) { _ = log.Record(o) },
	})
	if err != nil {
		return agents.Reply{}, err
	}
	reply, err := g.Judge(ctx, payload)
	if err != nil || reply.Decision != agents.Prompt {
		return reply, err
	}
	if h.Kind == agents.Claude {
		reply.Reason += " (to share your answers among agents, run `" + h.ServeCommand + "`)"
		return reply, nil
	}
	reply.Decision = agents.Deny
	reply.Reason += "; no grantbook server is running, so nobody can approve it and it was not run; " + h.adviceToServe()
	return reply, nil
}

func readPolicy(dir folder.Folder) (*grantbook.PolicyOptions, error) {
	if !folder.Exists(dir.Policy()) {
		return folder.DefaultPolicy().Parse()
	}
	file, err := folder.ReadPolicyFile(dir.Policy())
	if err != nil {
		return nil, err
	}
	return file.Parse()
}

// openBook returns the folder's book, and a function that closes it. Nothing is written
// to the book, so an error in closing it does not matter.
func openBook(ctx context.Context, dir folder.Folder) (*grantbook.Book, func(), error) {
	if !folder.Exists(dir.Book()) {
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
