package hooksocket

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook/internal/agent"
)

var (
	// ErrNoServer reports that no server has the folder, so nothing was asked.
	ErrNoServer = errors.New("no grantbook server is running")
	// ErrServerStopped reports a server that went away with the request.
	ErrServerStopped = errors.New("the grantbook server stopped before the call was answered")
)

// dialPatience is how long a hook tries to reach a server that holds the folder's lock.
const dialPatience = 10 * time.Second

// Ask sends a request to the folder's server and waits for the reply. If ctx ends
// first, the error is its cause, and the server withdraws the question.
func Ask(ctx context.Context, dir string, request Request) (agent.Reply, error) {
	conn, err := connect(ctx, dir)
	if err != nil {
		return agent.Reply{}, err
	}
	defer closeQuietly(conn)
	stop := context.AfterFunc(ctx, func() { closeQuietly(conn) })
	defer stop()

	// A server that refuses a request stops reading it, but still says why. So if the
	// write fails, the read decides what is reported.
	_ = writeRequest(conn, request)
	var reply agent.Reply
	err = json.NewDecoder(conn).Decode(&reply)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return agent.Reply{}, context.Cause(ctx)
	}
	return agent.Reply{}, ErrServerStopped
}

// connect dials the server. A failure does not show whether one is absent, starting or
// busy, and the errors differ between systems, so the folder's lock decides.
func connect(ctx context.Context, dir string) (net.Conn, error) {
	deadline := time.Now().Add(dialPatience)
	for {
		conn, dialErr := dial(Path(dir))
		if dialErr == nil {
			return conn, nil
		}
		running, err := serverHoldsLock(dir)
		switch {
		case err != nil:
			return nil, err
		case !running:
			return nil, ErrNoServer
		case time.Now().After(deadline):
			return nil, fmt.Errorf("the grantbook server is running but cannot be reached, and must be restarted: %w", dialErr)
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func dial(path string) (net.Conn, error) {
	address, release, err := shortAddress(path)
	if err != nil {
		return nil, err
	}
	defer release()
	return net.Dial("unix", address)
}

func serverHoldsLock(dir string) (bool, error) {
	lock := flock.New(lockPath(dir), flock.SetFlag(os.O_RDONLY))
	defer closeQuietly(lock)
	isFree, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !isFree, err
}
