//go:build unix

package hooksocket

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	. "github.com/grantbook/grantbook/internal/testutil"
)

var request = Request{Hook: gate.Hook{Kind: agent.Codex, Payload: []byte("a\npayload")}}

func echo(_ context.Context, r Request) Response {
	return Response{Reply: agent.Reply{Decision: agent.Allow, Reason: string(r.Kind) + " " + string(r.Payload)}}
}

// serve runs a server on a folder until the test ends.
func serve(t *testing.T, dir string, handle Handler) {
	listener := Must(Listen(t.Context(), dir))
	ended := make(chan error, 1)
	go func() { ended <- listener.Serve(t.Context(), handle) }()
	t.Cleanup(func() {
		Check(t, <-ended)
		Check(t, listener.Close())
		_, err := os.Lstat(Path(dir))
		WantErr(t, err, fs.ErrNotExist)
	})
}

func TestARequestGetsItsReplyHoweverLongThePath(t *testing.T) {
	for _, name := range []string{"a", strings.Repeat("long/", 60)} {
		dir := filepath.Join(t.TempDir(), name)
		Check(t, os.MkdirAll(dir, 0o700))
		_, err := Ask(t.Context(), dir, request)
		WantErr(t, err, ErrNoServer)
		serve(t, dir, echo)
		Same(t, "the reply", Must(Ask(t.Context(), dir, request)).Reason, "codex a\npayload")
		Same(t, "what is in the folder", Must(os.Stat(Path(dir))).Mode().Type(), fs.ModeSocket)
	}
}

func TestASecondServerIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	serve(t, dir, echo)
	_, err := Listen(t.Context(), dir)
	WantErr(t, err, ErrInUse)
	Same(t, "the first server's reply", Must(Ask(t.Context(), dir, request)).Decision, agent.Allow)
}

func TestAServerMendsItsSocketAndItsLock(t *testing.T) {
	for _, path := range []func(string) string{Path, lockPath} {
		t.Run(filepath.Base(path("")), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			serve(t, dir, echo)
			Check(t, os.Remove(path(dir)))
			_, err := Listen(t.Context(), dir)
			WantErr(t, err, ErrInUse)
			Same(t, "the reply", Must(Ask(t.Context(), dir, request)).Decision, agent.Allow)
			Eventually(t, "the lock", func() bool { return Must(IsRunning(dir)) })
		})
	}
}

func TestAServerEndsWithItsFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	listener := Must(Listen(t.Context(), dir))
	Check(t, os.RemoveAll(dir))
	WantFailure(t, listener.Serve(t.Context(), echo), "lost its folder")
	Check(t, listener.Close())
}

func TestAPanicRefusesOneCall(t *testing.T) {
	dir := t.TempDir()
	serve(t, dir, func(context.Context, Request) Response { panic("oops") })
	WantText(t, Must(Ask(t.Context(), dir, request)).Reason, "not run", "oops")
}

func TestAStaleSocketIsNoObstacle(t *testing.T) {
	dir := t.TempDir()
	Check(t, Must(bind(Path(dir))).Close())
	Check(t, os.WriteFile(lockPath(dir), nil, 0o600))
	_, err := Ask(t.Context(), dir, request)
	WantErr(t, err, ErrNoServer)
	serve(t, dir, echo)
	Same(t, "the reply", Must(Ask(t.Context(), dir, request)).Decision, agent.Allow)
}

func TestAServerThatHoldsTheLockIsWaitedFor(t *testing.T) {
	dir := t.TempDir()
	lock := flock.New(lockPath(dir))
	Check(t, lock.Lock())
	defer closeQuietly(lock)
	errGaveUp := errors.New("gave up")
	ctx, cancel := context.WithTimeoutCause(t.Context(), 3*retryInterval, errGaveUp)
	defer cancel()
	_, err := Ask(ctx, dir, request)
	WantErr(t, err, errGaveUp)
}

func TestTheHandlerHearsThatItsHookHasGone(t *testing.T) {
	dir := t.TempDir()
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	causes := make(chan error, 1)
	serve(t, dir, func(ctx context.Context, _ Request) Response {
		leave()
		<-ctx.Done()
		causes <- context.Cause(ctx)
		return Response{}
	})
	_, err := Ask(ctx, dir, request)
	WantErr(t, err, context.Canceled)
	WantErr(t, <-causes, ErrHookGone)
}

// askAServerThatHangsUp sends a request to a server that reads what it likes, and then goes.
func askAServerThatHangsUp(t *testing.T, read func(net.Conn)) (Response, error) {
	dir := t.TempDir()
	socket := Must(bind(Path(dir)))
	defer closeQuietly(socket)
	go func() {
		conn := Must(socket.Accept())
		read(conn)
		closeQuietly(conn)
	}()
	return Ask(t.Context(), dir, request)
}

func TestAServerThatHangsUpIsReported(t *testing.T) {
	_, err := askAServerThatHangsUp(t, func(conn net.Conn) { Must(readRequest(bufio.NewReader(conn))) })
	WantErr(t, err, ErrServerStopped)
}

func TestARequestThatWasNeverReadIsAskedAgain(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is known to tell that from a server that hangs up")
	}
	response, err := askAServerThatHangsUp(t, func(conn net.Conn) { Must(conn.Read(make([]byte, 1))) })
	Check(t, err)
	Same(t, "the response", response, Response{AskAgain: true})
}

func TestAnythingButARequestIsRefused(t *testing.T) {
	dir := t.TempDir()
	serve(t, dir, echo)
	for message, want := range map[string]string{
		"POST /api/answer HTTP/1.1\n":                         "not valid",
		`{"version":2}` + "\n":                                "different releases",
		`{"version":1,"agent":"me"}` + "\n":                   "there is no agent",
		`{"version":1,"agent":"codex","bytes":-1}` + "\n":     "cannot have -1 bytes",
		`{"version":1,"agent":"codex","bytes":9}` + "\nshort": "cut short",
	} {
		conn := Must(dial(Path(dir))).(*net.UnixConn)
		Must(io.WriteString(conn, message))
		Check(t, conn.CloseWrite())
		WantText(t, string(Must(io.ReadAll(conn))), `"decision":"deny"`, want)
		Check(t, conn.Close())
	}
}
