//go:build unix

package sandbox

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// A machine is a folder with a home, and the repository "shop" with the worktree "fix".
type machine struct {
	Sandbox
	t      *testing.T
	top    string
	grants []grantbook.Grant
}

func newMachine(t *testing.T, kind agent.Kind) *machine {
	m := &machine{t: t, top: RealTempDir(t)}
	t.Setenv("HOME", m.path("home"))
	t.Setenv("XDG_CACHE_HOME", "")
	m.Sandbox = Sandbox{Kind: kind, Dir: home.Folder(m.path("home/.grantbook")), Getenv: agent.Getenv([]string{"HOME=" + m.path("home")})}
	Repository(t, m.path("shop"), m.path("fix"))
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.top, name) }

func (m *machine) write(name, text string) {
	Check(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	Check(m.t, os.WriteFile(m.path(name), []byte(text), 0o600))
}

// read returns a file's text, with TOP for the machine's folder.
func (m *machine) read(name string) string {
	return strings.ReplaceAll(string(Must(os.ReadFile(m.path(name)))), m.top, "TOP")
}

func (m *machine) settings() string {
	return m.read(strings.TrimPrefix(Must(install.UserSettings(m.Kind, m.Getenv)), m.top))
}

func (m *machine) install() Result { return Must(m.Install(m.grants, []string{m.path("shop")})) }

func (m *machine) problems(dir string) string {
	return strings.ReplaceAll(strings.Join(m.Inspect(m.grants, []string{m.path(dir)}).Problems, "\n"), m.top, "TOP")
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s should not be in:\n%s", part, text)
		}
	}
}

func TestWhatADenyBecomes(t *testing.T) {
	for _, tc := range Sample([]struct{ narrowers, claude, codex, hookOnly string }{
		{`"under": "~/diary"`, `"TOP/home/diary"`, `"TOP/home/diary" = "deny"`, ""},
		{`"under": "~/diary", "does": "read"`, `"TOP/home/diary"`, `"TOP/home/diary" = "deny"`, ""},
		{`"under": "./diary/"`, `"Read(./diary)"`, `"[d]iary" = "deny"`, ""},
		{`"under": "a/diary"`, `"Read(./a/diary)"`, `"[a]/diary" = "deny"`, ""},
		{`"under": "diary", "does": "edit"`, `"Edit(./diary)"`, `diary = "read"`, ""},
		{`"name": "diary*"`, `"Read(./**/diary*)"`, `"**/diary*/**" = "deny"`, ""},
		{`"name": "diary", "under": "a"`, `"Read(./a/**/diary)"`, `"a/**/diary" = "deny"`, ""},
		{`"under": "diary", "project": "TOP/shop"`, `"TOP/fix/diary"`, `"TOP/fix/[d]iary/**" = "deny"`, ""},
		{`"under": "diary", "project": "TOP/other"`, "", "", "for one project"},
		{`"under": "~/diary", "project": "TOP/shop"`, "", "", "for one project"},
		{`"under": "diary", "command": "rm"`, "", "", "some tools or commands"},
		{`"under": "diary", "does": "run"`, "", "", "some tools or commands"},
		{`"under": "diary", "expires": "` + time.Now().Add(time.Hour).Format(time.RFC3339) + `"`, "", "", "expires"},
		{`"name": "diary", "does": "edit"`, "", "", "read-only"},
		{`"under": "~", "name": "diary"`, "", "", "all of the checkout or of home"},
		{`"under": "."`, "", "", "all of the checkout or of home"},
		{`"under": "~/diary [old]"`, "", "", "for a pattern"},
	}, 4) {
		for kind, want := range map[agent.Kind]string{agent.Claude: tc.claude, agent.Codex: tc.codex} {
			m := newMachine(t, kind)
			m.write("home/.grantbook/policy.jsonc", `[{"tool": "*", "decision": "deny", `+strings.ReplaceAll(tc.narrowers, "TOP", m.top)+`}]`)
			hookOnly := m.install().HookOnly
			if want == "" {
				WantText(t, strings.Join(hookOnly, "\n"), tc.hookOnly)
				wantNone(t, m.settings(), "diary")
			} else {
				WantText(t, m.settings(), want)
				Same(t, "denies that only the hook enforces", hookOnly, nil)
			}
			Same(t, "problems", m.problems("shop"), "")
		}
	}
}

func TestSecretsAreHiddenUnlessGitTracksThem(t *testing.T) {
	m := newMachine(t, agent.Claude)
	for _, name := range []string{".env", "test.pem"} {
		m.write("shop/"+name, "")
		Git(t, m.path("shop"), "add", name)
	}
	for _, name := range []string{".env", ".env.example", ".env.production", "certs/a.key", ".venv/lib/certifi/cacert.pem", "allowed.pem"} {
		m.write("fix/"+name, "")
	}
	m.write("home/.grantbook/policy.jsonc", `[
		{"tool": "*", "decision": "allow", "does": "read", "name": "allowed.pem"},
		{"tool": "*", "decision": "allow", "does": "read", "under": "~/.config/gh"},
		{"tool": "*", "decision": "allow", "under": "~"}]`)
	m.install()
	WantText(t, m.settings(), `"TOP/fix/.env"`, `"TOP/fix/.env.production"`, `"TOP/fix/certs/a.key"`, "Read(./**/.env.local)", `"TOP/home/.ssh"`)
	wantNone(t, m.settings(), "**/.env)", "shop/.env", "test.pem", ".env.example", "cacert.pem", "allowed.pem", ".config/gh")
	WantText(t, m.read("shop/.git/info/exclude"), "\n/certs/a.key\n", "\n/.bashrc\n")

	m.grants = []grantbook.Grant{{Rule: grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Name: "*.pem"}}}
	WantText(t, strings.Join(m.install().Breaks, "\n"), "shop/test.pem, which git tracks")
}

// Codex does not start with any of these.
func TestCodexGetsNoPathThatItCannotMount(t *testing.T) {
	m := newMachine(t, agent.Codex)
	m.write("home/.codex/config.toml", "")
	m.write("home/dotfiles/aws/config", "")
	Check(t, os.Symlink("dotfiles/aws", m.path("home/.aws")))
	m.write("home/.grantbook/policy.jsonc", `[{"tool": "*", "decision": "deny", "under": "~/.aws/config"}]`)
	m.install()
	WantText(t, m.settings(), `"TOP/home/dotfiles/aws" = "deny"`)
	wantNone(t, m.settings(), "home/.aws", "aws/config", "policy.jsonc", ".config/gh", "auth.json", ".github")

	m.write("home/.config/gh/hosts.yml", "")
	WantText(t, m.problems("shop"), "out of date")
	m.install()
	WantText(t, m.settings(), `"TOP/home/.config/gh" = "deny"`)
}

func TestCodexGetsNoMoreThanItsUserGaveIt(t *testing.T) {
	for own, base := range map[string]string{
		"sandbox_mode = 'read-only'\n":   ":read-only",
		"default_permissions = 'mine'\n": "mine",
	} {
		m := newMachine(t, agent.Codex)
		m.write("home/.codex/config.toml", own)
		m.install()
		Same(t, "a second install", m.install().Outcome, install.Unchanged)
		WantText(t, m.settings(), `extends = "`+base+`"`)
		wantNone(t, m.settings(), `"write"`, "network")
		Must(m.Uninstall())
		Same(t, "after the undo", m.settings(), own)
	}
}

func TestCodexNeedsNoPlaceholderThatAnotherAgentWouldRead(t *testing.T) {
	m := newMachine(t, agent.Codex)
	m.write("home/.claude/settings.json", "{}")
	m.write("fix/.mcp.json", "{}")
	m.install()
	m.install()
	WantText(t, m.settings(), `".claude" = "read"`, `"TOP/fix/.mcp.json" = "read"`)
	wantNone(t, m.settings(), `".mcp.json"`, "shop/.mcp.json")
	wantNone(t, m.read("shop/.git/info/exclude"), "/.claude\n")
	Same(t, "the folder was made", isThere(m.path("shop/.claude")), true)

	m.write("fix/.claude/settings.json", "{}")
	Must(m.Uninstall())
	Same(t, "the empty folder stayed", isThere(m.path("shop/.claude")), false)
	Same(t, "the user's file", m.read("fix/.claude/settings.json"), "{}")
}

func TestCodexHidesALargeFolderAsAWhole(t *testing.T) {
	m := newMachine(t, agent.Codex)
	m.write("home/.grantbook/policy.jsonc", `[{"tool": "*", "decision": "deny", "under": "data"}]`)
	m.write("shop/data/first", "")
	m.install()
	WantText(t, m.settings(), `"[d]ata/**" = "deny"`, `"TOP/shop/data" = "read"`)
	for i := range 300 {
		m.write("shop/data/"+strconv.Itoa(i), "")
	}
	m.install()
	WantText(t, m.settings(), `"TOP/shop/data" = "deny"`)
	wantNone(t, m.settings(), "ata/**")
}

func TestCodexKeepsItsUsersChoices(t *testing.T) {
	m := newMachine(t, agent.Codex)
	m.write("home/.codex/config.toml", "[sandbox_workspace_write]\nnetwork_access = true\nexclude_slash_tmp = true\nwritable_roots = ['/data', '~/.ssh/keys']\n")
	m.install()
	WantText(t, m.settings(), `"/data" = "write"`, `":slash_tmp" = "read"`, "enabled = true")
	wantNone(t, m.settings(), "network_proxy", `keys" = "write"`)
}

func TestWorktreesInAnAgentsFolderStayWritable(t *testing.T) {
	m := newMachine(t, agent.Claude)
	Git(t, m.path("shop"), "worktree", "add", m.path("home/.cursor/worktrees/a"))
	m.write("home/.codex/config.toml", "")
	m.install()
	WantText(t, m.settings(), "Edit(./.codex)", `"TOP/home/.codex"`)
	wantNone(t, m.settings(), "Edit(./.claude)", `"TOP/home/.cursor"`)
}

func TestDriftIsFoundAndMended(t *testing.T) {
	for _, tc := range []struct {
		name   string
		kind   agent.Kind
		change func(m *machine)
		want   string
	}{
		{"a team's deny", agent.Claude, func(m *machine) {
			m.write("shop/.grantbook/policy.jsonc", `[{"tool": "*", "decision": "deny", "under": "diary"}]`)
		}, "TOP/fix/diary"},
		{"a new secret", agent.Claude, func(m *machine) { m.write("fix/new.pem", "") }, "TOP/fix/new.pem"},
		{"a lost exclude", agent.Claude, func(m *machine) { m.write("shop/.git/info/exclude", "") }, "`git add -A` may fail"},
		{"lost settings", agent.Claude, func(m *machine) { m.write("home/.claude/settings.json", "{}") }, `lacks "enabled" = true and`},
		{"a new worktree", agent.Codex, func(m *machine) { Git(m.t, m.path("shop"), "worktree", "add", "../new") }, "worktrees/new"},
		{"another profile", agent.Codex, func(m *machine) {
			text := string(Must(os.ReadFile(m.path("home/.codex/config.toml"))))
			m.write("home/.codex/config.toml", strings.Replace(text, `= "grantbook"`, `= ":danger-full-access"`, 1))
		}, "default_permissions"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m := newMachine(t, tc.kind)
			m.install()
			tc.change(m)
			WantText(t, m.problems("fix"), tc.want, "`grantbook install "+string(tc.kind)+" --sandbox`")
			m.install()
			Same(t, "problems", m.problems("fix"), "")
		})
	}
}

func TestSettingsThatOpenTheSandboxAreFound(t *testing.T) {
	for text, want := range map[string]string{
		`{"sandbox": {"enabled": false}}`:                      "sandbox.enabled",
		`{"sandbox": {"excludedCommands": ["make *"]}}`:        "sandbox.excludedCommands",
		`{"sandbox": {"filesystem": {"allowRead": [".env"]}}}`: "sandbox.filesystem.allowRead",
	} {
		m := newMachine(t, agent.Claude)
		m.write("shop/.claude/settings.local.json", text)
		Same(t, "problems before the install", m.problems("shop"), "")
		m.install()
		WantText(t, m.problems("home"), want, "TOP/shop/.claude/settings.local.json")
	}
}

func TestARepositoryCannotUseTheInstall(t *testing.T) {
	m := newMachine(t, agent.Claude)
	m.write("home/.bashrc", "mine\n")
	Git(t, m.path("shop"), "config", "core.fsmonitor", "touch "+m.path("ran"))
	Check(t, os.Remove(m.path("shop/.git/info/exclude")))
	Check(t, os.Symlink(m.path("home/.bashrc"), m.path("shop/.git/info/exclude")))
	_, err := m.Install(nil, []string{m.path("shop")})
	WantFailure(t, err, "symbolic link")
	Same(t, "the file behind the link", m.read("home/.bashrc"), "mine\n")
	Same(t, "the repository's program ran", home.Exists(m.path("ran")), false)
}
