package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/grantbook/grantbook/internal/agent"
	. "github.com/grantbook/grantbook/internal/testutil"
)

var claudeHook = Hook{Kind: agent.Claude, Program: "/bin/grantbook"}

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "settings.json")
	Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func textOf(path string) string { return string(Must(os.ReadFile(path))) }

// hooksIn returns a file's groups by event, as an agent reads them.
func hooksIn(t *testing.T, text string) map[string][]agent.Group {
	t.Helper()
	var file struct{ Hooks map[string][]agent.Group }
	Check(t, json.Unmarshal(Must(hujson.Standardize([]byte(strings.TrimPrefix(text, byteOrderMark)+"\n"))), &file))
	return file.Hooks
}

func skipOnWindows(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this needs a POSIX system")
	}
}

func TestWhatEachAgentGets(t *testing.T) {
	line := func(agent string) string {
		return "/bin/grantbook hook " + agent + " || { echo 'grantbook hook failed, so this call is blocked. Tell the user.' >&2; exit 2; }"
	}
	const status = "grantbook may be waiting for your answer: run grantbook open"
	claude := []agent.Group{{Hooks: []agent.Handler{{Type: "command", Command: line("claude"), Timeout: 86400, OnFailure: "block", StatusMessage: status}}}}
	notice := []agent.Group{{Hooks: []agent.Handler{{Type: "command", Command: "/bin/grantbook hook claude || { echo 'grantbook hook failed.' >&2; }", Timeout: 2}}}}
	codex := []agent.Group{{Hooks: []agent.Handler{{Type: "command", Command: line("codex"), Timeout: 86400, StatusMessage: status}}}}
	for kind, want := range map[agent.Kind]map[string][]agent.Group{
		agent.Claude: {"PreToolUse": claude, "PermissionRequest": claude, "PostToolBatch": notice},
		agent.Codex:  {"PreToolUse": codex, "PermissionRequest": codex},
		agent.Gemini: {"BeforeTool": {{Hooks: []agent.Handler{{Type: "command", Command: line("gemini"), Timeout: 86_400_000}}}}},
	} {
		path := filepath.Join(t.TempDir(), "new", "file.json")
		Same(t, "outcome", Must(Install(path, Hook{Kind: kind, Program: "/bin/grantbook"})), Added)
		Same(t, string(kind), hooksIn(t, textOf(path)), want)
		Same(t, "is standard JSON", json.Valid([]byte(textOf(path))), true)
	}
}

// usersFiles are files that installing and undoing must leave as they were.
var usersFiles = map[string]string{
	"empty object": "{}\n",
	"one line":     `{"model":"opus","env":{"A":"<&>"},"n":1.50}`,
	"tabs, CRLF":   "{\r\n\t\"model\": \"opus\"\r\n}\r\n",
	"mark":         byteOrderMark + "{\n  \"model\": \"é\"\n}\n",
	"comments":     "// top\n{\n  /* a */ \"model\": \"opus\" // why\n  // more\n}\n// end",
	"only comment": "{\n  // nothing yet\n}\n",
	"commas":       "{\n  \"list\": [1,],\n  \"model\": \"opus\", // why\n}\n",
	"other hooks": `{
    "hooks": {
        "Stop": [],
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]} // mine
        ]
    },
    "model": "opus"
}
`,
}

func TestInstallRepeatAndUndo(t *testing.T) {
	for name, original := range usersFiles {
		t.Run(name, func(t *testing.T) {
			path := fileWith(t, original)
			Same(t, "changed", Must(Install(path, claudeHook)), Added)
			installed := textOf(path)
			others := hooksIn(t, original)["PreToolUse"]
			Same(t, "groups", hooksIn(t, installed)["PreToolUse"], append(others, agent.Group{Hooks: []agent.Handler{claudeHook.handlers()[agent.PreToolUse]}}))

			Same(t, "changed again", Must(Install(path, claudeHook)), Unchanged)
			Same(t, "moved", Must(Install(path, Hook{Kind: agent.Claude, Program: "/moved/gb", Dir: "/d"})), Updated)
			move := strings.NewReplacer("/bin/grantbook hook claude", "/moved/gb hook claude --dir /d", "grantbook open", "grantbook open --dir /d")
			Same(t, "after a move", textOf(path), move.Replace(installed))

			Same(t, "removed", Must(Uninstall(path, agent.Claude)), true)
			Same(t, "after undo", textOf(path), original)
			Same(t, "removed again", Must(Uninstall(path, agent.Claude)), false)
		})
	}
}

func TestTheInstalledHookIsReadBack(t *testing.T) {
	odd := Hook{Kind: agent.Claude, Program: "/it's $HOME || a/gb", Dir: "/my `agents`", Wait: "0"}
	path := fileWith(t, "{}")
	Same(t, "with none", Installed(path, agent.Claude), Hook{Kind: agent.Claude})
	Must(Install(path, odd))
	Same(t, "the hook", Installed(path, agent.Claude), odd)

	Must(Install(path, claudeHook))
	for _, flag := range []string{"--wait 1h30m", "--wait=1h30m", "-wait '1h30m'"} {
		edited := fileWith(t, strings.ReplaceAll(textOf(path), "hook claude", "hook claude "+flag))
		Same(t, flag, Installed(edited, agent.Claude).Wait, "1h30m")
	}
}

func TestAHookThatCodexMayTrustIsNotChangedForItsMessage(t *testing.T) {
	hook := Hook{Kind: agent.Codex, Program: "/gb"}
	groups := Must(json.Marshal([]agent.Group{{Hooks: []agent.Handler{withoutStatus(hook.handlers()[agent.PreToolUse])}}}))
	path := fileWith(t, fmt.Sprintf(`{"hooks": {"PreToolUse": %s, "PermissionRequest": %[1]s}}`, groups))
	Same(t, "outcome", Must(Install(path, hook)), Unchanged)
}

func TestReadOnlySettingsGiveTheTextToAdd(t *testing.T) {
	const original = `{"env": {"KEY": "secret"}}`
	path := fileWith(t, original)
	Check(t, os.Chmod(path, 0o400))
	_, err := Install(path, claudeHook)
	WantFailure(t, err, "read-only")
	unwritten, _ := errors.AsType[*WriteError](err)
	Same(t, "the events to add", len(hooksIn(t, unwritten.ByHand)), 3)
	Same(t, "it repeats the user's settings", strings.Contains(unwritten.ByHand, "secret"), false)
	Same(t, "file", textOf(path), original)
}

func TestWhatIsAddedLooksLikeTheRest(t *testing.T) {
	path := fileWith(t, "{\r\n\t\"a\": 1 // one\r\n}\r\n")
	hook := Hook{Kind: agent.Gemini, Program: "/gb"}
	Must(Install(path, hook))
	want := `{
	"a": 1, // one
	"hooks": {
		"BeforeTool": [
			{
				"hooks": [
					{
						"type": "command",
						"command": "` + hook.Line() + `",
						"timeout": 86400000
					}
				]
			}
		]
	}
}
`
	Same(t, "file", textOf(path), strings.ReplaceAll(want, "\n", "\r\n"))
}

func TestFilesWithNothingInThem(t *testing.T) {
	for _, text := range []string{"", " \n", "// none", `{"hooks": null}`, `{"hooks": {"PreToolUse": null}}`} {
		path := fileWith(t, text)
		Must(Install(path, claudeHook))
		Same(t, text, len(hooksIn(t, textOf(path))["PreToolUse"]), 1)
	}
}

func TestAHookThatTheUserMoved(t *testing.T) {
	ours := string(Must(json.Marshal(claudeHook.handlers()[agent.PreToolUse])))
	const lint = `{"type": "command", "command": "lint"}`
	original := `{"hooks": {"PreToolUse": [
		{"matcher": "Bash", "hooks": [/* first */ ` + ours + `, ` + lint + `]},
		// second
		{"matcher": "Edit", "hooks": [` + ours + `]}]}}`
	lintGroup := agent.Group{Hooks: []agent.Handler{{Type: "command", Command: "lint"}}}

	path := fileWith(t, original)
	Must(Install(path, claudeHook))
	Same(t, "it is for every tool again", hooksIn(t, textOf(path))["PreToolUse"], []agent.Group{lintGroup, {Hooks: []agent.Handler{claudeHook.handlers()[agent.PreToolUse]}}})

	path = fileWith(t, original)
	Must(Uninstall(path, agent.Claude))
	Same(t, "the rest stays", hooksIn(t, textOf(path)), map[string][]agent.Group{"PreToolUse": {lintGroup}})
	WantText(t, textOf(path), "/* first */", "// second")
}

func TestUndoLeavesAHookWrittenByHand(t *testing.T) {
	const original = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "grantbook hook claude"}]}]}}`
	path := fileWith(t, original)
	Must(Install(path, claudeHook))
	WantText(t, strings.Join(inspectFile(path, agent.Claude), ""), "judged twice")
	Must(Uninstall(path, agent.Claude))
	Same(t, "file", textOf(path), original)
}

func TestAFileOfOurOwnComesAndGoes(t *testing.T) {
	for _, kind := range []agent.Kind{agent.Copilot, agent.Opencode} {
		path := filepath.Join(t.TempDir(), "grantbook")
		hook := Hook{Kind: kind, Program: `/it's "$1" \ <é>/gb`, Dir: "/d", Wait: "1h"}
		Same(t, "outcomes", []Outcome{Must(Install(path, hook)), Must(Install(path, hook))}, []Outcome{Added, Unchanged})
		Same(t, "the hook", Installed(path, kind), hook)
		Same(t, "removed", Must(Uninstall(path, kind)), true)
		_, err := os.Stat(path)
		WantErr(t, err, os.ErrNotExist)
	}
}

func TestAnotherPluginOfTheSameNameIsLeftAlone(t *testing.T) {
	const original = "export const Mine = async () => ({});"
	path := fileWith(t, original)
	_, err := Install(path, Hook{Kind: agent.Opencode, Program: "/gb"})
	WantFailure(t, err, "is not grantbook's plugin")
	Same(t, "removed", Must(Uninstall(path, agent.Opencode)), false)
	Same(t, "file", textOf(path), original)
}

func TestUndoCreatesNothing(t *testing.T) {
	dir := t.TempDir()
	Same(t, "removed", Must(Uninstall(filepath.Join(dir, "a", "settings.json"), agent.Claude)), false)
	Same(t, "files", len(Must(os.ReadDir(dir))), 0)
}

func TestAFileThatCannotBeParsedIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\" 1}":                     "settings.json:2: not valid JSON",
		`{"a": 1`:                         "settings.json:1",
		"[]":                              "this is a list",
		"/**/ []":                         "this is a list",
		"null":                            "not a JSON object",
		"{} {}":                           "not one JSON object",
		"{\x00}\x00":                      "save it as UTF-8",
		"{\n\n\"hooks\": []}":             `settings.json:3: "hooks" should be an object`,
		`{"hooks": {"PreToolUse": {}}}`:   `"PreToolUse" should be a list`,
		`{"hooks": {}, "hook\u0073": {}}`: `"hooks" occurs twice`,
		`{"a":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}": "nested more than",
	} {
		path := fileWith(t, text)
		_, installErr := Install(path, claudeHook)
		_, undoErr := Uninstall(path, agent.Claude)
		for _, err := range []error{installErr, undoErr} {
			WantFailure(t, err, want, "was not changed")
			_, isFormat := errors.AsType[*FormatError](err)
			Same(t, "is a FormatError", isFormat, true)
		}
		Same(t, "file", textOf(path), text)
	}
}

func TestLinksAndModesAreKept(t *testing.T) {
	skipOnWindows(t)
	target := fileWith(t, "{}")
	Check(t, os.Chmod(target, 0o664))
	missing := filepath.Join(t.TempDir(), "missing.json")
	for file, mode := range map[string]os.FileMode{target: 0o664, missing: 0o600} {
		link := filepath.Join(t.TempDir(), "link.json")
		relative := Must(filepath.Rel(filepath.Dir(link), file))
		Check(t, os.Symlink(relative, link))
		Must(Install(link, claudeHook))
		Same(t, "link", Must(os.Readlink(link)), relative)
		Same(t, "mode", Must(os.Stat(file)).Mode(), mode)
		Same(t, "files beside it", len(Must(os.ReadDir(filepath.Dir(file)))), 1)
		WantText(t, textOf(file), "hook claude")
	}
}

func TestPath(t *testing.T) {
	skipOnWindows(t)
	t.Setenv("HOME", "/home/u")
	for kind, c := range map[agent.Kind]struct{ variable, usual, moved string }{
		agent.Claude: {"CLAUDE_CONFIG_DIR", "/home/u/.claude/settings.json", "/x/settings.json"},
		agent.Codex:  {"CODEX_HOME", "/home/u/.codex/hooks.json", "/x/hooks.json"},
		agent.Gemini: {"GEMINI_CLI_HOME", "/home/u/.gemini/settings.json", "/x/.gemini/settings.json"},
	} {
		t.Setenv(c.variable, "")
		Same(t, "usual path", Must(Path(kind)), c.usual)
		t.Setenv(c.variable, "/x")
		Same(t, "moved path", Must(Path(kind)), c.moved)
	}
}

func TestTheLineInAShell(t *testing.T) {
	skipOnWindows(t)
	const oddName = "it's $HOME `a` \"b\" \\ ; *"
	hook := Hook{Kind: agent.Codex, Program: filepath.Join(t.TempDir(), oddName), Dir: "/" + oddName}
	Same(t, "an agent can expand $HOME", strings.Contains(hook.Line(), "$HOME"), false)
	runLine := func() (output string, status int) {
		cmd := exec.Command("sh", "-c", hook.Line())
		out, _ := cmd.CombinedOutput() // The status says all that the error would.
		return string(out), cmd.ProcessState.ExitCode()
	}
	wantBlocked := func(why string) {
		output, status := runLine()
		Same(t, why, status, 2)
		WantText(t, output, "this call is blocked")
	}
	wantBlocked("missing")
	for _, script := range []string{"exit 1", "kill -9 $$"} {
		Check(t, os.WriteFile(hook.Program, []byte("#!/bin/sh\n"+script), 0o700))
		wantBlocked(script)
	}
	Check(t, os.WriteFile(hook.Program, []byte("#!/bin/sh\nprintf '%s|' \"$@\""), 0o700))
	output, status := runLine()
	Same(t, "status", status, 0)
	Same(t, "arguments", output, "hook|codex|--dir|/"+oddName+"|")
}

func TestAPathThatCannotBeQuotedIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for _, hook := range []Hook{{Kind: agent.Codex, Program: "/a\nb"}, {Kind: agent.Codex, Program: "/a", Dir: "/$b\xff"}} {
		_, err := Install(path, hook)
		WantFailure(t, err, "a hook's line cannot hold")
		_, err = os.Stat(path)
		WantErr(t, err, os.ErrNotExist)
	}
}

// FuzzEdit checks that every edit gives a file that can be read again, with the hook in it or gone.
func FuzzEdit(f *testing.F) {
	for _, text := range usersFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := parseDocument("file", []byte(text))
		if err != nil || doc.setHook(claudeHook) != nil {
			return
		}
		installed := doc.bytes()
		doc = Must(parseDocument("file", installed))
		Check(t, doc.setHook(claudeHook))
		Same(t, "a second install", string(doc.bytes()), string(installed))
		Same(t, "is installed", findOurs(doc.root.Find("/hooks/PreToolUse"), agent.Claude) != nil, true)
		Check(t, doc.removeHook(agent.Claude))
		doc = Must(parseDocument("file", doc.bytes()))
		Same(t, "is still installed", findOurs(doc.root.Find("/hooks/PreToolUse"), agent.Claude) != nil, false)
	})
}
