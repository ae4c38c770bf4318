package page_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
)

// chromium is the one browser that the tests share. The first to need it starts it.
var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
	stop func()
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

// findChromium skips the test if there is no browser. With GRANTBOOK_CHROMIUM set,
// a browser that does not start is a failure.
func findChromium(t *testing.T) string {
	t.Helper()
	if path := os.Getenv("GRANTBOOK_CHROMIUM"); path != "" {
		return path
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("this test needs a browser: put chromium on PATH, or name one in GRANTBOOK_CHROMIUM")
	return ""
}

func startChromium(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root without this.
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopBrowser := chromedp.NewContext(allocator)
	chromium.ctx, chromium.err = ctx, chromedp.Do(ctx)
	chromium.stop = func() {
		stopBrowser()
		stopAllocator()
	}
}

// A tab acts as a person would, with real clicks and keys.
type tab struct {
	t   *testing.T
	ctx context.Context
	// hasNoPointer makes use and answer go by the keyboard alone.
	hasNoPointer bool
	// keyTime is the timestamp of the next key between startRun and endRun. At other times it is zero.
	keyTime time.Time
}

// openTab opens a link at a desktop's size. The test fails if the page throws an
// exception, or breaks its content security policy.
func openTab(t *testing.T, link string) *tab {
	t.Helper()
	path := findChromium(t)
	chromium.once.Do(func() { startChromium(path) })
	Check(t, chromium.err)

	ctx, closeTab := chromedp.NewContext(chromium.ctx, chromedp.WithNewWindow(true))
	Check(t, chromedp.Do(ctx))
	messages := chromedp.Console(ctx)
	var listener sync.WaitGroup
	listener.Go(func() {
		for message, err := range messages {
			if err != nil {
				return // The tab has closed.
			}
			if message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy") {
				t.Errorf("the page reported: %s", message.Text)
			}
		}
	})
	b := &tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		defer listener.Wait()
		defer closeTab()
		if t.Failed() {
			t.Log("the page showed:", eval[string](b, `JSON.stringify([document.activeElement.cloneNode().outerHTML, document.body.innerText])`))
		}
	})
	b.do(chromedp.EmulateViewport(1200, 1000), chromedp.Navigate(link))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	Check(b.t, chromedp.Do(ctx, steps...))
}

// eval runs JavaScript, and waits for its result if that is a promise.
func eval[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	Check(b.t, err)
	return value
}

// run runs JavaScript statements for their effect.
func (b *tab) run(format string, args ...any) {
	b.t.Helper()
	eval[bool](b, "(async () => { %s; return true })()", fmt.Sprintf(format, args...))
}

func (b *tab) waitUntil(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	Eventually(b.t, condition, func() bool { return eval[bool](b, "Boolean(%s)", condition) })
}

func (b *tab) waitFor(selector string) {
	b.t.Helper()
	b.waitUntil("document.querySelector(%q)?.checkVisibility()", selector)
}

func (b *tab) waitForCount(selector string, count int) {
	b.t.Helper()
	b.waitUntil("document.querySelectorAll(%q).length === %d", selector, count)
}

func (b *tab) waitForText(selector, text string) {
	b.t.Helper()
	b.waitFor(selector)
	b.waitUntil("document.querySelector(%q)?.innerText.includes(%q)", selector, text)
}

// waitUntilSteady waits until the list has no gap, and all its answers are armed.
func (b *tab) waitUntilSteady() {
	b.t.Helper()
	b.waitForCount(".gap, .disarmed", 0)
}

// text returns the text that shows in an element.
func (b *tab) text(selector string) string {
	b.t.Helper()
	b.waitFor(selector)
	return eval[string](b, "document.querySelector(%q).innerText", selector)
}

func (b *tab) count(selector string) int {
	b.t.Helper()
	return eval[int](b, "document.querySelectorAll(%q).length", selector)
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// pointAt moves the pointer onto an element, once that takes clicks.
func (b *tab) pointAt(selector string) point {
	b.t.Helper()
	b.waitFor(selector + ":not([aria-disabled])")
	p := eval[point](b, `{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const edge = element.getBoundingClientRect();
		const onTop = document.elementFromPoint(edge.x + edge.width / 2, edge.y + edge.height / 2);
		if (!element.contains(onTop)) element.scrollIntoView({block: "center"}); // A bar covers it.
		const box = element.getBoundingClientRect();
		({x: box.x + box.width / 2, y: box.y + box.height / 2});
	}`, selector)
	b.do(chromedp.MouseEvent("mouseMoved", p.X, p.Y))
	b.waitFor(selector + ":hover")
	return p
}

func (b *tab) clickAt(p point) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(p.X, p.Y))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.clickAt(b.pointAt(selector))
}

// delayKeyTimers keeps a timer that a key has set from firing while window.isTyping is true.
// A timer of up to 100 ms is left alone, since it would fire between a person's keys too.
const delayKeyTimers = `if (!("isTyping" in window)) {
	const start = window.setTimeout;
	window.setTimeout = (act, ms = 0) => {
		if (window.event?.type !== "keydown" || ms <= 100) return start(act, ms);
		const timer = setInterval(() => {
			if (window.isTyping) return;
			clearInterval(timer);
			act();
		}, ms);
		return timer; // clearTimeout ends an interval too.
	};
}`

// startRun hides any pause between the keys that follow, however long the machine stalls.
// The page tells a pause by its timers and by the keys' timestamps. Chromium goes by the
// timestamps too, when it looks for the option of a list that is being typed.
func (b *tab) startRun() {
	b.t.Helper()
	b.run("%s; window.isTyping = true", delayKeyTimers)
	b.keyTime = time.Now()
}

func (b *tab) endRun() {
	b.t.Helper()
	b.run("window.isTyping = false")
	b.keyTime = time.Time{}
}

// press types keys with no pause between them.
//
// It sends each key's text with its keydown, as a keyboard does. chromedp.KeyEvent
// sends it afterwards, and so types it even if the page has handled the key.
func (b *tab) press(keys string) {
	b.t.Helper()
	if len(keys) > 1 && b.keyTime.IsZero() {
		b.startRun()
		defer b.endRun()
	}
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		if !b.keyTime.IsZero() {
			down.Timestamp = input.TimeSinceEpoch(float64(b.keyTime.UnixMicro()) / 1e6)
			// A list ignores a key that seems older than the last, as one with the same timestamp may.
			b.keyTime = b.keyTime.Add(time.Millisecond)
		}
		Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, *down))
		Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, *up))
	}
}

func (b *tab) setColorScheme(scheme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	Check(b.t, err)
}

// cardOf selects the card, or the row in an open group, of a waiting call.
func cardOf(w page.Waiting) string { return fmt.Sprintf("article[data-id='%s']", w.ID) }

// buttonOf selects the button of a waiting call that has a key.
func buttonOf(w page.Waiting, key string) string {
	return fmt.Sprintf("%s > :not(.calls) [aria-keyshortcuts='%s']", cardOf(w), key)
}
