package page_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

func edit(path string) grantbook.Call {
	return page.Call("Edit", fmt.Sprintf(`{"file_path": %q, "old_string": "a apple", "new_string": "an apple"}`, path))
}

func TestAClosedGroupShowsWhatDiffersAndPromisesNoNumber(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		typo := site.Ask("agent-0", edit("README.md"))
		// The delete comes after the calls that a group lists.
		for i := range 24 {
			site.Ask(fmt.Sprint("editor-", i), edit(fmt.Sprintf("docs/%d.md", i)))
		}
		site.Ask("agent-1", page.Bash("rm -f src/a.go docs/b.md"))
		site.Ask("agent-2", page.Call("Read", `{"file_path": "a.go"}`)) // "Always" releases this other group too.
		b := open(site)
		b.waitForText(cardOf(typo), "25 more calls")
		WantText(t, b.text(cardOf(typo)), "rm -f src/a.go docs/b.md", "docs/0.md", "and 21 other calls")
		Same(t, "it promises a number", strings.Contains(strings.ToLower(b.text("#cards")), "releases"), false)
	})
}

func TestACardNamesItsProjectBrieflyAndSaysWhatIsLost(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		root := checkoutOn(t, "fix/rounding")
		Check(t, os.WriteFile(filepath.Join(root, "old.go"), []byte("package old\n"), 0o600))
		policy := site.PolicyFor(root, root)
		write := site.AskOn(policy, "agent-1", page.Call("Write", `{"file_path": "old.go", "content": "x"}`))
		text := "*** Begin Patch\n*** Update File: /tmp/a.go\n*** Move to: /tmp/b.go\n*** Delete File: /tmp/c.go\n*** End Patch"
		patch := site.AskOn(policy, "agent-2", grantbook.Call{Tool: "apply_patch", Arguments: Must(json.Marshal(map[string]string{"command": text}))})
		fetch := site.AskOn(policy, "agent-3", page.Call("WebFetch", `{"url": "https://example.org/a"}`))
		b := open(site)
		WantText(t, b.text(cardOf(write)), "on fix/rounding", "Replaces all of old.go, which now has 12 bytes",
			"allow editing in this project (shop)", "deny editing or running old.go, for this project (shop)")
		WantText(t, b.text(cardOf(patch)), "Moves /tmp/a.go to /tmp/b.go", "Deletes /tmp/c.go")
		WantText(t, b.text(cardOf(fetch)), "deny any use of the host example.org")
		Same(t, "how often the project's path stands", strings.Count(b.text("#cards"), root), 0)
	})
}

func TestATimeIsReadAsPeopleWriteIt(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		b := open(site)
		for text, want := range map[string]time.Duration{"1 hour": time.Hour, "2 h": 2 * time.Hour, "1H": time.Hour, "1w": 168 * time.Hour} {
			call := site.Ask("agent-1", page.Bash("go test"))
			b.answer(call, "t")
			b.press(text + "\r")
			b.waitForText("#change", "Allowed for "+text)
			Same(t, "allowed", call.Verdict().Allowed(), true)
			grant := Must(site.Book.List(t.Context()))[0]
			Same(t, text, grant.Expires.Sub(grant.Added).Round(time.Minute), want)
			Check(t, site.Book.Revoke(t.Context(), grant.ID))
		}
	})
}

func TestUndoTakesBackAllTheGrantsOfTheLastAnswer(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		earlier, last := site.Ask("agent-1", page.Bash("npm run lint")), site.Ask("agent-2", page.Bash("go test && make build"))
		b := open(site)
		b.answer(earlier, "x")
		earlier.Verdict()
		b.answer(last, "a")
		b.waitForText("#change", "allow go test in this project (shop); allow make build in this project (shop)")
		if b.hasNoPointer {
			b.press("z")
		} else {
			b.click("#undo")
		}
		b.waitForText("#notice", "Took back 2 grants")
		Same(t, "grants", site.Grants(), []string{"deny npm run lint in any folder, for this project (shop)"})
		b.waitFor(cardOf(site.Ask("agent-3", page.Bash("go test"))))
	})
}

func TestEditingARuleBeforeKeepingIt(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		for _, line := range []string{"go test ./api", "go generate"} {
			call := site.Ask("earlier", page.Bash(line))
			Check(t, site.Book.Answer(t.Context(), call.ID, grantbook.Answer{Action: grantbook.AllowOnce}))
			call.Verdict()
		}
		cart := site.Ask("agent-1", page.Bash("go test ./cart --token=hunter2hunter2"))
		site.Ask("agent-2", page.Bash("go test ./api"))
		push := site.Ask("agent-3", page.Bash("git push --force origin main"))
		b := open(site)
		b.answer(cart, "r")
		b.waitForText(".preview", "Settles 2 of 3 waiting calls")
		WantText(t, b.text(".preview"), "allow go test in this project (shop)", "Applies to 1 of 2 recent calls", "go test ./api")

		const command = ".editor .wide input"
		for line, problem := range map[string]string{"go vet": "does not cover", "go|tee": "command", "go test ./cart --token=hunter2hunter2": "secret"} {
			b.fill(command, line)
			b.waitForText(".preview .problem", problem)
			b.use(".editor .primary")
			b.waitForText(".editor .error", problem)
		}
		b.fill(command, "go test ./cart")
		b.waitForText(".preview", "allow go test ./cart in this project (shop)")
		b.waitForText(".preview", "Settles 1 of 3")
		b.use(".editor .primary")
		Same(t, "allowed", cart.Verdict().Allowed(), true)
		Same(t, "grants", site.Grants(), []string{"allow go test ./cart in this project (shop)"})
		b.waitForText("#change", "allow go test ./cart")

		b.answer(push, "r")
		b.waitForText(".editor .primary", "Never allow")
		Same(t, "a danger's editor offers always", strings.Contains(b.text(".editor"), "Always"), false)
		b.fill(command, "git push --force")
		b.use(".editor [type=checkbox]") // It is no longer exact.
		b.use(".editor .primary")
		Same(t, "the danger", push.Verdict().Decision, grantbook.Deny)
		Same(t, "its grant", site.Grants()[1], "deny git push --force in any folder, for this project (shop)")
	})
}

func TestAFirstVisitSaysWhatIsLeftToDo(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		site.Handler.SetStatus(firstVisit)
		b := open(site)
		WantText(t, b.text("#setup"), "claude is hooked, and was last heard 3 days ago", "codex is hooked, but has not been heard yet",
			"Run grantbook install gemini.")
		site.Handler.SetStatus(web.Status{ToDo: []string{"Run `grantbook install`."}})
		b.waitForText("#setup", "No agent is hooked yet")
		site.Handler.SetStatus(web.Status{Hooked: []string{"claude"}})
		b.waitForCount("#to-do:not([hidden])", 0)
		b.waitFor(cardOf(site.Ask("agent-1", page.Bash("go test"))))
		b.waitForCount("#setup:not([hidden])", 0)
	})
}
