package page_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
)

// eachWay runs a test twice: by keyboard alone on a desktop, and by pointer at a phone's width.
func eachWay(t *testing.T, test func(t *testing.T, open func(*page.Site) *tab)) {
	for _, way := range []string{"keyboard", "phone"} {
		t.Run(way, func(t *testing.T) {
			test(t, func(site *page.Site) *tab {
				b := openTab(t, site.Link())
				b.hasNoPointer = way == "keyboard"
				if way == "phone" {
					b.do(chromedp.EmulateViewport(360, 800))
				}
				b.waitFor("body[data-connection=live]")
				return b
			})
		})
	}
}

// repeatUntilFocused presses a key until an element has the focus.
func (b *tab) repeatUntilFocused(key, selector string) {
	b.t.Helper()
	b.waitFor(selector)
	for presses := 0; !eval[bool](b, "document.activeElement === document.querySelector(%q)", selector); presses++ {
		if presses == 300 {
			b.t.Fatalf("the key %q does not reach %s", key, selector)
		}
		b.press(key)
	}
}

func (b *tab) tabTo(selector string) {
	b.t.Helper()
	b.repeatUntilFocused("\t", selector)
}

// use presses a button, a link or a checkbox.
func (b *tab) use(selector string) {
	b.t.Helper()
	if !b.hasNoPointer {
		b.click(selector)
		return
	}
	b.tabTo(selector)
	if eval[bool](b, `document.activeElement.type === "checkbox"`) {
		b.press(" ")
	} else {
		b.press("\r")
	}
}

// fill replaces the text of a field.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	if b.hasNoPointer {
		b.tabTo(selector)
	} else {
		b.click(selector)
	}
	b.run("document.activeElement.select()")
	b.press("\b" + text)
}

// pick chooses the option of a list whose label starts with a text. A headless browser
// shows no menu to click in, so it is typed either way.
func (b *tab) pick(selector, label string) {
	b.t.Helper()
	b.waitUntil("[...document.querySelector(%q).options].some((o) => o.text.startsWith(%q))", selector, label)
	if b.hasNoPointer {
		b.tabTo(selector)
	} else {
		b.run("document.activeElement.blur(); document.querySelector(%q).focus()", selector)
	}
	b.press(strings.ToLower(label))
	b.waitUntil("document.querySelector(%q).selectedOptions[0].text.startsWith(%q)", selector, label)
}

// answer chooses a question, and gives the answer that has a key.
func (b *tab) answer(call page.Waiting, key string) {
	b.t.Helper()
	b.waitFor(cardOf(call))
	b.waitUntilCurrent(call.Site)
	b.waitUntilSteady()
	if !b.hasNoPointer {
		b.click(buttonOf(call, key))
		return
	}
	b.press(strings.Repeat("k", b.count("#cards article")))
	b.repeatUntilFocused("j", cardOf(call))
	b.press(key)
}

// waitUntilCurrent waits until the page shows no call that has ended, and has a card for each
// group. An agent has its verdict before the page hears of it, and the page then fetches the
// group's next question. Each step moves the list, which takes no answer for a moment.
func (b *tab) waitUntilCurrent(site *page.Site) {
	b.t.Helper()
	ended := "#cards article"
	for _, q := range Must(site.Book.Pending(b.t.Context())) {
		ended += fmt.Sprintf(":not([data-id='%s'])", q.ID)
	}
	b.waitForCount(ended, 0)
	for groups, err := range site.Book.Inbox(b.t.Context()) {
		Check(b.t, err)
		for _, group := range groups {
			b.waitFor(fmt.Sprintf(".card[data-id='%s']", group.Questions[0].ID))
		}
		break // The first list is the present one.
	}
}

// letKeysAct ends any run of keys, and waits for longer than the page holds an answer's key.
func (b *tab) letKeysAct() {
	b.endRun()
	b.run("await new Promise((resolve) => setTimeout(resolve, %d))", (700 * time.Millisecond).Milliseconds())
}

// focusedText returns the text of the field that has the focus.
func (b *tab) focusedText() string { return eval[string](b, "document.activeElement.value ?? ''") }
