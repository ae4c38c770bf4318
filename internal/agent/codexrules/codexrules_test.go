package codexrules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAlwaysPrompted(t *testing.T) {
	const every = "" // An ask with no command covers them all.
	for text, want := range map[string][]string{
		``: nil,
		`prefix_rule(pattern=["ls"], decision="allow") prefix_rule(pattern=["rm"], decision="forbidden")`: nil,
		`prefix_rule(pattern=["llm", "prompt"])`:                                                          nil,
		`# prefix_rule(pattern=["ls"], decision="prompt")`:                                                nil,
		`prefix_rule(pattern=["git", "push"], decision="prompt")`:                                         {"git push"},
		`prefix_rule(decision='prompt', pattern=['git', ['push', "fetch",], '#'],)`:                       {"git push #", "git fetch #"},
		"\ufeffprefix_rule(\r\n  # Why.\r\n  pattern = [\"gh\"],\r\n  decision = \"prompt\",\r\n" +
			"  justification = \"\"\"it's (not\r\n prefix_rule\"\"\",\r\n  match = [\"gh pr\"],\r\n)\r\n": {"gh"},

		`prefix_rule(pattern=[tool], decision="prompt")`:       {every},
		`prefix_rule(pattern=["a"] + more, decision="prompt")`: {every},
		`prefix_rule(pattern=[], decision="prompt")`:           {every},
		`prefix_rule(pattern=["a", []], decision="prompt")`:    {every},
		`prefix_rule(pattern=["a"], decision=careful)`:         {every},
		`prefix_rule(["a"], "prompt")`:                         {every},
		`prefix_rule(pattern=["a"], decision="prompt"`:         {every},
		`add = prefix_rule`:                                    {every},
	} {
		project := t.TempDir()
		folder := filepath.Join(project, ".codex")
		Check(t, os.MkdirAll(filepath.Join(folder, "rules"), 0o700))
		Check(t, os.WriteFile(filepath.Join(folder, "rules", "default.rules"), []byte(text), 0o600))
		var got []string
		for _, ask := range AlwaysPrompted(folder) {
			got = append(got, strings.Join(append([]string{ask.Command}, ask.Args...), " "))
		}
		Same(t, text, got, want)
		Same(t, "as a project's file, "+text, AlwaysPrompted(t.TempDir(), project), AlwaysPrompted(folder))
	}
}

func FuzzPromptedInText(f *testing.F) {
	f.Add(`prefix_rule(pattern=["git", ['push', "fetch"]], decision="prompt")`)
	f.Fuzz(func(t *testing.T, text string) {
		prefixes, _ := promptedInText(text)
		for _, words := range prefixes {
			if len(words) == 0 {
				t.Error("a prefix has no command")
			}
		}
	})
}
