package daemon

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/web"
)

// Link leads the human to the page.
type Link struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	Whole string `json:"link"`
	// Remote is the same by way of the tunnel in the folder's settings, if they have one.
	Remote string `json:"remote_link,omitempty"`
}

// NewLink makes a token for the folder's page, which is at an address.
func NewLink(dir home.Folder, address string) (Link, error) {
	token, err := dir.NewToken()
	link := Link{URL: address, Token: token, Whole: address + "#token=" + token}
	if config, _ := dir.Config(); config.URL != nil { // A mistake there is for "grantbook status" to report.
		link.Remote = config.URL.String() + "#token=" + token
	}
	return link, err
}

// NewTicketLink returns an address that leads to the page once.
func NewTicketLink(dir home.Folder, address string) (string, error) {
	ticket, err := dir.NewTicket()
	return address + "?ticket=" + ticket, err
}

// signIn stands in front of the page, whose own token never leaves this process. It lets in the
// holders of the folder's tokens, and notes when one was last there.
type signIn struct {
	dir    home.Folder
	page   *web.Handler
	tunnel func() *url.URL // which returns nil if there is none
	seen   atomic.Pointer[time.Time]
}

func newSignIn(dir home.Folder, page *web.Handler, tunnel func() *url.URL) *signIn {
	s := &signIn{dir: dir, page: page, tunnel: tunnel}
	s.seen.Store(new(dir.PageSeen()))
	return s
}

// lastSeen returns when a page was last open, also under an earlier server.
func (s *signIn) lastSeen() time.Time { return *s.seen.Load() }

func (s *signIn) notePage() {
	if now := time.Now(); now.Sub(s.lastSeen()).Abs() >= tick {
		s.seen.Store(&now)
		_ = s.dir.SetPageSeen(now) // At worst, the next server takes it that nobody is watching yet.
	}
}

func (s *signIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if ticket := r.URL.Query().Get("ticket"); ticket != "" {
		s.exchange(w, r, ticket)
		return
	}
	ctx, end := context.WithCancel(r.Context())
	defer end()
	r = r.Clone(ctx)
	s.unwrapTunnel(r)
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") && s.dir.HasToken(token) {
		r.Header.Set("Authorization", "Bearer "+s.page.Token())
		s.notePage()
		go s.follow(ctx, token, end)
	}
	s.page.ServeHTTP(w, r)
}

// follow counts a stream as an open page, and ends it if its token ends.
func (s *signIn) follow(ctx context.Context, token string, end func()) {
	every(ctx, func() {
		if s.dir.HasToken(token) {
			s.notePage()
		} else {
			end()
		}
	})
}

// exchange sends a ticket's holder on with a new token. With a used ticket the page still opens,
// and has the token of its first visit, or says how to get one.
func (s *signIn) exchange(w http.ResponseWriter, r *http.Request, ticket string) {
	target := "/"
	if s.dir.UseTicket(ticket) {
		token, err := s.dir.NewToken()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		target += "#token=" + token
	}
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, target, http.StatusSeeOther)
}

// unwrapTunnel makes a request for the tunnel's name one for this machine's.
func (s *signIn) unwrapTunnel(r *http.Request) {
	tunnel := s.tunnel()
	if tunnel == nil {
		return
	}
	if strings.EqualFold((&url.URL{Host: r.Host}).Hostname(), tunnel.Hostname()) {
		r.Host = "localhost"
	}
	if strings.EqualFold(r.Header.Get("Origin"), tunnel.Scheme+"://"+tunnel.Host) {
		r.Header.Set("Origin", "http://"+r.Host)
	}
}
