package page_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
)

func TestFindingAndRevokingAGrant(t *testing.T) {
	var grants []grantbook.Grant
	for i := range 120 {
		rule := grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: fmt.Sprintf("tool%03d", i), Project: []string{"shop", "blog", ""}[i%3]}
		grants = append(grants, grantbook.Grant{Rule: rule})
	}
	grants[7].By, grants[7].Agent = "terminal", "agent-7"
	grants[7].Added, grants[7].Expires = time.Now().Add(-72*time.Hour), time.Now().Add(120*time.Hour)
	site := page.NewSite(t, grants...)
	b := openTab(t, site.Link())
	b.click("#tab-grants")
	b.waitForText("#grants-range", "1–50 of 120")
	b.click("#older")
	b.waitForText("#grants-range", "51–100 of 120")

	b.run(`document.getElementById("project").focus()`)
	b.press("b")                                 // This chooses "blog".
	b.waitForText("#grants-range", "1–50 of 80") // Those for every project apply in it too.
	b.click("#search")
	b.press("tool007")
	b.waitForCount("#grant-rows li", 1)
	WantText(t, b.text("#grant-rows"), "tool007", "blog", "granted 3 days ago by terminal", "asked for by agent-7", "ends in 5 days")

	b.click(".revoke")
	b.waitForText(".revoke", "Revoked")
	Same(t, "grants", len(site.Grants()), 119)
	Same(t, "the grant after the sixth", site.Grants()[7], grants[8].String())

	// A change from elsewhere shows with no reload.
	Must(site.Book.Add(t.Context(), grants[7].Rule))
	b.waitForCount("#grant-rows li:not(.revoked)", 1)
}

func TestDecisionsAreLiveAndLeadToTheirGrants(t *testing.T) {
	site := page.NewSite(t,
		grantbook.Grant{Rule: grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: "make"}},
		grantbook.Grant{Rule: grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: "npm"}},
	)
	b := openTab(t, site.Link())
	b.press("3")
	b.waitFor("#decisions-empty")
	Must(site.Policy.Child("agent-1").Decide(t.Context(), page.Bash("make build")))
	Must(site.Policy.Child("agent-2").Decide(t.Context(), page.Call("Read", `{"file_path": "secrets/key"}`)))
	b.waitForCount("#decision-rows li", 2)
	WantText(t, b.text("#decision-rows li:first-child"), "denied", "agent-2", "secrets/key", "Rule: deny any use of secrets")
	WantText(t, b.text("#decision-rows li:last-child"), "allowed", "agent-1", "make build", "Grant: allow Bash running make")

	b.run(`document.getElementById("decisions-filter").focus()`)
	b.press("n") // This chooses "Not allowed".
	b.waitForCount("#decision-rows li", 1)
	b.run(`const filter = document.getElementById("decisions-filter"); filter.value = ""; filter.dispatchEvent(new Event("change"))`)
	b.click("#decision-rows a")
	b.waitForText("#grants-range", "1–1 of 1")
	WantText(t, b.text("#grant-rows"), "Bash running make")
}
