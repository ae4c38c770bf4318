package agent

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call/patch"
)

// Copilot is GitHub Copilot CLI.
const Copilot Kind = "copilot"

// Copilot CLI takes Claude Code's form of settings. It then sends Claude Code's payload at
// PreToolUse, and one of its own at PermissionRequest. That event comes before its own rules
// and overrules them, which copilotrules.go makes up for.
var copilot = Program{
	Kind: Copilot, Name: "Copilot CLI",
	Events: []Event{PreToolUse, PermissionRequest},
	Install: Installation{
		Folder: ".copilot", File: "hooks/grantbook.json", FolderVariable: "COPILOT_HOME", IsOwnFile: true,
		TimeoutUnit: time.Second, DefaultTimeout: 30 * time.Second,
		UserFiles: []string{"settings.json", "hooks/grantbook.json"},
		ProjectFiles: []string{
			".claude/settings.json", ".claude/settings.local.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
		},
		AdminFiles: []string{"managed-settings.json"},
		AdminDirs:  []string{"/etc/github-copilot", "/Library/Application Support/GitHubCopilot"},
		OffSwitches: []Switch{
			{Keys: []string{"disableAllHooks"}, Value: true},
			{Keys: []string{"allowManagedHooksOnly"}, Value: true, IsAdminOnly: true},
		},
		NextSteps: "Restart any Copilot CLI that is running.\n",
	},
	Guard: Guard{
		Folder:     ".copilot",
		Settings:   []string{"config.json", "settings*.json", "*-config.json", "hooks", "extensions", "installed-plugins"},
		Paths:      []string{".github/copilot", ".github/hooks", ".github/extensions", ".github/mcp.json", ".github/lsp.json"},
		SystemDirs: []string{"/etc/github-copilot", "/library/application support/githubcopilot"},
		Commands:   []string{"copilot"}, Package: "@github/copilot",
		Hookless: regexp.MustCompile(`^--config-dir(=|$)`),
	},
	dialogs:         []string{"AskUserQuestion", "ask_user", "exit_plan_mode"},
	ownFolders:      foldersOfCopilot,
	read:            readFromCopilot,
	pairAs:          pairForCopilot,
	decidesByItself: isDecidedByCopilot,
	mayDeny:         mayBeDeniedByCopilot,
	encode:          encodeForCopilot,
}

func foldersOfCopilot(p *Payload) []string {
	if !filepath.IsLocal(p.Session) {
		return nil
	}
	folder := cmp.Or(Getenv(p.Env)("COPILOT_HOME"), "~/.copilot")
	session := filepath.Join(folder, "session-state", p.Session)
	return []string{filepath.Join(session, "plan.md"), filepath.Join(session, "files")}
}

func readFromCopilot(p *Payload, top object) error {
	if name, _ := top.text("hookName"); name == "permissionRequest" {
		return readRequestOfCopilot(p, top)
	}
	// It calls its patch tool Edit too.
	if input, _ := top.only("tool_input"); bytes.HasPrefix(input, []byte(`"`)) {
		top = top.with(textMember("tool_name", "apply_patch"))
	}
	if err := p.readCommonKeys(top); err != nil {
		return err
	}
	// The tool of an MCP server is SERVER-TOOL here. Only the second event shows where the name ends.
	if i := strings.LastIndex(p.Tool, "-"); i > 0 {
		p.Tool = mcpName(p.Tool[:i], p.Tool[i+1:])
	}
	parent, err := top.text("parent_agent_id")
	p.Session = cmp.Or(parent, p.Session)
	return err
}

// readRequestOfCopilot gives the tools the names that they have at the first event.
func readRequestOfCopilot(p *Payload, top object) error {
	p.Event = PermissionRequest
	var parent string
	err := top.readTexts([]textKey{
		{"sessionId", &p.Session}, {"parent_agent_id", &parent}, {"agent_id", &p.SubAgent}, {"agent_type", &p.subAgentType},
		{"cwd", &p.Dir}, {"toolName", &p.Tool},
	})
	if err = cmp.Or(err, p.checkCall(), p.readInput(top, "toolInput")); err != nil {
		return err
	}
	p.Session = cmp.Or(parent, p.Session)
	switch server, tool, isMCP := strings.Cut(p.Tool, "/"); {
	case isMCP:
		p.Tool = mcpName(server, tool)
	case p.Tool == "bash":
		p.Tool = "Bash"
	case p.Tool == "web_fetch":
		p.Tool = "WebFetch"
	case p.Tool == "edit":
		p.Tool = toolOfDiff(p.arguments())
	}
	return nil
}

// toolOfDiff tells what a request to change one file does. A request to move a file names only
// its new place, so it keeps a name that isDecidedByCopilot does not know.
func toolOfDiff(arguments object) string {
	file, _ := arguments.text("file_path")
	diff, _ := arguments.text("diff")
	switch header := "\ndiff --git a" + file + " b"; {
	case strings.HasPrefix(diff, header+file+"\ncreate file"):
		return "Write"
	case strings.HasPrefix(diff, header+file+"\n"):
		return "Edit"
	case strings.HasPrefix(diff, header+"/dev/null\n"):
		return "Delete"
	}
	return "edit"
}

// pairForCopilot keeps only what a call is aimed at, which is all that its second event repeats.
// A patch has a second event for each file, so only a patch of one file can be paired.
func pairForCopilot(p *Payload) (tool string, arguments object) {
	arguments = p.arguments()
	text := func(key string) string {
		value, _ := arguments.text(key)
		return value
	}
	change := func(path string) (string, object) {
		return "Edit", object{textMember("path", filepath.Clean(resolve(p.Dir, path)))}
	}
	switch {
	case p.Tool == "Bash":
		return p.Tool, object{textMember("command", text("command"))}
	case p.Tool == "WebFetch":
		return p.Tool, object{textMember("url", text("url"))}
	case slices.Contains([]string{"Write", "Edit", "Delete"}, p.Tool) && p.Event == PermissionRequest:
		return change(text("file_path"))
	case p.Tool == "Write" || p.Tool == "Edit":
		return change(text("path"))
	case p.entry().IsPatch:
		if files, ok := patch.Files(text("command")); ok && len(files) == 1 {
			return change(files[0].Path)
		}
	case p.isMCP():
		return strings.ReplaceAll(p.Tool, "__", "-"), arguments
	}
	return p.Tool, arguments
}

type copilotOutput struct {
	Permission Decision `json:"permissionDecision"`
	Reason     string   `json:"permissionDecisionReason"`
}

func encodeForCopilot(event Event, decision Decision, reason string) any {
	switch {
	case event == PermissionRequest:
		return claudeDecision{decision, reason}
	case decision == Allow:
		return nil // The second event can allow, and it tells more of the call.
	}
	return copilotOutput{decision, reason}
}
