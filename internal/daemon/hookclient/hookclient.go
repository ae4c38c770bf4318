// Package hookclient is the hook that an agent runs before each call. It asks the
// server, and starts one if there is none. A supervisor's hook only ever asks.
//
// The agents run the call if their hook times out, crashes or exits with 1. So
// whatever goes wrong here ends in a deny, and before the agent's own timeout.
package hookclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/rule/duration"
)

// WaitVariable sets the wait for one run of an agent, whatever its hook's line says.
const WaitVariable = "GRANTBOOK_WAIT"

// ParseWait reads a Hook's Wait.
func ParseWait(text string) (time.Duration, error) {
	if zero, err := time.ParseDuration(text); err == nil && zero == 0 {
		return 0, nil
	}
	wait, ok := duration.Parse(text)
	if !ok {
		return 0, errors.New("write a positive time such as 90s, 30m or 8h, or 0 if nobody is watching")
	}
	return wait, nil
}

// lateness is how long a hook waits past its time for the server to say that the time is up.
const lateness = 15 * time.Second

// Hook is one run of the hook.
type Hook struct {
	Kind agent.Kind
	// Server is the folder's own, or a supervisor's.
	Server launch.Server
	// Name is what a supervisor calls the agent, or empty.
	Name string
	// Wait is the time after which a question is denied. It is cut to agent.MaxWait. Zero means
	// that nobody is watching.
	Wait time.Duration
}

// Run reads a payload and writes the reply. It returns an error only if no reply could
// be written, and the process must then print the error and exit with status 2.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	h.Wait = min(h.Wait, agent.MaxWait)
	ctx, cancel := context.WithTimeoutCause(ctx, h.Wait+lateness, gate.WaitedTooLong(h.Wait))
	defer cancel()
	ctx, stopWatching := cancelWhenAgentGoes(ctx, out)
	defer stopWatching()

	data, err := untilDone(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(in, agent.MaxPayload+1)) })
	if err != nil {
		return fmt.Errorf("the hook's input cannot be read: %w", err)
	}
	payload, unreadable := agent.Parse(h.Kind, data)
	if len(data) > agent.MaxPayload {
		unreadable = fmt.Errorf("the hook's input is larger than %d MiB; send less in one call", agent.MaxPayload>>20)
	}
	if payload.IsGuest && unreadable != nil {
		return nil
	}
	if payload.Event == agent.PostToolBatch {
		h.Server.Start = nil         // With no server, no question waits.
		_, _ = h.ask(ctx, data, nil) // The calls have ended, so there is nothing to refuse.
		return nil
	}

	// The server is told of an unreadable payload too, so that the history has the refusal.
	reply, err := h.ask(ctx, data, unreadable)
	if payload.Event == "" {
		return unreadable // Without the event, the form of a reply is not known.
	}
	if err = cmp.Or(unreadable, err); err != nil {
		// At PermissionRequest, Claude Code takes status 2 for no opinion, so an
		// error must be a deny in the usual form wherever that is possible.
		reply = h.refusal(err)
	}
	output, err := payload.Encode(reply)
	if err != nil {
		return err
	}
	_, err = out.Write(output)
	return err
}

func (h Hook) ask(ctx context.Context, payload []byte, unreadable error) (agent.Reply, error) {
	hook := gate.Hook{Kind: h.Kind, Payload: payload, Env: agent.Environment(), Name: h.Name, Wait: h.Wait, IsUnwatched: h.Wait == 0}
	if unreadable != nil {
		hook.Payload, hook.Fault = nil, unreadable.Error()
	}
	return untilDone(ctx, func() (agent.Reply, error) {
		response, err := h.Server.Ask(ctx, hooksocket.Request{Hook: hook})
		return response.Reply, err
	})
}

// refusal returns the deny for an error, with what the model can do about it.
func (h Hook) refusal(err error) agent.Reply {
	hasStopped := errors.Is(err, hooksocket.ErrServerStopped)
	switch {
	case h.Name != "" && (hasStopped || errors.Is(err, hooksocket.ErrNoServer)):
		return agent.Refusal(errors.New("the supervisor that started this agent has stopped"))
	case hasStopped:
		return agent.Reply{Decision: agent.Deny, Reason: "grantbook: " + err.Error() + ", so it was not run; try it again, which starts another server"}
	}
	return gate.ReplyTo(err)
}

// untilDone returns the result of work, or the context's cause as soon as that ends. The
// work may be stuck in a read that nothing can interrupt, and is then left behind.
func untilDone[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if panicked := recover(); panicked != nil {
				r.err = fmt.Errorf("the hook failed with a panic: %v", panicked)
			}
			done <- r
		}()
		r.value, r.err = work()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
