package page_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
)

// command returns a grant for a command, whose ID is the program's name after "id-".
func command(decision grantbook.Decision, project, line string) grantbook.Grant {
	words := strings.Fields(line)
	return grantbook.Grant{ID: "id-" + words[0], Rule: grantbook.Rule{Tool: "Bash", Decision: decision, Project: project, Command: words[0], Args: words[1:]}}
}

func rowOf(id string) string { return fmt.Sprintf("#grant-rows [data-id='%s']", id) }

func (b *tab) waitForGrants(ids ...string) {
	b.t.Helper()
	b.waitUntil(`[...document.querySelectorAll("#grant-rows li")].map((row) => row.dataset.id).join() === %q`, strings.Join(ids, ","))
}

func (b *tab) openView(view string) {
	b.t.Helper()
	if b.hasNoPointer {
		b.press(fmt.Sprint(slices.Index([]string{"waiting", "grants", "decisions"}, view) + 1))
	} else {
		b.click("#tab-" + view)
	}
}

func TestRevokingTwiceInOnePlaceTakesOneGrantAndCanBeUndone(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		npm := command(grantbook.Allow, "", "npm")
		npm.By, npm.Note = "terminal", "for the docs"
		site := page.NewSite(t, command(grantbook.Allow, "", "make"), npm)
		Must(site.Policy.Decide(t.Context(), page.Bash("npm ci")))
		b := open(site)
		b.openView("grants")
		press := func() { b.press("\r") }
		if b.hasNoPointer {
			b.tabTo(rowOf("id-npm") + " .revoke")
		} else {
			aim := b.pointAt(rowOf("id-npm") + " .revoke")
			press = func() { b.clickAt(aim) }
		}
		press()
		press()
		b.waitForText("#grants-range", "of 1")
		press()
		b.waitForText("#change", "Revoked 1 grant: allow Bash running npm")
		b.waitForGrants("id-npm", "id-make")
		Same(t, "grants", site.Grants(), []string{"allow Bash running make"})

		b.use("#undo")
		b.waitForText("#notice", "Restored 1 grant")
		b.waitForText("#grant-rows li:first-child:not(.revoked)", "running npm")
		WantText(t, b.text("#grant-rows li"), "for the docs", "by terminal", "decided 1 call")
		Same(t, "grants", site.Grants(), []string{"allow Bash running make", "allow Bash running npm"})
	})
}

func TestAFailureToRevokeStays(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t, command(grantbook.Allow, "", "make"))
		b := open(site)
		b.openView("grants")
		b.waitForGrants("id-make")
		site.SetDown(true)
		b.use(".revoke")
		b.waitForText("#failure", "Nothing was revoked")
		b.waitForText("#connection-banner", "grantbook open")
		site.SetDown(false)
		b.waitFor("body[data-connection=live]")
		WantText(t, b.text("#failure"), "Nothing was revoked: the server did not reply")
		b.use(".revoke")
		b.waitForCount("#failure:not([hidden])", 0)
		Same(t, "grants", site.Grants(), nil)
	})
}

func TestAGrantThatHasEndedSaysWhen(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		timed := command(grantbook.Allow, "", "npm")
		timed.Expires = time.Now().Add(time.Hour)
		site := page.NewSite(t, command(grantbook.Allow, "", "make"), timed)
		Must(site.Policy.Decide(t.Context(), page.Bash("make build")))
		b := open(site)
		Check(t, site.Book.Revoke(t.Context(), "id-make"))
		b.openView("decisions")
		b.use("#decision-rows a")
		b.waitForText("#grants-empty", "This grant was revoked on")
		WantText(t, b.text("#grants-empty"), "allow Bash running make", "It last decided a call on")

		b.fill("#search", "")
		b.waitForText(rowOf("id-npm"), "ends in 59 min")
		site.SetDown(true)
		b.waitFor("#connection-banner")
		b.run("const now = Date.now; Date.now = () => now() + 2 * 3600_000")
		b.waitForText(rowOf("id-npm"), "ended on")
	})
}

func TestASearchFindsTheGrantsThatApplyAndIsInTheAddress(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t, command(grantbook.Allow, "shop", "go test"), command(grantbook.Deny, "", "npm publish"), command(grantbook.Allow, "blog", "hugo"))
		b := open(site)
		b.openView("grants")
		for _, c := range [][2]string{{"go test ./...", "id-go"}, {"never", "id-npm"}, {`"go test"`, "id-go"}} {
			b.fill("#search", c[0])
			b.waitUntil("new URLSearchParams(location.hash).get('search') === %q", c[0])
			b.waitForGrants(c[1])
		}
		b.fill("#search", "bash")
		b.pick("#project", "shop")
		b.waitForGrants("id-npm", "id-go")

		b.do(chromedp.Reload())
		b.waitForGrants("id-npm", "id-go")
		Same(t, "the search", eval[string](b, `document.getElementById("search").value`), "bash")
		b.openView("decisions")
		b.waitFor("#decisions-empty")
		b.run("history.back()")
		b.waitFor("#grant-rows")
		b.waitForGrants("id-npm", "id-go")
		b.run("history.back()")
		b.waitForGrants("id-hugo", "id-npm", "id-go")
	})
}

func TestRevokingAllTheUnusedGrantsTogether(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		var grants []grantbook.Grant
		for i := range 60 {
			grants = append(grants, command(grantbook.Allow, "", fmt.Sprint("tool", i)))
		}
		site := page.NewSite(t, grants...)
		b := open(site)
		b.openView("grants")
		b.waitForText("#grants-counted", "use is not known")
		for _, line := range []string{"tool59 a", "tool59 b", "tool3"} {
			Must(site.Policy.Decide(t.Context(), page.Bash(line)))
		}
		b.waitForText(rowOf("id-tool59"), "decided 2 calls, the last")
		WantText(t, b.text(rowOf("id-tool58")), "no use recorded")

		// Counting began a moment ago, so no grant is known to have been unused for a day.
		b.pick("#unused", "Unused for a day")
		b.waitForText("#grants-empty", "No grant is known to be unused")
		b.run("document.activeElement.blur()")
		b.pick("#unused", "No use")
		b.waitForText("#grants-range", "1–50 of 58")
		b.use("#select-all")
		b.waitForText("#revoke-selected", "Revoke 58 grants")
		b.use(rowOf("id-tool58") + " input")
		b.waitForText("#revoke-selected", "Revoke 57 grants")
		b.run("document.getElementById('select-all').focus()") // This spares the test a hundred presses of Tab.
		b.use("#revoke-selected")
		b.waitForText("#change", "Revoked 57 grants")
		Same(t, "grants", site.Grants(), []string{"allow Bash running tool3", "allow Bash running tool58", "allow Bash running tool59"})
	})
}
