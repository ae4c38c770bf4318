package page_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
)

func TestEachButtonKeepsTheRulesThatItShows(t *testing.T) {
	for key, isAllowed := range map[string]bool{"y": true, "n": false, "a": true, "w": true, "e": true, "x": false} {
		t.Run(key, func(t *testing.T) {
			site := page.NewSite(t)
			call := site.Ask("agent-1", page.Bash("go test ./... > out.txt"))
			b := openTab(t, site.Link())
			b.waitFor(cardOf(call))
			shown := eval[string](b, "document.querySelector(%q)?.innerText ?? ''", buttonOf(call, key)+" .rules")
			b.click(buttonOf(call, key))
			Same(t, "allowed", call.Verdict().Allowed(), isAllowed)
			Same(t, "grants", strings.Join(site.Grants(), "\n"), shown)
			Same(t, "it keeps nothing", shown == "", key == "y" || key == "n")
			b.waitForText("#waiting-empty", "Nothing is waiting")
		})
	}
}

func TestACardSaysWhatIsAsked(t *testing.T) {
	site := page.NewSite(t)
	first := site.Ask("agent-1", page.Bash("git status && go test ./..."))
	site.Ask("agent-2", page.Bash("go test -race"))
	b := openTab(t, site.Link())
	WantText(t, b.text(cardOf(first)), "agent-1 wants to call Bash", "shop", "in /srv/shop", "waiting for",
		"git status && go test ./...", "No rule or grant covers", "1 more call for the same rule", "from agent-2", "go test -race")
	Same(t, "the command that needs the answer", b.text(".parts .ask code"), "go test ./...")
	Same(t, "the command that does not", b.text(".parts .allow code"), "git status")
	Same(t, "title", eval[string](b, "document.title"), "(2) grantbook")

	b.click(buttonOf(first, "a"))
	b.waitUntil(`document.title === "grantbook"`)
	Same(t, "waiting", site.WaitingAgents(), nil)
}

func TestAnsweringByKeyboardAlone(t *testing.T) {
	site := page.NewSite(t)
	lint, build, vet := site.Ask("a", page.Bash("npm run lint")), site.Ask("b", page.Bash("make build")), site.Ask("c", page.Bash("go generate"))
	b := openTab(t, site.Link())
	b.waitForCount(".card", 3)
	b.stopClock()

	b.press("y\r")
	b.waitForText("#notice", "No question is chosen")
	b.press("jjkmuse yarn\r")
	Same(t, "message", lint.Verdict().Message, "use yarn")
	b.closeOwnGap("Denied, with your message")

	// The next question is chosen for the human.
	b.waitFor(cardOf(build) + ":focus")
	b.waitUntilSteady()
	b.press("tsoon\r")
	b.waitForText("#composer-error", "30m, 2h or 7d")
	b.press("\b\b\b\b2h\r")
	Same(t, "allowed", build.Verdict().Allowed(), true)
	grant := Must(site.Book.List(t.Context()))[0]
	Same(t, "it lasts", grant.Expires.Sub(grant.Added).Round(time.Minute), 2*time.Hour)

	b.closeOwnGap("Allowed for 2h")
	b.waitFor(cardOf(vet) + ":focus")
	b.waitUntilSteady()
	b.press("t\x1b")
	b.waitForCount("form:not([hidden])", 0)
	b.press("\t\t\r") // Tab reaches "Allow once" and then "Deny".
	Same(t, "verdict", vet.Verdict().Decision, grantbook.Deny)

	b.press("?")
	b.waitForText("dialog", "Allow once")
	b.press("\x1b")
	b.waitForCount("dialog[open]", 0)
	b.press("/make")
	b.waitForText("#grant-rows", "ends in")
	b.tabTo(".revoke")
	b.press("\r")
	b.waitForText(".revoke", "Revoked")
	Same(t, "grants", site.Grants(), nil)
}

func TestAGroupOpensToAnswerItsCallsOneByOne(t *testing.T) {
	site := page.NewSite(t)
	var calls []page.Waiting
	for i := range 4 {
		calls = append(calls, site.Ask(fmt.Sprint("agent-", i), page.Bash(fmt.Sprint("go test ./part", i))))
	}
	b := openTab(t, site.Link())
	b.click(buttonOf(calls[0], "o"))
	WantText(t, b.text(cardOf(calls[2])), "agent-2", "go test ./part2")
	b.click(buttonOf(calls[2], "n"))
	Same(t, "the third call", calls[2].Verdict().Decision, grantbook.Deny)
	b.waitForCount(".calls > *", 2)

	b.click(buttonOf(calls[0], "y"))
	Same(t, "the first call", calls[0].Verdict().Decision, grantbook.Allow)
	b.waitFor(cardOf(calls[1]) + ".card " + cardOf(calls[3])) // The group is still open.
	Same(t, "waiting", site.WaitingAgents(), []string{"agent-1", "agent-3"})
	Same(t, "grants", site.Grants(), nil)
}

func TestDangerAndLeavingTheSandboxStandOut(t *testing.T) {
	site := page.NewSite(t)
	danger := site.Ask("agent-1", page.Bash("git push --force origin main"))
	escape := site.Ask("agent-2", page.Call("Bash", `{"command": "npm install", "dangerouslyDisableSandbox": true}`))
	b := openTab(t, site.Link())
	WantText(t, b.text(cardOf(danger)+".danger"), "Danger", "destroy commits")
	keys := eval[string](b, `[...document.querySelectorAll(%q)].map((button) => button.ariaKeyShortcuts).join("")`, cardOf(danger)+" .answers button")
	Same(t, "its answers", keys, "ynmxr")
	WantText(t, b.text(cardOf(escape)+" .sandbox"), "Asks to leave its sandbox", "dangerouslyDisableSandbox: true")

	b.press("ja\rw\re\rt\rx")
	Same(t, "verdict", danger.Verdict().Decision, grantbook.Deny)
}

func TestAChangeShowsItsFilesAndAllItsLines(t *testing.T) {
	site := page.NewSite(t)
	edit := site.Ask("agent-1", page.Call("Edit", `{"file_path": "a.go", "old_string": "keep\nold", "new_string": "keep\nnew", "replace_all": true}`))
	text := "*** Begin Patch\n*** Add File: /tmp/long.txt\n" + strings.Repeat("+line\n", 99) + "+the end\n*** Delete File: /tmp/b.go\n*** End Patch"
	patch := site.Ask("agent-2", grantbook.Call{Tool: "apply_patch", Arguments: Must(json.Marshal(map[string]string{"command": text}))})
	b := openTab(t, site.Link())
	WantText(t, b.text(cardOf(edit)), "a.go", "keep", "replace_all")
	Same(t, "the change", []string{b.text(cardOf(edit) + " del"), b.text(cardOf(edit) + " ins")}, []string{"old", "new"})

	WantText(t, b.text(cardOf(patch)), "Add File: /tmp/long.txt", "Show 76 more lines", "Delete File: /tmp/b.go")
	b.click(cardOf(patch) + " .unfold")
	b.waitForText(cardOf(patch), "the end")
	Same(t, "added lines", b.count(cardOf(patch)+" ins"), 100)
}

func TestAModelsTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b id=injected>`
	long := strings.Repeat("a", 20_000)
	site := page.NewSite(t)
	call := site.AskOn(site.PolicyFor(markup, "/srv/shop"), markup, page.Bash("acme '"+markup+"\u202e\x1b' "+long+"; acme tail"))
	b := openTab(t, site.Link())
	b.do(chromedp.EmulateViewport(360, 800))
	Same(t, "command", b.text(".command pre"), "acme '"+markup+`\u202e\x1b' `+long+"; acme tail")
	WantText(t, b.text(cardOf(call)), markup+" wants to call", "invisible characters")
	isCut := eval[bool](b, `[document.documentElement, ...document.querySelectorAll("pre")].some((e) => e.scrollWidth > e.clientWidth) ||
		[...document.querySelectorAll("pre")].some((e) => e.scrollHeight > e.clientHeight)`)
	Same(t, "some text is cut off", isCut, false)

	b.click(buttonOf(call, "n"))
	call.Verdict()
	Must(site.Book.Add(t.Context(), grantbook.Rule{Tool: "x", Decision: grantbook.Deny, Note: markup, Project: markup}))
	b.click("#tab-grants")
	b.waitForText("#grant-rows", markup)
	b.click("#tab-decisions")
	b.waitForText("#decision-rows", markup)
	Same(t, "elements made from text", b.count("main img, #injected"), 0)
}
