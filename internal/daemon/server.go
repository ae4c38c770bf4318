// Package daemon is "grantbook serve": it joins a book to a hooks.Server, which can
// only ask, and to the page, which alone can answer.
package daemon

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/hooks"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/history"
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
	// Listen is the page's address, as HOST:PORT.
	Listen string
	// OnAsk, if set, can answer questions too.
	OnAsk func(context.Context, grantbook.Question) (grantbook.Answer, error)
	// Notify shows the human a line of text. It is called one at a time.
	Notify func(line string)
	// Ready is called once hooks and browsers can connect. An error stops the server.
	Ready func(Link) error
}

// Link leads the human to the page.
type Link struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	Whole string `json:"link"`
}

// A server judges hooks' calls and serves the page.
type server struct {
	folder *home.Opened
	page   *web.Handler
	status *status
	log    history.Log
}

// Serve takes the folder, and serves until ctx ends or the page's listener fails. Before
// it returns, it denies the calls that are waiting.
func Serve(ctx context.Context, config Config) error {
	host, port, err := net.SplitHostPort(config.Listen)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return exit.BadInputf("--listen: %w; write HOST:PORT, such as 127.0.0.1:7788", err)
	}
	if err := config.Dir.Create(); err != nil {
		return err
	}
	// The folder is taken first, so that a second server changes nothing in it.
	hookServer, err := hooks.Listen(ctx, string(config.Dir))
	if err != nil {
		return err
	}
	defer func() { _ = hookServer.Close() }() // The next server replaces a socket that is left.
	s := &server{log: history.Log{Path: config.Dir.Log(), Limit: history.DefaultLimit}}
	if err := s.openFolder(ctx, config); err != nil {
		return err
	}
	defer s.folder.Close()

	listener, err := net.Listen("tcp", config.Listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // ServePage may have closed it.
	link, err := s.openPage(host, listener, config.Notify)
	if err != nil {
		return err
	}
	if err := s.answerHooks(hookServer, config); err != nil {
		return err
	}
	// The waiting calls are denied while their book is still open.
	defer func() { _ = hookServer.Close() }()
	policy, err := watchPolicy(s.folder.PolicyFile, hookServer.SetPolicy, s.status)
	if err != nil {
		return fmt.Errorf("cannot watch %s for changes: %w", s.folder.PolicyFile.Path, err)
	}

	var parts sync.WaitGroup
	defer parts.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	parts.Go(func() { policy.run(ctx) })
	if err := config.Ready(link); err != nil {
		return err
	}
	return ServePage(ctx, listener, s.page)
}

func (s *server) openFolder(ctx context.Context, config Config) (err error) {
	if config.PolicyFile == "" {
		wrote, err := config.Dir.WriteDefaultPolicy()
		if err != nil {
			return err
		}
		if wrote {
			config.Notify("Wrote the default policy to " + config.Dir.Policy())
		}
		// A file that cannot be written, as in read-only dotfiles, is read as the new default all the same.
		switch replaced, err := config.Dir.ReplaceEarlierDefault(); {
		case err != nil:
			config.Notify("The new default policy holds, but could not replace the earlier one: " + err.Error())
		case replaced:
			config.Notify("Replaced the earlier default policy in " + config.Dir.Policy())
		}
	}
	s.folder, err = config.Dir.Open(ctx, home.Options{
		PolicyFile: config.PolicyFile,
		Book:       config.Book,
		Writable:   true,
	})
	usesOtherFiles := config.PolicyFile != "" || config.Book.Name != ""
	if err == nil && usesOtherFiles {
		config.Notify("While no server runs, hooks use the book and the policy in " + string(config.Dir))
	}
	return err
}

func (s *server) openPage(host string, listener net.Listener, notify func(string)) (Link, error) {
	site, err := SiteOf(host, listener.Addr().(*net.TCPAddr))
	if err != nil {
		return Link{}, err
	}
	s.page, err = web.New(s.folder.Book, &web.Options{Hosts: site.Hosts})
	if err != nil {
		return Link{}, err
	}
	s.status = newStatus(s.page.SetStatus, notify, s.log)
	if !site.IsLoopback {
		notify("Other machines can reach the page, and its token crosses the network unencrypted")
	}
	return Link{URL: site.URL, Token: s.page.Token(), Whole: site.URL + "#token=" + s.page.Token()}, nil
}

func (s *server) answerHooks(hookServer *hooks.Server, config Config) error {
	policy := s.folder.Policy
	policy.Inbox, policy.OnAsk, policy.OnDecision = true, config.OnAsk, s.record
	program, _ := os.Executable() // If the system cannot tell, it is looked up in PATH.
	err := hookServer.Start(s.folder.Book, policy, &hooks.Options{
		Program:   program,
		Protected: s.folder.Protected,
		OnHook:    func(a hooks.Agent) { s.status.heardFrom(a.Kind) },
	})
	if err != nil {
		return exit.BadInput(err)
	}
	return nil
}

func (s *server) record(o grantbook.Outcome) {
	s.page.Record(o)
	if err := s.log.Record(o); err != nil {
		s.status.setProblem(logProblem, "Decisions are not being logged: "+err.Error())
		return
	}
	s.status.setProblem(logProblem, "")
}
