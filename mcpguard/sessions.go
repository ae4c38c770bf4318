package mcpguard

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A sessionWatcher turns the end of a session into the end of a context. It runs
// one goroutine for each session, however many calls wait. The zero value is
// ready to use.
type sessionWatcher struct {
	mu       sync.Mutex
	contexts map[*mcp.ClientSession]context.Context
}

// contextFor returns a context that is cancelled when the session ends.
func (w *sessionWatcher) contextFor(session *mcp.ClientSession) context.Context {
	w.mu.Lock()
	defer w.mu.Unlock()
	if ctx, ok := w.contexts[session]; ok {
		return ctx
	}
	if w.contexts == nil {
		w.contexts = map[*mcp.ClientSession]context.Context{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	w.contexts[session] = ctx
	go func() {
		_ = session.Wait() // The session's owner handles its error.
		cancel()
		w.forget(session)
	}()
	return ctx
}

func (w *sessionWatcher) forget(session *mcp.ClientSession) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.contexts, session)
}
