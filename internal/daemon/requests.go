package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/mod/semver"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/gate"
)

// respond handles one request from the socket, which may come before the server has opened.
func (s *server) respond(ctx context.Context, request hooksocket.Request) hooksocket.Response {
	<-s.opened
	if s.openErr != nil {
		return hooksocket.Response{AskAgain: true} // The hook then starts a server itself, and hears why that fails.
	}
	if s.config.InBackground && isNewer(request.From, s.config.Build) && s.countWaiting(ctx).Waiting == 0 {
		s.end(gate.ErrHandedOver)
	}
	if errors.Is(context.Cause(ctx), gate.ErrHandedOver) {
		return hooksocket.Response{AskAgain: true}
	}
	if request.Command != "" {
		return hooksocket.Response{State: s.obey(ctx, request.Command)}
	}

	s.calls.begin()
	defer s.calls.finish()
	s.status.heardFrom(request.Kind, time.Now())
	s.history.Heard(string(request.Kind))
	s.setup.noteEnvironment(request.Hook)
	s.refresh()
	reply := s.gate.Judge(ctx, request.Hook)
	return hooksocket.Response{Reply: reply, AskAgain: reply == gate.ReplyTo(gate.ErrHandedOver)}
}

// isNewer compares two builds by their versions, and else by when they were written.
func isNewer(a, b hooksocket.Build) bool {
	return cmp.Or(semver.Compare(a.Version, b.Version), a.Time.Compare(b.Time)) > 0
}

func (s *server) obey(ctx context.Context, command hooksocket.Command) *hooksocket.State {
	s.refresh()
	if command == hooksocket.WriteHistory {
		_, _ = s.history.LastHeard(ctx) // Any read first waits until the queued decisions are written.
	}
	state := s.state(ctx)
	switch {
	case command == hooksocket.Stop:
		s.end(hooksocket.ErrServerStopped)
	case command == hooksocket.GiveWay && s.config.InBackground:
		s.end(gate.ErrHandedOver)
	}
	return state
}

// countWaiting returns the book's counts. If the book has been damaged or deleted, it also puts
// that among the server's problems.
func (s *server) countWaiting(ctx context.Context) grantbook.Stats {
	stats, err := s.folder.Book.Stats(context.WithoutCancel(ctx))
	problem := ""
	if err != nil {
		problem = fmt.Sprintf("Calls are refused, because %v. Put the file back, or move it away for an empty book, and then run `%s`.",
			err, s.config.Dir.Command("stop"))
	}
	s.status.setProblem(bookProblem, problem)
	return stats
}

func (s *server) state(ctx context.Context) *hooksocket.State {
	_ = s.folder.Book.Sync(ctx) // countWaiting reports a failure.
	stats := s.countWaiting(ctx)
	state := &hooksocket.State{
		PID: os.Getpid(), Version: s.config.Build.Version, URL: s.url, InForeground: !s.config.InBackground,
		IsWatched: s.isWatched(s.settings.current()), Calls: stats.Waiting, Questions: stats.Groups,
	}
	state.Problems, state.LastHeard = s.status.snapshot()
	return state
}
