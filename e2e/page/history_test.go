package page_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/journal"
)

func (b *tab) waitForOnlyDecision(text string) {
	b.t.Helper()
	b.waitForCount("#decision-rows > li", 1)
	b.waitForText("#decision-rows", text)
}

func TestAnOldDecisionIsFoundByEachFilter(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t, command(grantbook.Allow, "", "hugo"))
		database := site.UseDatabase()
		old := time.Now().Add(-48 * time.Hour)
		for _, e := range []history.Entry{
			{Subject: "npm publish", Agent: "claude 3f2a", Project: "/srv/shop", Decision: history.Deny, Time: old},
			{Subject: "cargo build", Agent: "codex 5d1e", Project: "/srv/shop", Decision: history.NoOpinion, Time: old},
			{Subject: "hugo serve", Agent: "claude 3f2a", Project: "/srv/blog", Decision: history.Allow, Time: old, Grants: []string{"id-hugo"}},
		} {
			database.Record(e)
		}
		for i := range 300 {
			database.Record(history.Entry{Subject: fmt.Sprint("make t", i), Agent: "claude 3f2a", Project: "/srv/shop", Decision: history.Allow, Time: old})
		}
		site.Handler.SetStatus(firstVisit)
		Must(site.Book.Add(t.Context(), command(grantbook.Allow, "/srv/blog", "ls").Rule))
		b := open(site)
		b.openView("decisions")
		b.waitForText("#decision-rows > li", "make t299")
		b.use("#decisions-older")
		b.waitForText("#decision-rows > li", "make t249")

		dropFilters := func() {
			b.run("location.hash = 'view=decisions'")
			b.waitForCount("#decision-rows > li", 50)
		}
		b.fill("#decisions-search", "PUBLISH")
		b.waitForOnlyDecision("npm publish")
		dropFilters()
		for _, c := range [][3]string{{"filter", "Not", "npm publish"}, {"agent", "codex", "cargo build"}, {"project", "blog", "hugo serve"}} {
			b.pick("#decisions-"+c[0], c[1])
			b.waitForOnlyDecision(c[2])
			dropFilters()
		}
		b.pick("#decisions-hours", "L")
		b.waitForText("#decisions-empty", "No decision matches")
		database.Record(history.Entry{Subject: "go vet", Decision: history.Ask, Time: time.Now()})
		b.waitForOnlyDecision("Sent to the agent’s own prompt")
		b.run("location.hash = 'view=decisions&day=%s'", old.Format(time.DateOnly))
		b.waitForText("#decision-rows > li", "make t299")

		b.press("\x1b") // This leaves the filter, in which a digit would choose an option.
		b.openView("grants")
		b.use(rowOf("id-hugo") + " a")
		b.waitForOnlyDecision("hugo serve")
		b.waitForText("#decisions-grant", "allow Bash running hugo")
	})
}

func TestARefusalShowsEachPartWithItsOwnRule(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t, command(grantbook.Allow, "", "make"), command(grantbook.Deny, "", "npm publish"))
		told := Must(site.Policy.Decide(t.Context(), page.Bash("make build && npm publish")))
		b := open(site)
		b.openView("decisions")
		WantText(t, b.text(".told"), told.String())
		WantText(t, b.text(".parts .allow"), "make build", "allow Bash running make")
		WantText(t, b.text(".parts .deny"), "npm publish", "deny Bash running npm publish")
		b.use("#decision-rows a")
		b.waitForGrants("id-npm")
	})
}

func TestALongCallIsFoldedAndTimesAreLocal(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		noon := time.Date(2020, 3, 4, 12, 0, 0, 0, time.UTC)
		site.UseDatabase().Record(history.Entry{
			Time: noon, Tool: "Bash", Subject: strings.Repeat("echo line\n", 300) + "the end", Decision: history.Allow,
			Source: grantbook.SourceGrant, Rule: "allow Bash until 2020-03-04T20:00:00Z",
		})
		b := open(site)
		Must(chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"}))
		b.openView("decisions")
		WantText(t, b.text("#decision-rows > li"), "Mar 4, 2020, 9:00:00", "until Mar 5, 2020, 5:00")
		Same(t, "the row is short", eval[bool](b, `document.querySelector("#decision-rows > li").offsetHeight < 250`), true)
		b.use(".fold")
		b.waitForText("#decision-rows", "the end")
	})
}

func TestADamagedOrDeletedBookShowsABanner(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"deleted": os.Remove,
		"damaged": func(path string) error { return os.WriteFile(path, []byte("not a record\n"), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "book.jsonl")
			file := Must(journal.Open(path, nil))
			t.Cleanup(func() { Check(t, file.Close()) })
			site := page.NewSiteOn(t, Must(grantbook.Open(t.Context(), file)))
			Must(site.Book.Add(t.Context(), command(grantbook.Allow, "", "make").Rule))
			b := openTab(t, site.Link())
			b.waitForText("#connection", "Live")
			Check(t, damage(path))
			b.waitForText("#fault-banner", "The book cannot be read")
			Same(t, "the indicator", b.text("#connection"), "Refusing calls")
		})
	}
}
