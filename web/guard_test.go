package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

func TestEachRefusalLeavesTheCallWaiting(t *testing.T) {
	site := page.NewSite(t)
	id, token := site.Ask("agent-1", page.Bash("go test")).ID, site.Handler.Token()
	with := func(members string) string { return fmt.Sprintf(`{"id": %q, %s}`, id, members) }
	allow := with(`"action": "always-allow"`)
	type header = map[string]string

	for _, c := range []struct {
		name, method, target, host, body string
		header                           header
		status                           int
		says                             string
	}{
		{name: "no token", header: header{"Authorization": ""}, status: 401, says: "token"},
		{name: "an empty token", header: header{"Authorization": "Bearer "}, status: 401},
		{name: "a wrong token", header: header{"Authorization": "Bearer " + strings.Repeat("A", len(token))}, status: 401},
		{name: "the start of the token", header: header{"Authorization": "Bearer " + token[:8]}, status: 401},
		{name: "another scheme", header: header{"Authorization": "Basic " + token}, status: 401},
		{name: "the token in the query", target: "/api/answer?token=" + token, header: header{"Authorization": ""}, status: 401},
		{name: "the token in a cookie", header: header{"Authorization": "", "Cookie": "token=" + token}, status: 401},
		{name: "a foreign host", host: "other.example", status: 403, says: "Options.Hosts"},
		{name: "a host that starts like localhost", host: "localhost.other.example", status: 403},
		{name: "a host that starts like loopback", host: "127.0.0.1.other.example:7777", status: 403},
		{name: "a foreign host for the page", method: "GET", target: "/", host: "other.example", status: 403},
		{name: "another origin", header: header{"Origin": "https://other.example"}, status: 403, says: "another origin"},
		{name: "another port", header: header{"Origin": "http://localhost:8888"}, status: 403},
		{name: "an opaque origin", header: header{"Origin": "null"}, status: 403},
		{name: "a cross-site fetch", header: header{"Sec-Fetch-Site": "cross-site"}, status: 403},
		{name: "a same-site fetch", header: header{"Sec-Fetch-Site": "same-site"}, status: 403},
		{name: "a preflight", method: "OPTIONS", header: header{"Authorization": "", "Origin": "https://other.example"}, status: 401},
		{name: "an answer by GET", method: "GET", status: 405, says: "POST"},
		{name: "a write to the page", target: "/", status: 405},
		{name: "an unknown route", target: "/api/approve", status: 404},
		{name: "an unknown file", method: "GET", target: "/assets/web.go", status: 404},
		{name: "a path out of the files", method: "GET", target: "/assets/..", status: 404},
		{name: "a long query", target: "/api/answer?" + strings.Repeat("a", 70_000), status: 414},
		{name: "a large body", body: with(`"action": "deny-once", "message": "` + strings.Repeat("a", 70_000) + `"`), status: 413},
		{name: "no JSON", body: "id=" + id, status: 400},
		{name: "two objects", body: allow + allow, status: 400},
		{name: "a repeated key", body: with(`"action": "deny-once", "action": "allow-once"`), status: 400},
		{name: "a misspelled key", body: with(`"action": "always-allow", "durtion": "1h"`), status: 400, says: "durtion"},
		{name: "rules of its own", body: with(`"action": "always-allow", "rules": [{"tool": "*"}]`), status: 400, says: "rules"},
		{name: "no id", body: `{"action": "allow-once"}`, status: 400, says: "no id"},
		{name: "no action", body: with(`"message": ""`), status: 400, says: "allow-once"},
		{name: "an unknown action", body: with(`"action": "allow"`), status: 400, says: "allow-once"},
		{name: "a bad duration", body: with(`"action": "always-allow", "duration": "soon"`), status: 400, says: "7d"},
		{name: "a duration of zero", body: with(`"action": "always-allow", "duration": "0s"`), status: 400},
		{name: "a duration for once", body: with(`"action": "allow-once", "duration": "1h"`), status: 400},
		{name: "an unknown keep", body: with(`"action": "always-allow", "keep": "all"`), status: 400, says: "does not offer"},
		{name: "a wider deny", body: with(`"action": "always-deny", "keep": "wider"`), status: 400, says: "does not offer"},
		{name: "another revision", body: with(`"action": "always-allow", "revision": "x"`), status: 409, says: "changed"},
		{name: "an unknown question", body: `{"id": "gone", "action": "allow-once"}`, status: 404},
		{name: "rules of an unknown question", body: `{"id": "gone", "action": "always-allow", "keep": "wider"}`, status: 404},
		{name: "revoking nothing", target: "/api/revoke", body: `{"ids": []}`, status: 400},
		{name: "revoking an unknown grant", target: "/api/revoke", body: `{"ids": ["gone"]}`, status: 404},
		{name: "too many grants", method: "GET", target: "/api/grants?limit=1001", status: 400, says: "0 to 1000"},
		{name: "a negative offset", method: "GET", target: "/api/grants?offset=-1", status: 400},
		{name: "too many groups", method: "GET", target: "/api/stream?limit=201", status: 400},
		{name: "an unknown order", method: "GET", target: "/api/stream?order=new", status: 400},
		{name: "too many ids", method: "GET", target: "/api/questions?" + strings.Repeat("id=a&", 201), status: 400},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := web.NewRequest(site.Handler, cmp.Or(c.method, "POST"), cmp.Or(c.target, "/api/answer"), cmp.Or(c.body, allow))
			r.Host = cmp.Or(c.host, r.Host)
			for name, value := range c.header {
				r.Header.Set(name, value)
			}
			w := web.Send(site.Handler, r)
			Same(t, "status", w.Code, c.status)
			WantText(t, w.Body.String(), `{"error":`, c.says)
			Same(t, "the reply has the token", strings.Contains(w.Body.String(), token), false)
			Same(t, "origins that may read it", w.Header().Get("Access-Control-Allow-Origin"), "")
			Same(t, "waiting", site.WaitingAgents(), []string{"agent-1"})
			Same(t, "grants", site.Grants(), nil)
		})
	}

	// With none of those faults, the same request is accepted.
	r := web.NewRequest(site.Handler, "POST", "/api/answer", allow)
	r.Header.Set("Origin", "http://localhost:7777")
	Same(t, "status", web.Send(site.Handler, r).Code, 200)
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	h := page.NewSite(t).Handler
	for _, route := range []string{"inbox", "questions", "answer", "grants", "revoke", "decisions", "stream", "preview", "undo"} {
		for _, method := range []string{"GET", "HEAD", "POST"} {
			r := web.NewRequest(h, method, "/api/"+route, "{}")
			r.Header.Del("Authorization")
			Same(t, method+" "+route, web.Send(h, r).Code, 401)
		}
	}
}

func TestHosts(t *testing.T) {
	h := Must(web.New(page.NewSite(t).Book, &web.Options{Hosts: []string{"Desk.example", "proxy.example:8443", "[2001:db8::1]"}}))
	for host, status := range map[string]int{
		"localhost": 200, "LOCALHOST:80": 200, "127.0.0.1:9": 200, "[::1]:9": 200,
		"desk.example": 200, "desk.example:9": 200, "proxy.example:8443": 200, "[2001:db8::1]:9": 200,
		"proxy.example": 403, "proxy.example:9": 403, "sub.desk.example": 403, "0.0.0.0:9": 403, "": 403,
	} {
		r := web.NewRequest(h, "GET", "/api/inbox", "")
		r.Host = host
		Same(t, host, web.Send(h, r).Code, status)
	}
}

func TestNew(t *testing.T) {
	book := page.NewSite(t).Book
	first, second := Must(web.New(book, nil)).Token(), Must(web.New(book, &web.Options{})).Token()
	if first == second || len(first) < 26 {
		t.Errorf("the random tokens are %q and %q", first, second)
	}
	Same(t, "a given token", Must(web.New(book, &web.Options{Token: "s3cret"})).Token(), "s3cret")

	_, err := web.New(nil, nil)
	WantFailure(t, err, "needs a book")
	_, err = web.New(book, &web.Options{Token: "two words"})
	WantFailure(t, err, "the token may hold only")
	_, err = web.New(book, &web.Options{Hosts: []string{"https://desk.example"}})
	WantFailure(t, err, "https://desk.example")
}

func TestEveryReplyHasTheSecurityHeaders(t *testing.T) {
	h := page.NewSite(t).Handler
	for _, target := range []string{"/", "/assets/main.js", "/api/inbox", "/missing"} {
		w := web.Send(h, web.NewRequest(h, "GET", target, ""))
		policy := w.Header().Get("Content-Security-Policy")
		WantText(t, policy, "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "base-uri 'none'")
		Same(t, target+" allows something unsafe", strings.Contains(policy, "unsafe"), false)
		Same(t, target+" framing", w.Header().Get("X-Frame-Options"), "DENY")
		Same(t, target+" sniffing", w.Header().Get("X-Content-Type-Options"), "nosniff")
		Same(t, target+" caching", w.Header().Get("Cache-Control"), "no-store")
		Same(t, target+" has the token", strings.Contains(w.Body.String(), h.Token()), false)
	}
}

func TestMounting(t *testing.T) {
	h := page.NewSite(t).Handler
	for name, mounted := range map[string]http.Handler{
		"with the prefix left on": h,
		"with the prefix cut":     http.StripPrefix("/ops/api", h),
		"with its slash cut too":  http.StripPrefix("/ops/api/", h),
	} {
		for target, contentType := range map[string]string{
			"/ops/api/": "text/html", "/ops/api/assets/main.js": "text/javascript", "/ops/api/api/inbox": "application/json",
		} {
			w := web.Send(mounted, web.NewRequest(h, "GET", target, ""))
			Same(t, name+": "+target, w.Code, 200)
			WantText(t, w.Header().Get("Content-Type"), contentType)
		}
	}
	w := web.Send(http.StripPrefix("/ops", h), web.NewRequest(h, "GET", "/ops", ""))
	Same(t, "with no slash", w.Header().Get("Location"), "./ops/")
}

func TestAClosedBookIsUnavailable(t *testing.T) {
	site := page.NewSite(t)
	Check(t, site.Book.Close())
	for _, target := range []string{"/api/inbox", "/api/grants", "/api/questions"} {
		w := web.Send(site.Handler, web.NewRequest(site.Handler, "GET", target, ""))
		Same(t, target, w.Code, 503)
		WantText(t, w.Body.String(), grantbook.ErrClosed.Error())
	}
}
