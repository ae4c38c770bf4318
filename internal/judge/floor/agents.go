package floor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// hooklessOptions start an agent that does not run the user's hooks.
const hooklessOptions = "--bare --safe-mode --setting-sources --acp --experimental-acp"

// hookSetting matches a word that names an agent's switch for its hooks, as in "codex
// features disable hooks" and "codex -c features.hooks=false", but not a prompt about hooks.
var hookSetting = regexp.MustCompile(`^(--disable=)?hooks$|features\.hooks\s*=|"disableAllHooks"`)

// avoidsHooks reports whether a command of an agent program switches its hooks off.
func avoidsHooks(s subject) bool {
	return catalog.Has("claude codex gemini", s.action.Shell.Name) && slices.ContainsFunc(s.action.Shell.Args(), func(w argv.Word) bool {
		option, _, _ := strings.Cut(w.Text, "=")
		return catalog.Has(hooklessOptions, option) || hookSetting.MatchString(w.Text)
	})
}
