package page_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/page"
	"github.com/grantbook/grantbook/web"
)

var (
	picture  = flag.String("picture", "", "write the README's picture to this `file`")
	pictures = flag.String("pictures", "", "write a picture of each view, size and colour scheme to this `folder`")
)

var firstVisit = web.Status{
	Hooked:    []string{"claude", "codex"},
	LastHeard: map[string]time.Time{"claude": time.Now().Add(-72 * time.Hour), "codex": {}},
	ToDo: []string{
		"Codex runs no hook until you trust it. Start `codex`, and review it under /hooks.",
		"Gemini CLI has no hook. Run `grantbook install gemini`.",
	},
}

// checkoutOn makes as much of a git checkout as shows its branch.
func checkoutOn(t *testing.T, branch string) string {
	root := filepath.Join(RealTempDir(t), "shop")
	Check(t, os.MkdirAll(filepath.Join(root, ".git"), 0o700))
	Check(t, os.WriteFile(filepath.Join(root, ".git", "HEAD"), []byte("ref: refs/heads/"+branch+"\n"), 0o600))
	return root
}

// busySite has a question of each kind, some grants, and some decisions.
func busySite(t *testing.T) *page.Site {
	now := time.Now()
	site := page.NewSite(t,
		grantbook.Grant{
			Rule:  grantbook.Rule{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Reads, Under: ".", Project: "shop"},
			Agent: "claude 3f2a", By: "web", Added: now.Add(-50 * time.Hour),
		},
		grantbook.Grant{
			Rule:  grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Command: "npm", Args: []string{"publish"}, Note: "releases go through CI"},
			Added: now.Add(-3 * time.Hour),
		},
		grantbook.Grant{
			Rule:  grantbook.Rule{Tool: "WebFetch", Decision: grantbook.Allow, Host: "docs.example.org", Project: "blog", Expires: now.Add(95 * time.Minute)},
			Agent: "gemini 77c0", By: "terminal", Added: now.Add(-25 * time.Minute),
		},
	)
	site.Handler.SetStatus(web.Status{LastHeard: map[string]time.Time{"claude": now, "codex": now.Add(-2 * time.Minute), "gemini": {}}})
	rounding := checkoutOn(t, "fix/rounding")
	Check(t, os.WriteFile(filepath.Join(rounding, "config.yaml"), make([]byte, 2140), 0o600))
	site.Policy = site.PolicyFor("shop", checkoutOn(t, "main"))
	worktree, blog := site.PolicyFor("shop", rounding), site.PolicyFor("blog", "/srv/blog")
	for _, c := range []grantbook.Call{page.Bash("git status --short"), page.Call("Read", `{"file_path": "secrets/payments.key"}`), page.Bash("git log -1 && npm run build && npm publish"), page.Bash("git log -3 | head"), page.Bash("echo " + strings.Repeat("a long line, ", 60)), page.Bash("cat go.mod")} {
		Must(site.Policy.Child("claude 3f2a").Decide(t.Context(), c))
	}

	site.AskOn(worktree, "claude 3f2a", page.Call("Bash", `{"command": "git status && go test ./cart/... 2>&1 | tail -20", "description": "Run the cart's tests"}`))
	for i := range 11 {
		site.Ask(fmt.Sprintf("%s %04x", []string{"codex", "claude"}[i%2], 0x91b4+i*977), page.Bash([]string{"go test ./...", "go test -race ./api"}[i%2]))
	}
	site.Ask("codex 5d1e", page.Bash("git push --force origin main"))
	site.AskOn(worktree, "claude 3f2a / reviewer", page.Call("Edit", `{"file_path": "cart/total.go",
		"old_string": "func Total(sum float64) int {\n\treturn int(math.Floor(sum))\n}",
		"new_string": "func Total(sum float64) int {\n\t// Round half to even, as the bank does.\n\treturn int(math.RoundToEven(sum))\n}"}`))
	site.AskOn(worktree, "codex 44d0", page.Bash("rm cart/old.go docs/cart.md"))
	site.AskOn(site.PolicyFor("api", rounding), "claude 70aa", page.Call("Write", `{"file_path": "config.yaml", "content": "port: 8080\n"}`))
	site.AskOn(blog, "claude b80c", page.Call("Bash", `{"command": "npm install", "dangerouslyDisableSandbox": true}`))
	patch := "*** Begin Patch\n*** Update File: posts/index.md\n@@ # Posts\n-Coming soon.\n+- [Rounding](rounding.md)\n*** Delete File: posts/draft.md\n*** End Patch\n"
	site.AskOn(blog, "codex 20af", grantbook.Call{Tool: "apply_patch", Arguments: Must(json.Marshal(map[string]string{"command": patch}))})
	site.AskOn(blog, "gemini 77c0", page.Call("mcp__github__create_issue", `{"owner": "acme", "repo": "blog", "title": "Fix the feed\u202e", "labels": ["bug"]}`))
	return site
}

// A look is a state of the page, which show brings about from the one before it.
type look struct {
	name string
	show func(b *tab)
}

func looksOf(site *page.Site) []look {
	return []look{
		{"waiting", func(b *tab) { b.waitForCount(".card", 7) }},
		{"editor", func(b *tab) {
			b.press("jr")
			b.waitFor(".covered")
		}},
		{"message", func(b *tab) { b.press("\x1bjmpush to a branch of your own") }},
		{"stray-text", func(b *tab) {
			b.press("\x1bka\r")
			b.waitFor("#change")
			b.press("use staging")
		}},
		{"grants", func(b *tab) {
			b.press("\x1b2")
			b.waitForCount("#grant-rows li", 4)
			b.click("#grant-rows li:nth-child(2) .revoke")
			b.waitFor(".revoked")
			b.click("#grant-rows li:last-child input")
		}},
		{"decisions", func(b *tab) {
			b.click("#change-close")
			b.click("#tab-decisions")
			b.click("#decisions-search")
			b.press("claude 3f2a")
			b.waitForCount("#decision-rows > li", 7)
		}},
		{"first-visit", func(b *tab) {
			site.Handler.SetStatus(firstVisit)
			for _, q := range Must(site.Book.Pending(b.ctx)) {
				Check(b.t, site.Book.Answer(b.ctx, q.ID, grantbook.Answer{Action: grantbook.DenyOnce}))
			}
			b.click("#tab-waiting")
			b.waitFor("#waiting-empty")
		}},
		{"offline", func(b *tab) {
			site.SetDown(true)
			b.waitFor("#connection-banner")
			b.press("?")
		}},
	}
}

// eachLook shows every look at each size, in light and dark.
func eachLook(t *testing.T, check func(b *tab, name string)) {
	site := busySite(t)
	b := openTab(t, site.Link())
	for _, look := range looksOf(site) {
		look.show(b)
		for _, size := range []struct {
			name     string
			width    int64
			fontSize string
		}{{"large-text", 320, "150%"}, {"phone", 320, "100%"}, {"desktop", 1200, "100%"}} {
			b.do(chromedp.EmulateViewport(size.width, 900))
			b.run("document.documentElement.style.fontSize = %q", size.fontSize)
			for _, scheme := range []string{"dark", "light"} {
				b.setColorScheme(scheme)
				b.waitUntilSteady()
				b.run("await Promise.allSettled(document.getAnimations().map((animation) => animation.finished))")
				check(b, look.name+"-"+size.name+"-"+scheme)
			}
		}
	}
}

func TestNothingIsClippedOrWiderThanTheScreen(t *testing.T) {
	eachLook(t, func(b *tab, name string) {
		Same(t, name+" scrolls sideways", eval[bool](b, "document.documentElement.scrollWidth > innerWidth"), false)
		clipped := eval[[]string](b, `[...document.querySelectorAll("[role=tablist], button, .badge, .verdict, .count, .waited, .top")]
			.filter((e) => e.checkVisibility() && (e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth))
			.map((e) => e.outerHTML)`)
		Same(t, name+": what is clipped", clipped, []string{})
	})
}

// TestAccessibility runs axe-core, which checks labels, roles and contrast.
func TestAccessibility(t *testing.T) {
	path := os.Getenv("GRANTBOOK_AXE")
	if path == "" {
		t.Skip("this test needs axe-core: name its axe.min.js in GRANTBOOK_AXE")
	}
	axe := string(Must(os.ReadFile(path)))
	eachLook(t, func(b *tab, name string) {
		if strings.Contains(name, "large-text") {
			return // It has the elements and the colours of the phone's look.
		}
		if !eval[bool](b, `"axe" in window`) {
			eval[bool](b, "%s\n;true", axe)
		}
		violations := eval[[]string](b, `axe.run({preload: false}).then((result) =>
			result.violations.flatMap((v) => v.nodes.map((node) => v.id + ": " + node.html + node.failureSummary)))`)
		Same(t, name, violations, []string{})
	})
}

// TestPictures makes pictures for people to look at, and so runs only when asked.
func TestPictures(t *testing.T) {
	if *picture == "" && *pictures == "" {
		t.Skip("this makes pictures only with -picture or -pictures")
	}
	if *picture != "" {
		b := openTab(t, busySite(t).Link())
		b.do(chromedp.EmulateViewport(1200, 975, chromedp.EmulateScale(1.5)))
		b.waitForCount(".card", 7)
		b.press("j")
		Check(t, os.WriteFile(*picture, Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
	if *pictures != "" {
		eachLook(t, func(b *tab, name string) {
			Check(t, os.WriteFile(filepath.Join(*pictures, name+".png"), Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o644))
		})
	}
}
