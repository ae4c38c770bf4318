//go:build unix

package daemon_test

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/daemon"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

func TestALinkOutlastsItsServerUntilSomebodyElseHasThePort(t *testing.T) {
	t.Parallel()
	first := startWithDefaults(t)
	first.stop()
	second := start(t, first.dir)
	Same(t, "the address", second.page.URL, first.page.URL)
	Same(t, "the status for the first token", first.page.StatusCode(t), http.StatusOK)
	for _, name := range Must(filepath.Glob(string(first.dir) + "/tokens/*")) {
		hash := servertest.Page{URL: first.page.URL, Token: filepath.Base(name)}
		Same(t, "the status for what the folder holds", hash.StatusCode(t), http.StatusUnauthorized)
	}
	second.stop()

	stranger := Must(net.Listen("tcp", Must(url.Parse(first.page.URL)).Host))
	defer func() { Check(t, stranger.Close()) }()
	third := start(t, first.dir)
	Same(t, "the status for a new token", third.page.StatusCode(t), http.StatusOK)
	old := servertest.Page{URL: third.page.URL, Token: first.page.Token}
	Same(t, "the status for the first token", old.StatusCode(t), http.StatusUnauthorized)
}

func TestSigningOutEndsAnOpenPage(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	stream := f.page.Stream(t)
	Check(t, f.dir.SignOut())
	Must(io.Copy(io.Discard, stream))
	Check(t, stream.Close())
	Same(t, "the status", f.page.StatusCode(t), http.StatusUnauthorized)
}

func TestATicketGivesOneToken(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	link := Must(daemon.NewTicketLink(f.dir, f.page.URL))
	tokenFrom := func(link string) string {
		response := Must(http.DefaultTransport.RoundTrip(Must(http.NewRequest(http.MethodGet, link, nil))))
		Check(t, response.Body.Close())
		return strings.TrimPrefix(Must(response.Location()).Fragment, "token=")
	}
	_, ticket, _ := strings.Cut(link, "=")
	Same(t, "the status for the ticket as a token", servertest.Page{URL: f.page.URL, Token: ticket}.StatusCode(t), http.StatusUnauthorized)
	Same(t, "the status", servertest.Page{URL: f.page.URL, Token: tokenFrom(link)}.StatusCode(t), http.StatusOK)
	Same(t, "a second token", tokenFrom(link), "")
}

func TestThePageIsServedByTheTunnelsNameAndNoOther(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	revoke := func(host, origin string) int {
		request := Must(http.NewRequest(http.MethodPost, f.page.URL+"api/revoke", strings.NewReader(`{}`)))
		request.Host = host
		request.Header = http.Header{"Authorization": {"Bearer " + f.page.Token}, "Origin": {origin}, "Content-Type": {"application/json"}}
		response := Must(http.DefaultClient.Do(request))
		Check(t, response.Body.Close())
		return response.StatusCode
	}
	const reachesTheRoute = http.StatusBadRequest
	Same(t, "before it is set", revoke("box.example", "https://box.example"), http.StatusForbidden)
	f.write(f.dir.ConfigFile(), `{"url": "https://box.example"}`)
	f.state()
	Same(t, "by the tunnel", revoke("box.example", "https://box.example"), reachesTheRoute)
	Same(t, "by a tunnel that changes the host", revoke("127.0.0.1:1", "https://box.example"), reachesTheRoute)
	Same(t, "from another site", revoke("box.example", "https://other.example"), http.StatusForbidden)
	Same(t, "by another name", revoke("other.example", "https://other.example"), http.StatusForbidden)
	WantText(t, Must(daemon.NewLink(f.dir, f.page.URL)).Remote, "https://box.example/#token=")
}

func TestThePageSaysWhatIsLeftToDo(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	f := startWithDefaults(t)
	Eventually(t, "something to do", func() bool { return len(f.page.Status(t).ToDo) > 0 })
	WantText(t, f.page.Status(t).ToDo[0], "grantbook install")
}

func TestSiteOf(t *testing.T) {
	at := func(ip string) *net.TCPAddr { return &net.TCPAddr{IP: net.ParseIP(ip), Port: 7} }
	Same(t, "IPv6", Must(daemon.SiteOf("::1", at("::1"))).URL, "http://[::1]:7/")
	Same(t, "a name", Must(daemon.SiteOf("box", at("192.0.2.1"))), daemon.Site{URL: "http://box:7/", Hosts: []string{"box", "192.0.2.1"}})
	everywhere := Must(daemon.SiteOf("", at("::")))
	Same(t, "every interface", everywhere.URL, "http://127.0.0.1:7/")
	Same(t, "whether it has this machine's name", slices.Contains(everywhere.Hosts, Must(os.Hostname())), true)
}
