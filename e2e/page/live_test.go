package page_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

func TestTabsAgree(t *testing.T) {
	site := page.NewSite(t)
	// That is more tabs than a browser has connections to one host.
	var tabs []*tab
	for range 7 {
		tabs = append(tabs, openTab(t, site.Link()))
	}
	call := site.Ask("agent-1", page.Bash("go test"))
	for _, b := range tabs {
		b.waitFor(cardOf(call))
	}
	tabs[6].click(buttonOf(call, "a"))
	for _, b := range tabs {
		b.waitForCount(cardOf(call), 0)
		b.waitForText("#grants-count", "1")
		Same(t, "connection", b.text("#connection"), "Live")
	}
}

func TestALostConnectionAndAStaleLink(t *testing.T) {
	site := page.NewSite(t)
	var current atomic.Pointer[web.Handler] // nil while the server is down
	current.Store(site.Handler)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := current.Load()
		if h == nil {
			panic(http.ErrAbortHandler)
		}
		h.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	restart := func(h *web.Handler) {
		current.Store(h)
		server.CloseClientConnections()
	}

	first := site.Ask("agent-1", page.Bash("go test"))
	b := openTab(t, server.URL+"/")
	b.waitForText("#connection-banner", "no token")
	b.run("location.hash = %q", site.Handler.Token())
	b.waitFor(cardOf(first))

	restart(nil)
	b.waitForText("#connection-banner", "connection to the server is lost")
	Same(t, "title", eval[string](b, "document.title"), "(offline) grantbook")
	b.click(buttonOf(first, "y"))
	b.waitForText(".answers .error", "did not go through")
	first.Withdraw()
	second := site.Ask("agent-2", page.Bash("make build"))
	restart(site.Handler)
	b.waitFor(cardOf(second))
	b.waitForCount(cardOf(first)+", #connection-banner:not([hidden])", 0)

	restarted := Must(web.New(site.Book, nil))
	restart(restarted)
	b.waitForText("#connection-banner", "link is no longer valid")
	WantText(t, b.text("#connection-banner"), "grantbook open")
	Same(t, "cards", b.count(".card"), 0)
	Same(t, "the address has the refused token", eval[bool](b, "location.hash.includes(%q)", site.Handler.Token()), false)
	b.run(`window.sent = 0; const send = window.fetch; window.fetch = (...args) => (window.sent++, send(...args));
		location.hash = %q; dispatchEvent(new Event("online"))`, "view=grants&token="+site.Handler.Token())
	b.waitForText("#grants-error", "signed out")
	b.letKeysAct()
	Same(t, "requests with the refused token", eval[int](b, "window.sent"), 0)
	b.run("location.hash = %q", "token="+restarted.Token())
	b.click(buttonOf(second, "y"))
	Same(t, "allowed", second.Verdict().Allowed(), true)
}

func TestAReloadWorksAndNothingStoresTheToken(t *testing.T) {
	site := page.NewSite(t)
	b := openTab(t, site.Link())
	b.do(chromedp.Reload())
	b.waitForText("#connection", "Live")
	elsewhere := eval[string](b, `JSON.stringify([localStorage, sessionStorage, document.cookie, performance.getEntriesByType("resource")])`)
	Same(t, "the token is stored or in an address", strings.Contains(elsewhere, site.Handler.Token()), false)
	foreign := eval[int](b, `performance.getEntriesByType("resource").filter((entry) => !entry.name.startsWith(%q)).length`, site.URL)
	Same(t, "files from outside the prefix", foreign, 0)
}

func TestAnAnswerThatIsNotSavedCanBeGivenAgain(t *testing.T) {
	var isFixed atomic.Bool
	journal := NewMemoryJournal()
	journal.OnAppend = func() error {
		if isFixed.Load() {
			return nil
		}
		return errors.New("the disk is full")
	}
	site := page.NewSiteOn(t, Must(grantbook.Open(t.Context(), journal)))
	call := site.Ask("agent-1", page.Bash("go test"))
	b := openTab(t, site.Link())
	b.click(buttonOf(call, "a"))
	b.waitForText(".answers .error", "the disk is full")
	isFixed.Store(true)
	b.click(buttonOf(call, "a"))
	Same(t, "allowed", call.Verdict().Allowed(), true)
}

func TestTheStatusIsLive(t *testing.T) {
	site := page.NewSite(t)
	b := openTab(t, site.Link())
	heard := map[string]time.Time{"claude": time.Now().Add(-72 * time.Hour), "codex": {}}
	site.Handler.SetStatus(web.Status{Problem: "policy.jsonc, line 3: unknown key", LastHeard: heard})
	b.waitForText("#problem-banner", "policy.jsonc, line 3: unknown key")
	WantText(t, b.text("#heard"), "claude heard 3 days ago", "codex never heard")
	site.Handler.SetStatus(web.Status{})
	b.waitForCount("#problem-banner:not([hidden]), #heard > *", 0)
}

func TestNotificationsAreForNewQuestionsOnceSwitchedOn(t *testing.T) {
	site := page.NewSite(t)
	b := openTab(t, site.Link())
	_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: browser.PermissionSettingGranted, Origin: site.Server.URL,
	})
	Check(t, err)
	b.run(`window.notified = [];
		document.hasFocus = () => false;
		window.Notification = class extends Notification {
			constructor(title, options) {
				super(title, options);
				window.notified.push(title + ": " + options.body);
			}
		}`)
	b.waitForText("#connection", "Live")
	b.waitFor(cardOf(site.Ask("agent-1", page.Bash("go test"))))

	b.click("#notify")
	b.waitFor("#notify[aria-checked=true]")
	site.Ask("agent-2", page.Bash("go test"))
	b.waitForText(".toggle", "1 more call")
	b.waitFor(cardOf(site.Ask("agent-3", page.Bash("make build"))))
	Same(t, "notifications", eval[[]string](b, "window.notified"), []string{"agent-3 needs an answer: 3 calls waiting"})

	b.do(chromedp.Reload())
	b.waitFor("#notify[aria-checked=true]")
}

func TestALargeInboxIsNotFetchedWhole(t *testing.T) {
	site := page.NewSite(t)
	site.Flood(2000, func(i int) grantbook.Call { return page.Bash(fmt.Sprint("make target", min(i, 999))) })
	b := openTab(t, site.Link())
	b.waitForCount(".card", 25)
	Same(t, "summary", b.text("#waiting-summary"), "2,000 calls in 1,000 questions")
	fetched := eval[int](b, `performance.getEntriesByType("resource").flatMap((entry) => new URL(entry.name).searchParams.getAll("id")).length`)
	Same(t, "at most a screen of questions is fetched", fetched <= 25, true)

	b.click("#show-more")
	b.waitForCount(".card", 50)
	b.run(`const order = document.getElementById("order"); order.value = "calls"; order.dispatchEvent(new Event("change"))`)
	b.pointAt("#order")
	b.waitForText("#cards > :first-child", "1,000 more calls")
	b.waitUntilSteady()
	// The new order may have come in two steps, and a card that has moved must first be chosen.
	b.click("#cards > :first-child .question")
	b.click("#cards > :first-child .always-allow.suggested")
	b.waitUntil(`document.title === "(999) grantbook"`)
}
