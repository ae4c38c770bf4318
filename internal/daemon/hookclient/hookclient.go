// Package hookclient is the hook that an agent runs before each call. It asks the
// server, or decides by itself if there is none. A supervisor's hook only ever asks.
//
// All three agents run the call if their hook times out, crashes or exits with 1. So
// whatever goes wrong here ends in a deny, and before the agent's own timeout.
package hookclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/home"
)

const (
	// DefaultWait is how long a call waits for the human. Nothing tells a hook that
	// Gemini CLI has dropped its call, so this is also how long such a question stays.
	DefaultWait = 8 * time.Hour
	// MaxWait keeps clear of the one day after which an installed hook times out.
	MaxWait = 23 * time.Hour
)

// Hook is one run of the hook.
type Hook struct {
	Kind agent.Kind
	Dir  home.Folder
	// Name is set if Dir belongs to a supervisor, and is what that calls the agent. The
	// supervisor's book and rules are in its memory, so nothing else may decide for it.
	Name string
	// Wait is the time after which the call is denied. It is cut to MaxWait.
	Wait time.Duration
}

func (h Hook) isSupervised() bool { return h.Name != "" }

// errWaitedTooLong is the cause with which the hook's own deadline ends its context.
var errWaitedTooLong = errors.New("the hook's time ran out")

// Run reads a payload and writes the reply. It returns an error only if no reply could
// be written, and the process must then print the error and exit with status 2.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	h.Wait = min(h.Wait, MaxWait)
	ctx, cancel := context.WithTimeoutCause(ctx, h.Wait, errWaitedTooLong)
	defer cancel()
	ctx, stopWatching := cancelWhenAgentGoes(ctx, out)
	defer stopWatching()

	data, err := untilDone(ctx, func() ([]byte, error) { return readPayload(in) })
	if err != nil {
		return fmt.Errorf("the hook's input cannot be read: %w", err)
	}
	payload, err := agent.Parse(h.Kind, data)
	if payload.Event == "" {
		return err // Without the event, the form of a reply is not known.
	}
	var reply agent.Reply
	if err == nil {
		reply, err = untilDone(ctx, func() (agent.Reply, error) { return h.judge(ctx, payload, data) })
	}
	if err != nil {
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

func readPayload(in io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, agent.MaxPayload+1))
	if len(data) > agent.MaxPayload {
		return nil, fmt.Errorf("it is larger than %d MiB; send less in one call", agent.MaxPayload>>20)
	}
	return data, err
}

func (h Hook) judge(ctx context.Context, payload *agent.Payload, data []byte) (agent.Reply, error) {
	payload.Env = agent.Environment()
	reply, err := hooksocket.Ask(ctx, string(h.Dir), hooksocket.Request{Kind: h.Kind, Payload: data, Env: payload.Env, Name: h.Name})
	if errors.Is(err, hooksocket.ErrNoServer) && !h.isSupervised() {
		return h.judgeAlone(ctx, payload)
	}
	return reply, err
}

// refusal returns the deny for an error, with what the model can do about it.
func (h Hook) refusal(err error) agent.Reply {
	switch {
	case errors.Is(err, errWaitedTooLong):
		return agent.Reply{Decision: agent.Deny, Reason: fmt.Sprintf("grantbook: nobody answered within %v, "+
			"so this call was not run; go on without it, or tell the human that it needs their approval and then try again", h.Wait)}
	case h.isSupervised() && (errors.Is(err, hooksocket.ErrNoServer) || errors.Is(err, hooksocket.ErrServerStopped)):
		return agent.Refusal(errors.New("the supervisor that started this agent has stopped"))
	case errors.Is(err, hooksocket.ErrServerStopped):
		return agent.Reply{Decision: agent.Deny, Reason: "grantbook: " + err.Error() + ", so it was not run; " + h.adviceToServe()}
	}
	return agent.Refusal(err)
}

func (h Hook) adviceToServe() string {
	return "ask the human to run `" + h.Dir.Command("serve") + "`, and then try again"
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
