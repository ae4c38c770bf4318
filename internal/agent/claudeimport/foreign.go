package claudeimport

import (
	"fmt"
	"regexp"
	"slices"
)

// A foreignFormat is a file of rules that people may take for Claude Code's settings.
type foreignFormat struct {
	name string
	// sign is a regular expression for text that only this format has.
	sign string
}

// foreignFormats only choose the words of an error. A file is refused because it has no
// permissions of Claude Code, whatever else it is.
var foreignFormats = []foreignFormat{
	{"Codex's rules", `(?m)^\s*(prefix_rule|network_rule|host_executable)\s*\(`},
	{"Codex's config.toml", `(?m)^\s*((approval_policy|sandbox_mode)\s*=|\[(projects|mcp_servers|model_providers|profiles)\.)`},
	{"a policy of Gemini CLI", `(?m)^\s*\[\[\s*rule\s*\]\]`},
	{"Gemini CLI's settings", `"(coreTools|excludeTools|selectedAuthType)"\s*:|"run_shell_command[("]`},
	{"opencode's configuration", `opencode\.ai/config|"permission"\s*:\s*("(allow|ask|deny)"|\{\s*"[^"]*"\s*:\s*["{])`},
	{"Cursor's permissions", `"Shell\([^"]*\)"`},
	{"grantbook's own rules, which grantbook add and check read", `"decision"\s*:\s*"(allow|ask|deny)"`},
}

// foreignError names the format of a text that is another program's, and otherwise returns nil.
func foreignError(fileName string, text []byte) error {
	i := slices.IndexFunc(foreignFormats, func(f foreignFormat) bool { return regexp.MustCompile(f.sign).Match(text) })
	if i < 0 {
		return nil
	}
	return fmt.Errorf("%s looks like %s; import reads only Claude Code's settings, such as ~/.claude/settings.json",
		fileName, foreignFormats[i].name)
}
