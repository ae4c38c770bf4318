package page_test

import (
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
)

// stopClock stops the clock by which gaps age, so that these tests do not depend on
// the speed of the machine.
func (b *tab) stopClock() {
	b.run("window.clock = performance.now(); performance.now = () => window.clock")
}

// advanceClock returns once the list has had its turn to close the gaps that are due.
func (b *tab) advanceClock(milliseconds int) {
	b.run("window.clock += %d; await new Promise((resolve) => setTimeout(resolve, 100))", milliseconds)
}

// closeOwnGap waits until a gap says what the human answered, and then lets it close. Stop
// the clock before the answer, or a slow reply finds that its gap has closed already.
func (b *tab) closeOwnGap(text string) {
	b.t.Helper()
	b.waitForText(".gap", text)
	b.advanceClock(10_000)
}

func (b *tab) topOf(selector string) float64 {
	return eval[float64](b, "document.querySelector(%q).getBoundingClientRect().top", selector)
}

// wantNoOtherAnswer answers a call from the page, and checks that no answer was sent
// before that one.
func wantNoOtherAnswer(b *tab, call page.Waiting) {
	b.t.Helper()
	b.click(buttonOf(call, "n"))
	Same(b.t, "verdict", call.Verdict().Decision, grantbook.Deny)
	Same(b.t, "answers sent", eval[int](b, "window.posts"), 1)
}

// openCountingTab opens a page that counts the answers that it sends.
func openCountingTab(t *testing.T, site *page.Site) *tab {
	b := openTab(t, site.Link())
	b.countAnswers()
	return b
}

// countAnswers keeps in window.posts how many requests would have changed something.
func (b *tab) countAnswers() {
	b.run(`window.posts = 0;
		const send = window.fetch;
		window.fetch = (url, init) => {
			if (init.method === "POST" && url !== "api/preview") window.posts++;
			return send(url, init);
		}`)
}

func TestAClickForASettledQuestionAnswersNothing(t *testing.T) {
	// The second call is either the next card, or the next call of the same card.
	for name, line := range map[string]string{"another group": "make build", "the same group": "go test ./b"} {
		t.Run(name, func(t *testing.T) {
			site := page.NewSite(t)
			first, second := site.Ask("agent-1", page.Bash("go test ./a")), site.Ask("agent-2", page.Bash(line))
			third := site.Ask("agent-3", page.Bash("npm run lint"))
			b := openCountingTab(t, site)
			aim := b.pointAt(buttonOf(first, "y"))
			b.stopClock()
			top := b.topOf(cardOf(third))

			Check(t, site.Book.Answer(t.Context(), first.ID, grantbook.Answer{Action: grantbook.DenyOnce}))
			b.waitForCount(cardOf(first), 0)
			b.waitFor(cardOf(second))
			b.advanceClock(5000)
			Same(t, "where the third card is", b.topOf(cardOf(third)), top)
			b.clickAt(aim)

			// The gap closes once the pointer has left the list.
			b.pointAt("#order")
			b.waitUntilSteady()
			b.waitFor("#cards > " + cardOf(second) + ":first-child")
			b.click(cardOf(second) + " h2")
			wantNoOtherAnswer(b, second)
		})
	}
}

func TestAClickFromAPointerThatRestedThroughAChangeAnswersNothing(t *testing.T) {
	site := page.NewSite(t)
	first, second := site.Ask("agent-1", page.Bash("go test")), site.Ask("agent-2", page.Bash("make build"))
	b := openCountingTab(t, site)
	aim := b.pointAt(buttonOf(first, "y"))
	b.stopClock()
	first.Withdraw()
	b.waitFor(".gap")
	b.advanceClock(60_000)
	b.waitUntilSteady()
	b.waitFor(buttonOf(second, "y") + ":hover")
	b.clickAt(aim)
	b.waitForText("#notice", "moved under the pointer")
	wantNoOtherAnswer(b, second)
}

func TestAKeyForASettledQuestionAnswersNothing(t *testing.T) {
	site := page.NewSite(t)
	first, second := site.Ask("agent-1", page.Bash("go test")), site.Ask("agent-2", page.Bash("make build"))
	b := openCountingTab(t, site)
	b.waitForCount(".card", 2)
	b.press("j")
	b.waitFor(cardOf(first) + ":focus")

	first.Withdraw()
	b.waitForCount(cardOf(first), 0)
	b.press("y\r")
	b.waitUntilSteady()
	b.press("y\ra\r")
	b.press("j")
	wantNoOtherAnswer(b, second)
}

func TestAnAnswerThatHasJustMovedTakesNoClickOrKey(t *testing.T) {
	site := page.NewSite(t)
	first, second := site.Ask("agent-1", page.Bash("go test")), site.Ask("agent-2", page.Bash("make build"))
	b := openCountingTab(t, site)
	b.waitForCount(".card", 2)
	// This clicks and presses at the very moment when the second card moves up.
	b.run(`const cards = document.getElementById("cards");
		new MutationObserver(() => {
			if (cards.children.length !== 1 || window.hasPressed) return;
			document.querySelector(%q).click();
			document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "y", bubbles: true}));
			window.hasPressed = true;
		}).observe(cards, {childList: true})`, buttonOf(second, "y"))

	b.click(buttonOf(first, "y"))
	b.waitUntil("window.hasPressed")
	b.letKeysAct()
	b.waitUntilSteady()
	b.waitFor(cardOf(second) + ":focus")
	// Nor does a key count that has been held down since the first answer.
	b.run(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "y", repeat: true, bubbles: true}))`)
	b.letKeysAct()
	b.run("window.posts--") // That of the first card.
	wantNoOtherAnswer(b, second)
}

func TestNewCallsMoveNothingAndKeepWhatIsTyped(t *testing.T) {
	site := page.NewSite(t)
	first, second := site.Ask("agent-1", page.Bash("go test")), site.Ask("agent-2", page.Bash("make build"))
	b := openTab(t, site.Link())
	b.click(buttonOf(second, "m"))
	b.press("not ")
	top := b.topOf(cardOf(second))

	site.Ask("agent-3", page.Bash("go test ./cart"))
	site.Ask("agent-4", page.Bash("npm run lint"))
	b.waitForCount(".card", 3)
	b.waitForText(cardOf(first), "1 more call")
	Same(t, "where the second card is", b.topOf(cardOf(second)), top)
	b.press("now\r")
	Same(t, "message", second.Verdict().Message, "not now")
}

func TestACardIsDrawnAgainWhenItsQuestionChanges(t *testing.T) {
	site := page.NewSite(t)
	site.Ask("agent-1", page.Bash("go test && make build"))
	b := openTab(t, site.Link())
	b.waitForCount(".parts .ask", 2)
	b.stopClock()
	Must(site.Book.Add(t.Context(), grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: "go"}))
	b.waitForCount(".parts .ask", 1)
	b.advanceClock(10_000)
	b.waitUntilSteady()
	b.click(".always-allow.suggested")
	b.waitFor("#waiting-empty")
	Same(t, "grants", site.Grants(), []string{"allow Bash running go", "allow make build in this project (shop)"})
}
