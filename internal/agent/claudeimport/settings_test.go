package claudeimport

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

const sample = `{
  "model": "opus",
  "permissions": {
    "allow": ["Bash(ls *)"],
    "defaultMode": "plan",
    "deny": ["Read(é)", 7]
  }
}`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := &Settings{
		Entries:   append(entries("allow Bash(ls *)", "deny Read(é)"), Entry{Decision: grantbook.Deny, Text: "7", IsNoText: true}),
		OtherKeys: []string{"defaultMode"},
	}
	for name, text := range map[string]string{
		"plain":           sample,
		"byte order mark": "\ufeff" + sample,
		"UTF-16":          Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)),
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"comments":        "// mine\n" + strings.ReplaceAll(sample, ",\n", ", /* a */ // b\n") + "// end",
		"trailing commas": strings.ReplaceAll(sample, "]", ",]"),
		"capital keys":    strings.NewReplacer("permissions", "Permissions", "deny", "DENY").Replace(sample),
	} {
		got, err := Read(strings.NewReader(text))
		Check(t, err)
		Same(t, name, got, want)
	}
}

func TestAFileWithoutRulesIsAnError(t *testing.T) {
	for _, text := range []string{"", "// none", "{}", `{"name": "shop"}`, `{"permissions": null}`, `{"permissions": {"deny": null, "allow": []}}`} {
		_, err := Read(strings.NewReader(text))
		WantFailure(t, err, "the file has no rules of Claude Code")
	}
}

func TestAnotherProgramsFileIsNamed(t *testing.T) {
	for text, format := range map[string]string{
		"# mine\nprefix_rule(\n  pattern = [\"git\"],\n  decision = \"allow\")": "Codex's rules",
		"model = \"a\"\napproval_policy = \"never\"":                            "Codex's config.toml",
		"[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"deny\"":       "a policy of Gemini CLI",
		`{"tools": {"allowed": ["run_shell_command(git)"]}}`:                    "Gemini CLI's settings",
		`{"$schema": "https://opencode.ai/config.json"}`:                        "opencode's configuration",
		`{"permission": {"bash": {"rm *": "deny"}}}`:                            "opencode's configuration",
		`{"permission": "ask"}`:                                                 "opencode's configuration",
		`{"permissions": {"allow": ["Read(a)"], "deny": ["Shell(rm)"]}}`:        "Cursor's permissions",
		`[{"tool": "Bash", "decision": "deny"}]`:                                "grantbook's own rules",
	} {
		_, err := Read(strings.NewReader(text))
		WantFailure(t, err, "the file looks like "+format)
	}
	_, err := Read(strings.NewReader(`{"permissions": {"allow": ["Read(//a/opencode.ai/config)"]}}`))
	Check(t, err)
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"permissions\": {\"allow\" []}}":                                 "line 2: not valid JSON",
		`{"permissions": {"allow": [`:                                         "line 1",
		`[{"permissions": {}}]`:                                               "this is a list",
		"{}\n{}":                                                              "line 2: a second object",
		`{"deny": ["Bash"]}`:                                                  `"deny" is outside "permissions"`,
		`{"permissions": []}`:                                                 "not an object",
		"{\"permissions\": {\n\n\"deny\": \"Bash\"}}":                         `line 3: "deny" is not a list`,
		`{"permissions": {"deny": ["Bash"], "deny": []}}`:                     `"deny" occurs twice`,
		`{"permissions": {}, "permissions": {}}`:                              `"permissions" occurs twice`,
		`{"permissions": {"denny": ["Bash"]}}`:                                `write "deny"`,
		`{"a":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}": "nested more than",
	} {
		_, err := Read(strings.NewReader(text))
		WantFailure(t, err, want)
	}
}

// FuzzImport checks that whatever is read gives a valid grants file, and that no rule goes missing in silence.
func FuzzImport(f *testing.F) {
	f.Add([]byte(sample), "Bash(git push --force*)")
	for _, c := range restrictions {
		f.Add([]byte("{}"), c.rule)
	}
	f.Fuzz(func(t *testing.T, file []byte, rule string) {
		all := entries("allow "+rule, "deny "+rule)
		if settings, err := Read(bytes.NewReader(file)); err == nil {
			all = append(all, settings.Entries...)
		}
		for _, entry := range all {
			result := Convert([]Entry{entry}, Options{Project: "/work/shop"})
			if len(result.Grants) == 0 && result.Count(LeftOut)+result.Count(Lost) != 1 {
				t.Errorf("%v has neither a grant nor a remark", entry)
			}
			if slices.ContainsFunc(result.Grants, func(g grantbook.Grant) bool { return g.Decision != entry.Decision || g.Project == "" }) {
				t.Errorf("%v became %v", entry, result.Grants)
			}
		}
		if grants := Convert(all, Options{}).Grants; len(grants) > 0 {
			again, err := grantbook.ReadGrants(bytes.NewReader(Must(json.Marshal(grants))))
			Check(t, err)
			Same(t, "grants read back", len(again), len(grants))
		}
	})
}
