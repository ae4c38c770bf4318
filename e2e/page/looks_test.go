package page_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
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
	worktree, blog := site.PolicyFor("shop", "/srv/worktrees/rounding"), site.PolicyFor("blog", "/srv/blog")
	for _, c := range []grantbook.Call{page.Bash("git status --short"), page.Call("Read", `{"file_path": "secrets/payments.key"}`), page.Bash("npm publish"), page.Bash("git log -3 | head")} {
		Must(site.Policy.Child("claude 3f2a").Decide(t.Context(), c))
	}

	site.AskOn(worktree, "claude 3f2a", page.Call("Bash", `{"command": "git status && go test ./cart/... 2>&1 | tail -20", "description": "Run the cart's tests"}`))
	for i := range 11 {
		site.Ask(fmt.Sprintf("%s %04x", []string{"codex", "claude"}[i%2], 0x91b4+i*977), page.Bash("go test ./..."))
	}
	site.Ask("codex 5d1e", page.Bash("git push --force origin main"))
	site.AskOn(worktree, "claude 3f2a / reviewer", page.Call("Edit", `{"file_path": "cart/total.go",
		"old_string": "func Total(sum float64) int {\n\treturn int(math.Floor(sum))\n}",
		"new_string": "func Total(sum float64) int {\n\t// Round half to even, as the bank does.\n\treturn int(math.RoundToEven(sum))\n}"}`))
	site.AskOn(blog, "claude b80c", page.Call("Bash", `{"command": "npm install", "dangerouslyDisableSandbox": true}`))
	patch := "*** Begin Patch\n*** Update File: posts/index.md\n@@ # Posts\n-Coming soon.\n+- [Rounding](rounding.md)\n*** Delete File: posts/draft.md\n*** End Patch\n"
	site.AskOn(blog, "codex 20af", grantbook.Call{Tool: "apply_patch", Arguments: Must(json.Marshal(map[string]string{"command": patch}))})
	site.AskOn(blog, "gemini 77c0", page.Call("mcp__github__create_issue", `{"owner": "acme", "repo": "blog", "title": "Fix the feed\u202e", "labels": ["bug"]}`))
	return site
}

// eachLook shows every view at both widths, in light and dark.
func eachLook(t *testing.T, look func(b *tab, name string)) {
	b := openTab(t, busySite(t).Link())
	b.waitForCount(".card", 6)
	for size, width := range map[string]int64{"desktop": 1200, "phone": 360} {
		b.do(chromedp.EmulateViewport(width, 900))
		for _, scheme := range []string{"light", "dark"} {
			b.setColorScheme(scheme)
			for view, content := range map[string]string{"waiting": ".card", "grants": "#grant-rows li", "decisions": "#decision-rows li"} {
				b.click("#tab-" + view)
				b.waitFor(content)
				b.waitUntilSteady()
				b.run("await Promise.all(document.getAnimations().map((animation) => animation.finished))")
				look(b, view+"-"+size+"-"+scheme)
			}
		}
	}
}

func TestNothingIsWiderThanTheScreen(t *testing.T) {
	eachLook(t, func(b *tab, name string) {
		Same(t, name+" scrolls sideways", eval[bool](b, "document.documentElement.scrollWidth > innerWidth"), false)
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
		b.do(chromedp.EmulateViewport(1200, 925, chromedp.EmulateScale(1.5)))
		b.waitForCount(".card", 6)
		b.press("j")
		Check(t, os.WriteFile(*picture, Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
	if *pictures != "" {
		eachLook(t, func(b *tab, name string) {
			Check(t, os.WriteFile(filepath.Join(*pictures, name+".png"), Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o644))
		})
	}
}
