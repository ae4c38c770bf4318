package web

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
)

// Options configures [New].
type Options struct {
	// Token is required on every API request. The default is a random one.
	Token string
	// Hosts lists the Host headers that are accepted besides localhost and the
	// loopback addresses. An entry without a port accepts every port.
	Hosts []string
	// By names who answers, from the program's own sign-in. It gets the request of each
	// answer, once the token has been checked, and its result is the answer's By. If it is
	// nil or returns "", that is "web". It refuses nobody: put the sign-in in front of the handler.
	By func(*http.Request) string
}

// Handler serves the page and its API. It is safe for concurrent use. It follows
// the book only while a page is open, so it needs no Close.
type Handler struct {
	book    *grantbook.Book
	token   string
	hosts   []string
	by      func(*http.Request) string // may be nil
	feed    *feed
	recent  *history.Memory
	ended   endedGrants
	undos   undoList
	streams openStreams
}

// tokenPattern is what fits both a bearer header and a link, without escaping.
var tokenPattern = regexp.MustCompile(`^[A-Za-z0-9._~+/=-]+$`)

// New returns the page for a book. Options may be nil.
func New(b *grantbook.Book, opts *Options) (*Handler, error) {
	if b == nil {
		return nil, errors.New("the page needs a book")
	}
	if opts == nil {
		opts = &Options{}
	}
	token := cmp.Or(opts.Token, rand.Text())
	if !tokenPattern.MatchString(token) {
		return nil, errors.New("the token may hold only ASCII letters, digits and ._~+/=-")
	}
	h := &Handler{book: b, token: token, by: opts.By, recent: history.NewMemory(rememberedDecisions)}
	h.feed = newFeed(b, &h.ended)
	for _, host := range opts.Hosts {
		if host == "" || strings.ContainsAny(host, "/*@ ") {
			return nil, fmt.Errorf("the host %q is not valid; write a name or an address, with or without a port", host)
		}
		h.hosts = append(h.hosts, strings.ToLower(host))
	}
	return h, nil
}

// Token returns the secret that opens the page. The link to give the human is the
// page's address followed by "#token=" and the token.
func (h *Handler) Token() string { return h.token }

// A route is one address of the API.
type route struct {
	method string
	serve  func(*Handler, http.ResponseWriter, *http.Request) error
}

var routes = map[string]route{
	"inbox":     {http.MethodGet, (*Handler).serveInbox},
	"questions": {http.MethodGet, (*Handler).serveQuestions},
	"answer":    {http.MethodPost, (*Handler).serveAnswer},
	"preview":   {http.MethodPost, (*Handler).servePreview},
	"undo":      {http.MethodPost, (*Handler).serveUndo},
	"grants":    {http.MethodGet, (*Handler).serveGrants},
	"revoke":    {http.MethodPost, (*Handler).serveRevoke},
	"decisions": {http.MethodGet, (*Handler).serveDecisions},
	"stream":    {http.MethodGet, (*Handler).serveStream},
}

// ServeHTTP routes by the end of the path. So the handler works under any prefix,
// with or without [http.StripPrefix].
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header())
	if err := h.serve(w, r); err != nil {
		writeError(w, err)
	}
}

func (h *Handler) serve(w http.ResponseWriter, r *http.Request) error {
	if err := h.checkHost(r.Host); err != nil {
		return err
	}
	folder, name := lastSegments(r.URL.Path)
	if folder != "api" || name == "" {
		return serveFile(w, r)
	}
	if err := checkOrigin(r); err != nil {
		return err
	}
	if err := h.checkToken(w, r); err != nil {
		return err
	}
	if len(r.URL.RawQuery) > maxRequestBytes {
		return refusef(http.StatusRequestURITooLong, "the query is over %d bytes", maxRequestBytes)
	}
	route, found := routes[name]
	if !found {
		return refusef(http.StatusNotFound, "the API has no such route")
	}
	if err := checkMethod(w, r, route.method); err != nil {
		return err
	}
	return route.serve(h, w, r)
}

// lastSegments returns the last two segments of a path.
func lastSegments(path string) (folder, name string) {
	segments := strings.Split("/"+path, "/")
	return segments[len(segments)-2], segments[len(segments)-1]
}
