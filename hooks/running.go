package hooks

import (
	"context"
	"errors"
	"fmt"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/gate"
)

// running is the part of a Server that Start makes, and that replies to hooks.
type running struct {
	book    *grantbook.Book
	gate    *gate.Gate
	program string
	onHook  func(Agent) // may be nil
	// stop denies the calls that wait, and returns once every hook has its reply.
	stop func()
}

// serve replies to hooks on other goroutines, until stop is called.
func (r *running) serve(listener *hooksocket.Listener) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	r.stop = func() {
		cancel()
		<-done
	}
	go func() {
		defer close(done)
		listener.Serve(ctx, r.judge)
	}()
}

// judge replies to one hook. A panic denies that call alone, and not all that wait.
func (r *running) judge(ctx context.Context, request hooksocket.Request) (reply agent.Reply) {
	defer func() {
		if panicked := recover(); panicked != nil {
			reply = agent.Refusal(fmt.Errorf("the server failed with a panic: %v", panicked))
		}
	}()
	if r.onHook != nil {
		r.onHook(Agent{Kind: string(request.Kind), Name: request.Name})
	}
	payload, err := agent.Parse(request.Kind, request.Payload)
	if err != nil {
		return agent.Refusal(err)
	}
	payload.Env, payload.Name = request.Env, request.Name
	// Sync reads the journal to its end, so that a call made after
	// "grantbook revoke" has returned cannot pass by that grant. If the journal cannot be
	// read, the book stops deciding by grants, and the policy's own rules still hold.
	_ = r.book.Sync(ctx)

	reply, err = r.gate.Judge(ctx, payload)
	switch {
	case err == nil:
		return reply
	case ctx.Err() != nil && !errors.Is(err, hooksocket.ErrHookGone):
		return agent.Refusal(hooksocket.ErrServerStopped)
	}
	return agent.Refusal(err)
}
