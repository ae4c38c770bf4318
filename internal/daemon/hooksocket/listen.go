package hooksocket

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook/internal/agent"
)

const (
	// lockPatience is how long a server tries for the folder's lock. A hook holds the
	// lock for a moment to learn whether a server runs.
	lockPatience  = time.Second
	retryInterval = 5 * time.Millisecond
	// transferTimeout bounds the reading of a request and the writing of a reply.
	transferTimeout = time.Minute
)

// errInUse reports that another server has the folder.
var errInUse = errors.New("another grantbook server is running")

// Listener is the server's end of the socket. It holds the folder's lock, which the
// system releases however the process ends.
type Listener struct {
	socket *net.UnixListener
	path   string
	lock   *flock.Flock
}

// Listen takes a folder for this server, and replaces any socket that a dead one left.
// Hooks can connect at once, and wait until Serve is called.
func Listen(ctx context.Context, dir string) (*Listener, error) {
	lock := flock.New(lockPath(dir))
	patience, cancel := context.WithTimeoutCause(ctx, lockPatience, errInUse)
	defer cancel()
	if _, err := lock.TryLockContext(patience, retryInterval); err != nil {
		if errors.Is(context.Cause(patience), errInUse) {
			return nil, fmt.Errorf("%w on %s; use that one, stop it, or name another folder", errInUse, dir)
		}
		return nil, err
	}
	socket, err := bind(Path(dir))
	if err != nil {
		closeQuietly(lock)
		return nil, fmt.Errorf("cannot listen for hooks: %w", err)
	}
	return &Listener{socket: socket, path: Path(dir), lock: lock}, nil
}

func bind(path string) (*net.UnixListener, error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	address, release, err := shortAddress(path)
	if err != nil {
		return nil, err
	}
	defer release()
	socket, err := net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
	if err != nil {
		return nil, err
	}
	socket.SetUnlinkOnClose(false) // By then the address may no longer lead to the socket.
	return socket, nil
}

// Close removes the socket and gives up the folder.
func (l *Listener) Close() error {
	closeQuietly(l.socket) // Serve may have closed it already.
	return errors.Join(os.Remove(l.path), l.lock.Close())
}

// Handler replies to one request. Its context ends when the hook goes or the server stops.
type Handler func(context.Context, Request) agent.Reply

// Serve handles each request on a goroutine of its own until ctx ends, and returns once
// they all have their replies.
func (l *Listener) Serve(ctx context.Context, handle Handler) {
	stop := context.AfterFunc(ctx, func() { closeQuietly(l.socket) })
	defer stop()
	var connections sync.WaitGroup
	defer connections.Wait()
	for {
		conn, err := l.socket.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			// The process is out of files or memory, which lasts only until some hook goes.
			time.Sleep(10 * retryInterval)
			continue
		}
		connections.Go(func() { serveConnection(ctx, conn, handle) })
	}
}

// ErrHookGone is the cause with which a Handler's context ends when its hook has gone.
var ErrHookGone = errors.New("the hook stopped waiting")

// serveConnection ignores errors from the connection. They mean that the hook has gone,
// and a hook that gets no reply denies its call.
func serveConnection(ctx context.Context, conn net.Conn, handle Handler) {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer closeQuietly(conn)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	in := bufio.NewReaderSize(conn, maxHeader)
	request, err := readRequestInTime(ctx, conn, in)
	var reply agent.Reply
	if err != nil {
		reply = agent.Refusal(err)
	} else {
		watcher.Go(func() {
			_, _ = in.ReadByte() // A hook sends nothing more, so this returns when it goes.
			cancel(ErrHookGone)
		})
		reply = handle(ctx, request)
	}
	_ = conn.SetWriteDeadline(time.Now().Add(transferTimeout))
	_ = json.NewEncoder(conn).Encode(reply)
}

// readRequestInTime reads the request, but does not let a silent peer hold the
// connection, or keep the server from stopping.
func readRequestInTime(ctx context.Context, conn net.Conn, in *bufio.Reader) (Request, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { closeQuietly(conn) })
	defer stop()
	return readRequest(in)
}
