// Package daemon is "grantbook serve": it joins a book to the hooks' socket, which can
// only ask, and to the page, which alone can answer.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/web"
)

// Config is what a Server is made from. The caller opens and closes all of it.
type Config struct {
	Dir  home.Folder
	Book *grantbook.Book
	// Policy is the policy file as it was read at the start. The server follows its path.
	Policy home.PolicyFile
	// Protected are paths that no call may touch, besides Dir and the policy file.
	Protected []string
	Hooks     *hooksocket.Listener
	Page      net.Listener
	// Hosts are the names under which the page is served, besides loopback.
	Hosts []string
	// OnAsk, if set, can answer questions too.
	OnAsk func(context.Context, grantbook.Question) (grantbook.Answer, error)
	// Notify shows the human a line of escaped text. It is called one at a time.
	Notify func(line string)
}

// Server judges hooks' calls and serves the page.
type Server struct {
	config Config
	page   *web.Handler
	gate   *gate.Gate
	status *status
	log    history.Log
	policy *policyWatcher
}

// New returns a Server, on which Run must be called.
func New(config Config) (*Server, error) {
	options, err := config.Policy.Parse()
	if err != nil {
		return nil, err
	}
	page, err := web.New(config.Book, &web.Options{Hosts: config.Hosts})
	if err != nil {
		return nil, err
	}
	log := history.Log{Path: config.Dir.Log(), Limit: history.DefaultLimit}
	s := &Server{config: config, page: page, log: log, status: newStatus(page.SetStatus, config.Notify, log)}
	s.gate, err = gate.New(config.Book, options, gate.Options{
		Protected:  append([]string{string(config.Dir), config.Policy.Path}, config.Protected...),
		Inbox:      true,
		OnAsk:      config.OnAsk,
		OnDecision: s.record,
	})
	if err != nil {
		return nil, err
	}
	s.policy, err = watchPolicy(config.Policy, s.gate.SetPolicy, s.status)
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s for changes: %w", config.Policy.Path, err)
	}
	return s, nil
}

// Token returns the secret that opens the page.
func (s *Server) Token() string { return s.page.Token() }

// Run serves until ctx ends or the page's listener fails. Before it returns, it denies
// the calls that are waiting.
func (s *Server) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var parts sync.WaitGroup
	parts.Go(func() { s.config.Hooks.Serve(ctx, s.judge) })
	parts.Go(func() { s.policy.run(ctx) })
	err := ServePage(ctx, s.config.Page, s.page)
	stop()
	parts.Wait()
	return err
}

// judge replies to one hook. A panic denies that call alone, and not all that wait.
func (s *Server) judge(ctx context.Context, request hooksocket.Request) (reply agent.Reply) {
	defer func() {
		if panicked := recover(); panicked != nil {
			reply = agent.Refusal(fmt.Errorf("the server failed with a panic: %v", panicked))
		}
	}()
	s.status.heardFrom(request.Kind)
	payload, err := agent.Parse(request.Kind, request.Payload)
	if err != nil {
		return agent.Refusal(err)
	}
	// Sync reads the journal to its end, so that a call made after
	// "grantbook revoke" has returned cannot pass by that grant. If the journal cannot be
	// read, the book stops deciding by grants, and the policy's own rules still hold.
	_ = s.config.Book.Sync(ctx)

	reply, err = s.gate.Judge(ctx, payload)
	switch {
	case err == nil:
		return reply
	case ctx.Err() != nil && !errors.Is(err, hooksocket.ErrHookGone):
		return agent.Refusal(hooksocket.ErrServerStopped)
	}
	return agent.Refusal(err)
}

func (s *Server) record(o grantbook.Outcome) {
	s.page.Record(o)
	if err := s.log.Record(o); err != nil {
		s.status.setProblem(logProblem, "Decisions are not being logged: "+err.Error())
		return
	}
	s.status.setProblem(logProblem, "")
}
