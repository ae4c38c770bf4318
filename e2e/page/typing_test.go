package page_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
)

// prose has a sentence that starts with each of the page's keys, apart from "m", after which
// a sentence is a message.
var prose = []string{
	"use staging", "you want the new one", "no, stay away", "a new key", "ask anyway", "wait a day", "every way",
	"x and y", "try a tag", "run it anyway", "zero a key", "just say yes", "keep any", "okay, ta", "on a new day",
	"joy", "jay was away", " and yet", "Yes and no", "1 way or 2", "?y not", "ok", "yy", "na",
}

// TestProseAnswersNothing types sentences, with and without a box open and a question chosen,
// while questions arrive, change and leave.
func TestProseAnswersNothing(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		random := rand.New(rand.NewPCG(26, uint64(len(t.Name()))))
		site := page.NewSite(t)
		var calls []page.Waiting
		asked, added := 0, 0
		arrive := func() {
			asked++
			lines := []string{"make a%d && tool%[1]d build", "go test ./%d && tool%[1]d build", "git push --force origin b%d"}
			calls = append(calls, site.Ask(fmt.Sprint("agent-", asked), page.Bash(fmt.Sprintf(lines[random.IntN(len(lines))], asked))))
		}
		disturb := func() {
			i := random.IntN(len(calls))
			switch random.IntN(3) {
			case 0:
				arrive()
			case 1: // This settles one part of a call, which is then asked anew.
				tool := "tool" + strings.TrimPrefix(calls[i].Agent, "agent-")
				added += len(Must(site.Book.Add(t.Context(), grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: tool})))
			case 2:
				arrive()
				calls[i].Withdraw()
				calls[i].Verdict()
				calls = slices.Delete(calls, i, i+1)
			}
		}
		for range 3 {
			arrive()
		}
		b := open(site)
		b.waitFor(".card")
		b.countAnswers()

		for _, i := range random.Perm(len(prose)) {
			// Half of the sentences start on a chosen question that is ready for its key.
			opener := []string{"j", "j", "m", ""}[random.IntN(4)]
			if opener == "j" {
				b.waitForCount(".disarmed", 0)
			}
			b.startRun()
			b.press("\x1b1" + opener)
			for at, key := range prose[i] {
				b.press(string(key))
				// Once it is clearly text, no pause may turn the rest into keys.
				if at >= 3 && random.IntN(25) == 0 {
					b.letKeysAct()
				}
				if at >= 3 && random.IntN(5) == 0 {
					disturb()
				}
				time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond)
			}
			if opener != "m" && random.IntN(2) == 0 {
				b.press("\r")
			} else if len(prose[i]) <= 3 {
				b.letKeysAct()
			}
			b.endRun()
			Same(t, fmt.Sprintf("requests after %q and %q", opener, prose[i]), eval[int](b, "window.posts"), 0)
		}
		b.letKeysAct()
		Same(t, "requests", eval[int](b, "window.posts"), 0)
		Same(t, "waiting calls", len(site.WaitingAgents()), len(calls))
		Same(t, "grants", len(site.Grants()), added)
	})
}

func TestAMessageRightAfterAnAnswerIsText(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		first, push := site.Ask("agent-1", page.Bash("go test")), site.Ask("agent-2", page.Bash("git push --force origin main"))
		site.Ask("agent-3", page.Bash("make build"))
		b := open(site)
		b.answer(first, "y")
		first.Verdict()
		b.press("muse ")
		b.waitUntilSteady()
		b.press("staging\r")
		b.letKeysAct()
		Same(t, "waiting", site.WaitingAgents(), []string{"agent-2", "agent-3"})
		Same(t, "the draft", b.focusedText(), "use staging")

		b.press("\x1b")
		b.answer(push, "m")
		b.waitForText("#composer-title", "git push --force")
		b.press("\r")
		Same(t, "the message", push.Verdict().Message, "use staging")
		Same(t, "grants", site.Grants(), nil)
	})
}

func TestADraftOutlastsItsCard(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		withdrawn, settled := site.Ask("agent-1", page.Bash("npm ci")), site.Ask("agent-2", page.Bash("cargo build"))
		redrawn := site.Ask("agent-3", page.Bash("go test && make build"))
		b := open(site)
		for _, c := range []struct {
			call page.Waiting
			end  func()
		}{
			{withdrawn, withdrawn.Withdraw},
			{settled, func() {
				Check(t, site.Book.Answer(t.Context(), settled.ID, grantbook.Answer{Action: grantbook.DenyOnce}))
			}},
		} {
			b.answer(c.call, "m")
			b.press("not ")
			c.end()
			b.waitForText("#composer-title", "no longer waiting")
			b.waitUntilSteady()
			b.press("just yet\r")
			Same(t, "the draft", b.focusedText(), "not just yet")
			b.press("\x1bj")
		}

		b.answer(redrawn, "m")
		b.press("ask ")
		Must(site.Book.Add(t.Context(), grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: "go"}))
		b.waitForCount(cardOf(redrawn), 0)
		b.waitFor(".card.addressed")
		b.press("anyway\r")
		Same(t, "the message", redrawn.Verdict().Message, "ask anyway")
		Same(t, "grants", site.Grants(), []string{"allow Bash running go"})
	})
}

func TestTheChoiceStaysOnItsGroupAndOneKeyAllowsNoDanger(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		first := site.Ask("agent-1", page.Bash("go test ./a"))
		push := site.Ask("agent-2", page.Bash("git push --force origin main"))
		second := site.Ask("agent-3", page.Bash("go test ./b"))
		b := open(site)
		b.stopClock()
		b.answer(first, "y")
		b.waitFor(cardOf(second))
		b.closeOwnGap("Allowed once")
		b.waitFor("#cards > " + cardOf(second) + ":first-child:focus")
		b.waitUntilSteady()
		b.press("y")
		Same(t, "the second call", second.Verdict().Decision, grantbook.Allow)

		b.closeOwnGap("Allowed once")
		b.waitForCount("#cards > *", 1)
		b.waitUntilSteady()
		Same(t, "the danger is chosen for the human", b.count(cardOf(push)+":focus-within"), 0)
		b.press("jy")
		b.waitFor(".confirms:focus")
		WantText(t, b.text(cardOf(push)), "Press Enter to allow")
		b.press("y")
		b.letKeysAct()
		b.press("ok\r")
		Same(t, "waiting", site.WaitingAgents(), []string{"agent-2"})
		b.press("y\r\r")
		Same(t, "the danger", push.Verdict().Decision, grantbook.Allow)
	})
}

func TestAQuestionThatTookAnothersPlaceNeedsAFreshLook(t *testing.T) {
	eachWay(t, func(t *testing.T, open func(*page.Site) *tab) {
		site := page.NewSite(t)
		first, second := site.Ask("agent-1", page.Bash("make build")), site.Ask("agent-2", page.Bash("make clean"))
		b := open(site)
		b.countAnswers()
		b.waitFor(cardOf(second))
		b.press("j")
		var aim point
		if !b.hasNoPointer {
			aim = b.pointAt(buttonOf(first, "a"))
			b.pointAt("#order")
		}
		Check(t, site.Book.Answer(t.Context(), first.ID, grantbook.Answer{Action: grantbook.DenyOnce}))
		b.waitForCount("#cards > *", 1)
		b.waitUntilSteady()
		if b.hasNoPointer {
			b.press("a\r")
		} else {
			b.clickAt(aim)
		}
		b.waitFor("#notice")
		Same(t, "answers sent", eval[int](b, "window.posts"), 0)
		b.answer(second, "a")
		Same(t, "allowed", second.Verdict().Allowed(), true)
	})
}
