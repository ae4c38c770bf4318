package hooksocket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockPatience is how long a server tries for the folder's lock. A hook holds the
	// lock for a moment to learn whether a server runs.
	lockPatience  = time.Second
	retryInterval = 5 * time.Millisecond
	// mendInterval is how often a server looks whether its lock and its socket are still there.
	mendInterval = time.Second
	// transferTimeout bounds the reading of a request and the writing of a reply.
	transferTimeout = time.Minute
)

// ErrInUse reports that another server has the folder.
var ErrInUse = errors.New("another grantbook server is running")

// Listener is the server's end of the socket. It holds the folder's lock, which the
// system releases however the process ends.
type Listener struct {
	dir         string
	handle      func(net.Conn)
	connections sync.WaitGroup

	lock   *flock.Flock
	socket *net.UnixListener
	// bound is the socket's file, by which mend tells that it is still there.
	bound fs.FileInfo
}

// Listen takes a folder for this server, and replaces any socket that a dead one left.
// Hooks can connect at once, and wait until Serve is called.
func Listen(ctx context.Context, dir string) (*Listener, error) {
	l := &Listener{dir: dir}
	if err := l.takeLock(ctx); err != nil {
		return nil, err
	}
	// A server whose lock was removed a moment ago still has its socket.
	if conn, err := dial(Path(dir)); err == nil {
		closeQuietly(conn)
		closeQuietly(l.lock)
		return nil, inUse(dir)
	}
	if err := l.bind(); err != nil {
		closeQuietly(l.lock)
		return nil, err
	}
	return l, nil
}

func inUse(dir string) error {
	return fmt.Errorf("%w on %s; use that one, stop it, or name another folder", ErrInUse, dir)
}

func (l *Listener) takeLock(ctx context.Context) error {
	lock := flock.New(lockPath(l.dir))
	patience, cancel := context.WithTimeoutCause(ctx, lockPatience, inUse(l.dir))
	defer cancel()
	if _, err := lock.TryLockContext(patience, retryInterval); err != nil {
		return cmp.Or(context.Cause(patience), err)
	}
	if l.lock != nil {
		closeQuietly(l.lock)
	}
	l.lock = lock
	return nil
}

func (l *Listener) bind() error {
	socket, err := bind(Path(l.dir))
	if err != nil {
		return fmt.Errorf("cannot listen for hooks: %w", err)
	}
	l.socket = socket
	l.bound, _ = os.Lstat(Path(l.dir)) // If it is gone already, mend will see that.
	return nil
}

// isAt reports whether a path still leads to a file.
func isAt(file fs.FileInfo, path string) bool {
	now, err := os.Lstat(path)
	return err == nil && file != nil && os.SameFile(file, now)
}

// mend puts back the lock and the socket, if somebody has removed them.
func (l *Listener) mend(ctx context.Context) error {
	if locked, _ := l.lock.Stat(); !isAt(locked, lockPath(l.dir)) {
		if err := l.takeLock(ctx); err != nil {
			return fmt.Errorf("the server has lost its folder: %w", err)
		}
	}
	if isAt(l.bound, Path(l.dir)) {
		return nil
	}
	old := l.socket
	if err := l.bind(); err != nil {
		return err
	}
	closeQuietly(old)
	l.accept(l.socket)
	return nil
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

// Close removes the socket and gives up the folder. Serve must have returned.
func (l *Listener) Close() error {
	closeQuietly(l.socket) // Serve may have closed it already.
	return errors.Join(l.removeSocket(), l.lock.Close())
}

// removeSocket leaves alone a socket that another server has put in the place of ours.
func (l *Listener) removeSocket() error {
	if !isAt(l.bound, Path(l.dir)) {
		return nil
	}
	return os.Remove(Path(l.dir))
}

// Handler responds to one request. Its context ends when the hook goes or the server stops.
type Handler func(context.Context, Request) Response

// Serve handles each request on a goroutine of its own until ctx ends, and returns once
// they all have their responses. It ends early, with an error, if the folder is lost.
func (l *Listener) Serve(ctx context.Context, handle Handler) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	l.handle = func(conn net.Conn) { serveConnection(ctx, conn, handle) }
	l.accept(l.socket)
	for sleep(ctx, mendInterval); ctx.Err() == nil; sleep(ctx, mendInterval) {
		if err = l.mend(context.WithoutCancel(ctx)); err != nil {
			cancel(ErrServerStopped)
		}
	}
	// The hooks that have connected already still get a response, so that they can ask again.
	_ = l.removeSocket() // Close tries again, and reports it.
	_ = l.socket.SetDeadline(time.Now().Add(10 * retryInterval))
	l.connections.Wait()
	closeQuietly(l.socket)
	return err
}

// accept takes connections on another goroutine, until the socket closes or its deadline passes.
func (l *Listener) accept(socket *net.UnixListener) {
	l.connections.Go(func() {
		for {
			conn, err := socket.Accept()
			switch {
			case err == nil:
				l.connections.Go(func() { l.handle(conn) })
			case errors.Is(err, net.ErrClosed) || errors.Is(err, os.ErrDeadlineExceeded):
				return
			default:
				// The process is out of files or memory, which lasts only until some hook goes.
				time.Sleep(10 * retryInterval)
			}
		}
	})
}
