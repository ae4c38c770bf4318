package web

import (
	"context"
	"net/http"
	"sync"
)

// maxLastingStreams is how many streams stay open. A browser makes only six
// HTTP/1 connections to a host, and if the tabs' streams took them all, no answer
// could be sent. A further stream gets one update, and its page asks again.
const maxLastingStreams = 4

// openStreams counts the streams, and ends them when their server shuts down.
// http.Server.Shutdown would otherwise wait until the human closed the tab.
type openStreams struct {
	mu      sync.Mutex
	lasting int
	servers map[*http.Server]context.Context // each ends when its server shuts down
}

// open returns the context of a new stream, and whether it may stay open.
func (s *openStreams) open(r *http.Request) (ctx context.Context, mayStay bool, done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lasting == maxLastingStreams {
		return r.Context(), false, func() {}
	}
	s.lasting++
	ctx, cancel := context.WithCancel(r.Context())
	stopWatching := context.AfterFunc(s.serverContext(r), cancel)
	return ctx, true, func() {
		stopWatching()
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.lasting--
	}
}

// serverContext returns a context that ends when the request's server shuts down.
func (s *openStreams) serverContext(r *http.Request) context.Context {
	server, hasServer := r.Context().Value(http.ServerContextKey).(*http.Server)
	if !hasServer {
		return context.Background()
	}
	if s.servers == nil {
		s.servers = map[*http.Server]context.Context{}
	}
	if s.servers[server] == nil {
		ctx, cancel := context.WithCancel(context.Background())
		server.RegisterOnShutdown(cancel)
		s.servers[server] = ctx
	}
	return s.servers[server]
}
