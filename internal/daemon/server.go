// Package daemon is the server of a folder: it joins a book to the hooks' socket, which can
// only ask, and to the page, which alone can answer. "grantbook serve" runs it in the
// foreground, and package launch starts it in the background.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/history/database"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/web"
)

// Config is what a server is made from.
type Config struct {
	Dir home.Folder
	// PolicyFile and Book, if set, are used in place of the folder's own.
	PolicyFile string
	Book       store.Location
	// Listen is the page's address, as HOST:PORT. Port 0 is the one that the page had last.
	Listen string
	// InBackground says that the server started by itself. It then ends when it is idle, and
	// gives way to a newer one, or to one in the foreground.
	InBackground bool
	Build        hooksocket.Build
	// OnAsk, if set, can answer questions too.
	OnAsk func(context.Context, grantbook.Question) (grantbook.Answer, error)
	// Print shows the human a line of text. It is called one at a time, and may block.
	Print func(line string)
	// Ready is called with the page's address once hooks and browsers can connect. An
	// error stops the server.
	Ready func(address string) error
}

// tick is how often the server looks at what can change without a call.
const tick = time.Second

// A server judges hooks' calls and serves the page.
type server struct {
	config Config
	status *status
	// end stops the server. The waiting calls are told the cause.
	end   context.CancelCauseFunc
	calls activity

	// opened is closed once openErr and the fields below are set.
	opened   chan struct{}
	openErr  error
	folder   *home.Opened
	history  *database.Database
	gate     *gate.Gate
	settings *settings
	setup    *setup
	listener net.Listener
	page     *web.Handler
	signIn   *signIn
	url      string

	refreshing sync.Mutex
}

// Serve takes the folder, and serves until ctx ends, the server is stopped or it fails.
// Before it returns, it replies to the calls that are waiting.
func Serve(ctx context.Context, config Config) error {
	address, err := parseAddress(config.Listen)
	if err != nil {
		return err
	}
	// The folder is taken first, so that a second server changes nothing in it.
	socket, err := takeFolder(ctx, config)
	if err != nil {
		return err
	}
	defer func() { _ = socket.Close() }() // The next server replaces a socket that is left.

	s := &server{config: config, status: newStatus(), opened: make(chan struct{}), calls: activity{ended: time.Now()}}
	stopPrinting := s.status.printNotices(config.Print)
	defer stopPrinting()
	running, end := context.WithCancelCause(context.WithoutCancel(ctx))
	s.end = end
	defer context.AfterFunc(ctx, func() { end(hooksocket.ErrServerStopped) })()

	// The socket is served at once, so that a hook can tell a large book from a suspended server.
	served := make(chan error, 1)
	go func() {
		err := socket.Serve(running, s.respond)
		end(hooksocket.ErrServerStopped)
		served <- err
	}()
	s.openErr = s.open(running, address)
	close(s.opened)
	if err = s.openErr; err == nil {
		err = s.run(running)
	}
	end(hooksocket.ErrServerStopped)
	// The waiting calls get their replies while the book and the history are still open.
	err = cmp.Or(err, <-served)
	s.close()
	return err
}

// takeFolder listens for hooks. In the foreground, it first ends a server that started by itself.
func takeFolder(ctx context.Context, config Config) (*hooksocket.Listener, error) {
	if config.InBackground {
		return hooksocket.Listen(ctx, string(config.Dir))
	}
	release, err := launch.HoldStarts(ctx, config.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	state, err := launch.Server{Dir: config.Dir}.Tell(ctx, hooksocket.GiveWay)
	if err == nil && !state.InForeground {
		err = launch.AwaitEnd(ctx, config.Dir, state.PID)
	}
	if err != nil && !errors.Is(err, hooksocket.ErrNoServer) && !errors.Is(err, hooksocket.ErrServerStopped) {
		return nil, err
	}
	return hooksocket.Listen(ctx, string(config.Dir))
}

func (s *server) open(ctx context.Context, address address) error {
	dir := s.config.Dir
	if err := s.openFolder(ctx); err != nil {
		return err
	}
	config, err := dir.Config()
	if err != nil {
		return exit.BadInput(err)
	}
	// The history takes the place of the log by which an older folder is known.
	if err := dir.KeepAsking(); err != nil {
		return fmt.Errorf(`%w; add "ask": "everything" to that file`, err)
	}
	s.history = database.Open(dir, func(problem string) { s.status.setProblem(historyProblem, problem) })

	policy, options := s.folder.Policy, s.folder.GateOptions()
	policy.Inbox, policy.OnAsk = true, s.config.OnAsk
	options.Sessions, options.Record = storedSessions{s.history}, s.record
	if s.gate, err = gate.New(s.folder.Book, policy, options); err != nil {
		return exit.BadInput(err)
	}
	s.settings = &settings{dir: dir, apply: s.gate.SetPolicy, status: s.status, policy: s.folder.PolicyFile, config: config}
	s.setup = newSetup(dir, s.folder.Book, s.status)
	return s.openPage(address)
}

func (s *server) openFolder(ctx context.Context) (err error) {
	dir := s.config.Dir
	if s.config.PolicyFile == "" {
		wrote, err := dir.WriteDefaultPolicy()
		if err != nil {
			return err
		}
		if wrote {
			s.status.announce("Wrote the default policy to " + dir.Policy())
		}
		// A file that cannot be written, as in read-only dotfiles, is read as the new default all the same.
		switch replaced, err := dir.ReplaceEarlierDefault(); {
		case err != nil:
			s.status.announce("The new default policy holds, but could not replace the earlier one: " + err.Error())
		case replaced:
			s.status.announce("Replaced the earlier default policy in " + dir.Policy())
		}
	}
	s.folder, err = dir.Open(ctx, home.Options{PolicyFile: s.config.PolicyFile, Book: s.config.Book, Writable: true})
	usesOtherFiles := s.config.PolicyFile != "" || s.config.Book.Name != ""
	if err == nil && usesOtherFiles {
		s.status.announce("Once this server stops, hooks start one with the book and the policy in " + string(dir))
	}
	return err
}

func (s *server) openPage(address address) (err error) {
	if s.listener, err = address.listen(s.config.Dir); err != nil {
		return err
	}
	site, err := SiteOf(address.host, s.listener.Addr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	if s.page, err = web.New(s.folder.Book, &web.Options{Hosts: site.Hosts}); err != nil {
		return err
	}
	s.url = site.URL
	s.signIn = newSignIn(s.config.Dir, s.page, func() *url.URL { return s.settings.current().URL })
	s.status.showOn(s.page)
	if !site.IsLoopback {
		s.status.announce("Other machines can reach the page, and its token crosses the network unencrypted")
	}
	return nil
}

// run serves the page, and keeps the server's own affairs, until ctx ends.
func (s *server) run(ctx context.Context) error {
	var parts sync.WaitGroup
	defer parts.Wait()
	defer s.end(hooksocket.ErrServerStopped)

	notifier := &notifier{
		book: s.folder.Book, config: s.settings.current, pageURL: s.url, send: runCommand,
		report: func(problem string) { s.status.setProblem(notifyProblem, problem) },
	}
	parts.Go(func() { every(ctx, func() { notifier.check(ctx) }) })
	parts.Go(func() { every(ctx, func() { s.lookAround(ctx) }) })
	parts.Go(func() { s.recallLastHeard(ctx) })
	parts.Go(func() { s.setup.follow(ctx, s.signIn.lastSeen) })
	if err := s.config.Ready(s.url); err != nil {
		return err
	}
	return ServePage(ctx, s.listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.signIn.ServeHTTP(w, r.WithContext(history.NewContext(r.Context(), s.history)))
	}))
}

func (s *server) lookAround(ctx context.Context) {
	s.refresh()
	s.countWaiting(ctx)
	if s.isIdle() {
		s.end(gate.ErrHandedOver) // A call that comes just now starts the next server.
	}
}

// close closes whatever open has opened.
func (s *server) close() {
	if s.listener != nil {
		_ = s.listener.Close() // ServePage may have closed it.
	}
	if s.history != nil {
		if err := s.history.Close(); err != nil {
			s.status.announce(err.Error())
		}
	}
	if s.folder != nil {
		s.folder.Close()
	}
}

// every calls do at each tick, until ctx ends.
func every(ctx context.Context, do func()) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			do()
		case <-ctx.Done():
			return
		}
	}
}
