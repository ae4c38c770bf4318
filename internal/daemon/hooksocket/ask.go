package hooksocket

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

var (
	// ErrNoServer reports that no server has the folder, so nothing was asked.
	ErrNoServer = errors.New("no grantbook server is running")
	// ErrServerStopped reports a server that went away with the request.
	ErrServerStopped = errors.New("the grantbook server stopped before the call was answered")
	// ErrSuspended reports a server that has the folder, but does not respond.
	ErrSuspended = errors.New("the grantbook server does not respond; if it was suspended with Ctrl-Z, continue it with fg, or else end its process")
)

// Together these keep a hook from waiting for a suspended server for as long as 10 seconds.
const (
	pingInterval = 2 * time.Second
	pingPatience = 3 * time.Second // for each of two tries
)

// Ask sends a request to the folder's server and waits for the response. If ctx ends
// first, the error is its cause, and the server withdraws the question.
func Ask(ctx context.Context, dir string, request Request) (Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// A question can wait for hours, so silence alone does not show that something is wrong.
	watchdog := time.AfterFunc(pingInterval, func() {
		for responds(ctx, dir) {
			sleep(ctx, pingInterval)
		}
		cancel(ErrSuspended)
	})
	defer watchdog.Stop()
	return exchange(ctx, dir, request)
}

// responds pings the server. It tries twice, since this process may itself have been
// suspended during the first try.
func responds(ctx context.Context, dir string) bool {
	for range 2 {
		try, cancel := context.WithTimeout(ctx, pingPatience)
		_, _ = exchange(try, dir, Request{Command: ping}) // The request that waits will notice a server that has gone.
		isInTime := try.Err() == nil
		cancel()
		if isInTime {
			return true
		}
	}
	return false
}

func exchange(ctx context.Context, dir string, request Request) (Response, error) {
	conn, err := connect(ctx, dir)
	if err != nil {
		return Response{}, err
	}
	defer closeQuietly(conn)
	stop := context.AfterFunc(ctx, func() { closeQuietly(conn) })
	defer stop()

	// A server that refuses a request stops reading it, but still says why. So if the
	// write fails, the read decides what is reported.
	_ = writeRequest(conn, request)
	var response Response
	err = json.NewDecoder(conn).Decode(&response)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return Response{}, context.Cause(ctx)
	case errors.Is(err, syscall.ECONNRESET):
		// The server never read the request. One that was killed keeps its socket for a moment.
		return Response{AskAgain: true}, nil
	}
	return Response{}, ErrServerStopped
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// connect dials the server. A failure does not show whether one is absent, starting or
// busy, and the errors differ between systems, so the folder's lock decides.
func connect(ctx context.Context, dir string) (net.Conn, error) {
	for ctx.Err() == nil {
		if conn, err := dial(Path(dir)); err == nil {
			return conn, nil
		}
		running, err := IsRunning(dir)
		if err != nil {
			return nil, err
		}
		if !running {
			return nil, ErrNoServer
		}
		sleep(ctx, retryInterval)
	}
	return nil, context.Cause(ctx)
}

func dial(path string) (net.Conn, error) {
	address, release, err := shortAddress(path)
	if err != nil {
		return nil, err
	}
	defer release()
	return net.Dial("unix", address)
}

// IsRunning reports whether a server holds the folder's lock.
func IsRunning(dir string) (bool, error) {
	lock := flock.New(lockPath(dir), flock.SetFlag(os.O_RDONLY))
	defer closeQuietly(lock)
	isFree, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !isFree, err
}

// AwaitMending gives a server whose lock was removed the time to put it back. No server
// removes its own, so this returns at once in a folder that nobody has touched.
func AwaitMending(ctx context.Context, dir string) {
	if _, err := os.Lstat(lockPath(dir)); err != nil {
		sleep(ctx, mendInterval+mendInterval/2)
	}
}
