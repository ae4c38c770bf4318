package hooksocket

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
)

// ErrHookGone is the cause with which a Handler's context ends when its hook has gone.
var ErrHookGone = errors.New("the agent stopped waiting, or its hook was ended")

// serveConnection ignores errors from the connection. They mean that the hook has gone,
// and a hook that gets no response denies its call.
func serveConnection(ctx context.Context, conn net.Conn, handle Handler) {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer closeQuietly(conn)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	in := bufio.NewReader(io.LimitReader(conn, maxHeader+agent.MaxPayload))
	request, err := readRequestInTime(ctx, conn, in)
	var response Response
	switch {
	case err != nil:
		response.Reply = agent.Refusal(err)
	case request.Command != ping:
		watcher.Go(func() {
			_, _ = in.ReadByte() // A hook sends nothing more, so this returns when it goes.
			cancel(ErrHookGone)
		})
		response = handleSafely(ctx, handle, request)
	}
	_ = conn.SetWriteDeadline(time.Now().Add(transferTimeout))
	_ = json.NewEncoder(conn).Encode(response)
}

// handleSafely lets a panic refuse one call, and not all that wait.
func handleSafely(ctx context.Context, handle Handler, request Request) (response Response) {
	defer func() {
		if panicked := recover(); panicked != nil {
			response = Response{Reply: agent.Refusal(fmt.Errorf("the server failed with a panic: %v", panicked))}
		}
	}()
	return handle(ctx, request)
}

// readRequestInTime reads the request, but does not let a silent peer hold the
// connection, or keep the server from stopping for more than a moment.
func readRequestInTime(ctx context.Context, conn net.Conn, in *bufio.Reader) (Request, error) {
	_ = conn.SetReadDeadline(time.Now().Add(transferTimeout))
	stop := context.AfterFunc(ctx, func() { _ = conn.SetReadDeadline(time.Now().Add(time.Second)) })
	request, err := readRequest(in)
	if stop() {
		_ = conn.SetReadDeadline(time.Time{})
	}
	return request, err
}
