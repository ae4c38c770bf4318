//go:build unix

package install

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/grantbook/grantbook/internal/agent"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// A machine is a folder with a home, a project, grantbook and an administrator's settings.
type machine struct {
	t    *testing.T
	root string
	env  map[string]string
}

func newMachine(t *testing.T) *machine {
	root := Must(filepath.EvalSymlinks(t.TempDir()))
	m := &machine{t: t, root: root, env: map[string]string{"HOME": root + "/home", "PATH": root + "/bin"}}
	m.write("bin/grantbook", "")
	systemRoot = root
	t.Cleanup(func() { systemRoot = "" })
	return m
}

func (m *machine) getenv(name string) string { return m.env[name] }

// write writes a file, in whose text ROOT stands for the machine's folder.
func (m *machine) write(name, text string) {
	path := filepath.Join(m.root, name)
	Check(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(m.t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "ROOT", m.root)), 0o700))
}

// install installs a hook that works, and returns its file.
func (m *machine) install(kind agent.Kind) string {
	path := Must(pathIn(kind, m.getenv))
	Must(Install(path, Hook{Kind: kind, Program: "grantbook"}))
	if kind == agent.Codex {
		m.write("home/.codex/config.toml", trustOfCodex)
	}
	return path
}

func (m *machine) inspect(kind agent.Kind) Inspection {
	return Inspect(kind, m.getenv, m.root+"/home/.grantbook", []string{m.root + "/shop"})
}

// trustOfCodex has the hashes that the real Codex gave for the hooks of machine.install.
const trustOfCodex = `
[hooks.state."ROOT/home/.codex/hooks.json:pre_tool_use:0:0"]
trusted_hash = "sha256:4bb9f4f9c93f5b761bd8e6de03d81d50dc6710a946b64a82bf2436ebbcd06283"
[hooks.state."ROOT/home/.codex/hooks.json:permission_request:0:0"]
trusted_hash = "sha256:acee52b2c40a37747c09c0e78e84286ae6e6046d82e12205222d22b647a6c84d"
`

func TestEachWayForAHookToBeOffIsFound(t *testing.T) {
	const (
		claude, codex, gemini = agent.Claude, agent.Codex, agent.Gemini
		managed               = "etc/claude-code/managed-settings.json"
		config                = "home/.codex/config.toml"
		folders               = "home/.gemini/trustedFolders.json"
	)
	type files = map[string]string
	for _, tc := range []struct {
		kind     agent.Kind
		old, new string // an edit of the hook's file
		files    files
		variable string
		want     string // in the one problem, or "" for none
	}{
		{kind: claude},
		{kind: codex},
		{kind: gemini},
		{kind: agent.Copilot},
		{kind: agent.Opencode},

		{kind: agent.Copilot, old: `"timeout": 86400`, new: `"timeout": 86400, "timeoutSec": 5`, want: "times out after 5s"},
		{kind: agent.Copilot, old: `{`, new: `{"disableAllHooks": true,`, want: "ROOT/home/.copilot/hooks/grantbook.json"},
		{kind: agent.Copilot, files: files{"shop/.github/copilot/settings.json": `{"disableAllHooks": true}`}, want: "disableAllHooks"},
		{kind: agent.Opencode, old: `export async`, new: `exprt async`, want: "skips one that it cannot load"},
		{kind: agent.Opencode, old: `"grantbook hook`, new: `"/gone/grantbook hook`, want: "which is not there"},
		{kind: agent.Opencode, old: "\n", new: "\r\n"},
		{kind: agent.Opencode, variable: "OPENCODE_PURE=1", want: "Unset it"},

		{kind: claude, old: `"PermissionRequest"`, new: `"Stop"`, want: "no hook for PermissionRequest"},
		{kind: claude, old: `"PostToolBatch"`, new: `"Stop"`},
		{kind: claude, old: `"hooks": [`, new: `"matcher": "Bash", "hooks": [`, want: "has a matcher"},
		{kind: claude, old: `"hooks": [`, new: `"matcher": "*", "hooks": [`},
		{kind: claude, old: `86400`, new: `60`, want: "times out after 1m0s"},
		{kind: claude, old: `"timeout": 86400,`, want: "times out after 10m0s"},
		{kind: claude, old: `"timeout"`, new: `"async": true, "timeout"`, want: "in the background"},
		{kind: claude, old: `"timeout"`, new: `"if": "Bash(git *)", "timeout"`, want: `has an "if"`},
		{kind: claude, old: `"command",`, new: `"prompt",`, want: "does not have the type"},
		{kind: gemini, old: `86400000`, new: `86400`, want: "times out after 1m26.4s"},
		{kind: gemini, old: `86400000`, new: `8640000000`, want: "overflows"},
		{kind: gemini, old: `exit 2`, new: `exit 1`, want: "if grantbook crashes"},
		{kind: gemini, old: `"grantbook hook`, new: `"/gone/grantbook hook`, want: "/gone/grantbook, which is not there. Run `grantbook install gemini`."},
		{kind: gemini, old: `"grantbook hook`, new: `"$HOME/.gemini/settings.json hook`, want: "not executable"},
		{kind: gemini, old: `hook gemini`, new: `hook gemini --dir /x`, want: "uses the folder /x, and not"},
		{kind: gemini, old: `hook gemini`, new: `hook gemini --dir=~/.grantbook`},

		{kind: claude, old: `{`, new: `{,`, want: "settings.json:1: not valid JSON"},
		{kind: claude, old: `{`, new: `{/* a */`, want: "has a comment"},
		{kind: claude, old: `{`, new: byteOrderMark + `{`},
		{kind: gemini, old: `{`, new: `{/* a */`},
		{kind: gemini, old: `{`, new: `{"a": [1,],`, want: "a comma"},
		{kind: codex, old: `{`, new: byteOrderMark + `{`, want: "a byte order mark"},
		{kind: codex, old: `{`, new: `{"version": 1,`, want: `the key "version"`},
		{kind: codex, old: `"hooks": {`, new: `"hooks": {"Stop": [{"hooks": [{"type": "http"}]}],`, want: `the type "http"`},

		{kind: claude, old: `{`, new: `{"disableAllHooks": true,`, want: `"disableAllHooks" is true in ROOT/home/.claude/settings.json`},
		{kind: claude, files: files{"shop/.claude/settings.json": `{"disableAllHooks": true}`}, want: "ROOT/shop/.claude/settings.json"},
		{kind: claude, files: files{"shop/.claude/settings.local.json": byteOrderMark + `{"disableAllHooks": true}`}, want: "settings.local.json"},
		{kind: claude, files: files{"shop/.claude/settings.json": `{"disableAllHooks": true}`, "shop/.claude/settings.local.json": `{"disableAllHooks": false}`}},
		{kind: claude, files: files{managed: `{"disableAllHooks": true}`}, want: "Ask your administrator"},
		{kind: claude, files: files{"etc/claude-code/managed-settings.d/a.json": `{"allowManagedHooksOnly": true}`}, want: "allowManagedHooksOnly"},
		{kind: claude, old: `{`, new: `{"allowManagedHooksOnly": true,`},
		{kind: claude, files: files{managed: `{"strictPluginOnlyCustomization": ["skills", "hooks"]}`}, want: `has "hooks"`},
		{kind: claude, files: files{managed: `{"strictPluginOnlyCustomization": ["skills", {}]}`}},
		{kind: gemini, files: files{"shop/.gemini/settings.json": `{"hooksConfig": {"enabled": false}}`}, want: `"hooksConfig.enabled" is false`},
		{kind: gemini, old: `"type"`, new: `"name": "gb", "type"`, files: files{"shop/.gemini/settings.json": `{"hooksConfig": {"disabled": ["gb"]}}`}, want: "lists it"},

		{kind: claude, variable: "CLAUDE_CODE_SIMPLE=1", want: "CLAUDE_CODE_SIMPLE is 1. Unset it."},
		{kind: claude, variable: "CLAUDE_CODE_SIMPLE=0"},
		{kind: claude, old: `{`, new: `{"env": {"CLAUDE_CODE_SAFE_MODE": "true"},`, want: `"env" sets CLAUDE_CODE_SAFE_MODE`},
		{kind: gemini, variable: "GEMINI_CLI_TRUST_WORKSPACE=false", want: "Unset it"},

		{kind: codex, files: files{config: ""}, want: "until you trust it"},
		{kind: codex, old: `86400`, new: `86401`, want: "changed since you trusted it"},
		{kind: codex, old: `"PreToolUse": [`, new: `"PreToolUse": [{"hooks": []},`, want: "until you trust it"},
		{kind: codex, files: files{config: trustOfCodex + "enabled = false"}, want: "disabled in Codex"},
		{kind: codex, files: files{config: byteOrderMark + strings.ReplaceAll(trustOfCodex, "\n", " # a\r\n")}},
		{kind: codex, files: files{config: "[a"}, want: "cannot read its settings"},
		{kind: codex, files: files{config: trustOfCodex + "[features]\nhooks = false"}, want: `"features.hooks" is false`},
		{kind: codex, files: files{config: "features.codex_hooks = false" + trustOfCodex}, want: "codex_hooks"},
		{kind: codex, files: files{config: "features = {codex_hooks = false, hooks = true}" + trustOfCodex}},
		{kind: codex, files: files{"shop/.codex/config.toml": "features.hooks = false"}},
		{kind: codex, files: files{"shop/.codex/config.toml": "features.hooks = false", config: `projects."ROOT/shop".trust_level = "trusted"` + trustOfCodex}, want: "ROOT/shop/.codex"},
		{kind: codex, files: files{"etc/codex/requirements.toml": "allow_managed_hooks_only = true"}, want: "Ask your administrator"},

		{kind: gemini, files: files{folders: `{"ROOT": "DO_NOT_TRUST"}`}, want: "ROOT/shop, which it does not trust"},
		{kind: gemini, files: files{folders: `{"ROOT": "DO_NOT_TRUST", "ROOT/shop/a": "TRUST_PARENT"}`}},
		{kind: gemini, files: files{folders: `{"ROOT/sh": "DO_NOT_TRUST"}`}},
		{kind: gemini, files: files{folders: `{"ROOT": "DO_NOT_TRUST"}`}, variable: "GEMINI_CLI_TRUST_WORKSPACE=true"},
		{kind: gemini, files: files{folders: `{"ROOT": "DO_NOT_TRUST"}`}, old: `{`, new: `{"security": {"folderTrust": {"enabled": false}},`},
	} {
		t.Run(string(tc.kind), func(t *testing.T) {
			m := newMachine(t)
			path := m.install(tc.kind)
			Check(t, os.WriteFile(path, []byte(strings.Replace(textOf(path), tc.old, tc.new, 1)), 0o600))
			for name, text := range tc.files {
				m.write(name, text)
			}
			name, value, _ := strings.Cut(tc.variable, "=")
			m.env[name] = value

			got := m.inspect(tc.kind)
			problems := strings.ReplaceAll(strings.Join(got.Problems, "\n"), m.root, "ROOT")
			if !got.IsInstalled || len(got.Problems) != min(len(tc.want), 1) || !strings.Contains(problems, tc.want) {
				t.Errorf("for %+v\ngot %+v", tc, got)
			}
		})
	}
}

func TestAShortTimeoutSuitsAShortWait(t *testing.T) {
	m := newMachine(t)
	m.write("home/.gemini/settings.json", `{"hooks": {"BeforeTool": [{"hooks": [
		{"type": "command", "command": "grantbook hook gemini --wait 5m || exit 2", "timeout": 600000}]}]}}`)
	Same(t, "a hook written by hand", m.inspect(agent.Gemini), Inspection{
		Kind: agent.Gemini, Path: m.root + "/home/.gemini/settings.json", IsFound: true, IsInstalled: true,
	})
}

func TestAnAgentWithoutTheHookIsAProblemOnlyIfNoneHasIt(t *testing.T) {
	m := newMachine(t)
	m.write("bin/codex", "")
	m.write("home/.claude/settings.json", `{"disableAllHooks": tru`)
	all, problems := InspectAll(m.getenv, "/my agents", nil)
	for _, each := range all {
		Same(t, string(each.Kind)+" is found", each.IsFound, each.Kind == agent.Codex || each.Kind == agent.Claude)
	}
	Same(t, "problems", problems, []string{"No agent has grantbook's hook. Run `grantbook install --dir '/my agents'`."})

	m.install(agent.Gemini)
	_, problems = InspectAll(m.getenv, m.root+"/home/.grantbook", nil)
	Same(t, "problems", problems, nil)
}

func TestAPipeInAProjectIsNotRead(t *testing.T) {
	m := newMachine(t)
	m.install(agent.Claude)
	m.write("shop/.claude/settings.local.json", `{"disableAllHooks": true}`)
	Check(t, syscall.Mkfifo(m.root+"/shop/.claude/settings.json", 0o600))
	Same(t, "problems", len(m.inspect(agent.Claude).Problems), 1)
}
