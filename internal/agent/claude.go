package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// Claude is Claude Code.
const Claude Kind = "claude"

var claude = Program{
	Kind: Claude, Name: "Claude Code",
	Events:    []Event{PreToolUse, PermissionRequest},
	Notices:   []Event{PostToolBatch},
	CanPrompt: true, AllowSkipsPrompt: true,
	Install: Installation{
		Folder: ".claude", File: "settings.json", FolderVariable: "CLAUDE_CONFIG_DIR",
		TimeoutUnit: time.Second, DefaultTimeout: 10 * time.Minute,
		ShowsStatus: true, OnFailure: "block", RunsOnWindows: true,
		ReadsByteOrderMark: true,
		UserFiles:          []string{"settings.json"},
		ProjectFiles:       []string{".claude/settings.json", ".claude/settings.local.json"},
		AdminFiles:         []string{"managed-settings.json", "managed-settings.d/*.json"},
		AdminDirs:          []string{"/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`},
		OffSwitches: []Switch{
			{Keys: []string{"disableAllHooks"}, Value: true},
			{Keys: []string{"allowManagedHooksOnly"}, Value: true, IsAdminOnly: true},
			{Keys: []string{"strictPluginOnlyCustomization"}, Value: true, Member: "hooks", IsAdminOnly: true},
		},
		OffVariables: []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_RESTRICTED", "CLAUDE_CODE_USE_COWORK_PLUGINS"},
		NextSteps:    "Restart any Claude Code that is running. It skips the hook under --bare, --restricted\nand --safe-mode.\n",
		Arguments:    argumentsForClaude, HarmlessOption: "--setting-sources",
	},
	Guard: Guard{
		Folder: ".claude", Settings: []string{"settings*.json", "*-settings*", "*_settings.json", "hooks", "rules", "plugins"},
		Files:      []string{".mcp.json", ".claude.json"},
		SystemDirs: []string{"/etc/claude-code", "/library/application support/claudecode"},
		Commands:   []string{"claude", "claude-code"}, Package: "@anthropic-ai/claude-code",
		// Any further settings may hold "disableAllHooks", or one of the variables.
		Hookless: regexp.MustCompile(`^--(bare|safe-mode|restricted|setting-sources|(managed-)?settings)(=|$)`),
		HooklessVariables: []string{
			"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_RESTRICTED", "CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG",
			"CLAUDE_CODE_PERSONAL_HOOKS_OFF", "CLAUDE_CODE_MANAGED_SETTINGS_PATH", "CLAUDE_CODE_REMOTE_SETTINGS_PATH",
			"CLAUDE_CODE_USE_COWORK_PLUGINS",
		},
	},
	dialogs:    []string{"AskUserQuestion", "ExitPlanMode"},
	ownFolders: foldersOfClaude,
	read:       readFromClaude,
	encode:     encodeForClaude,
}

func readFromClaude(p *Payload, top object) (err error) {
	if isFromCursor(top) {
		return readFromCursor(p, top)
	}
	if event, _ := top.text("hook_event_name"); Event(event) == PostToolBatch {
		p.Event = PostToolBatch
		return top.readTexts(p.identityKeys())
	}
	if err := p.readCommonKeys(top); err != nil {
		return err
	}
	p.scratchpad, err = top.text("scratchpad_dir")
	return err
}

// foldersOfClaude goes by the transcript, which is SETTINGS/projects/PROJECT/SESSION.jsonl.
func foldersOfClaude(p *Payload) []string {
	folders := []string{"~/.claude/plans", p.scratchpad}
	session, isTranscript := strings.CutSuffix(p.transcript, ".jsonl")
	if !isTranscript || !filepath.IsAbs(session) {
		return folders
	}
	project := filepath.Dir(session)
	temporary := filepath.Join("/tmp", fmt.Sprint("claude-", os.Getuid()), filepath.Base(project), filepath.Base(session))
	return append(folders, filepath.Join(project, "..", "..", "plans"), filepath.Join(session, "tool-results"), temporary)
}

// argumentsForClaude also overrules a "disableAllHooks" in the user's or the project's settings.
func argumentsForClaude(handlers map[Event]Handler) []string {
	settings := struct {
		Hooks           map[Event][]Group `json:"hooks"`
		DisableAllHooks bool              `json:"disableAllHooks"`
	}{Hooks: map[Event][]Group{}}
	for event, h := range handlers {
		settings.Hooks[event] = []Group{{Hooks: []Handler{h}}}
	}
	text, _ := json.Marshal(settings) // Strings and numbers can always be encoded.
	return []string{"--settings", string(text)}
}

// Codex reads these types too, and lets a call run if a deny has a key that it does not
// know. So they have only the keys that were seen to work.
type (
	claudeOutput struct {
		Specific claudeEventOutput `json:"hookSpecificOutput"`
	}
	claudeEventOutput struct {
		Event      Event           `json:"hookEventName"`
		Permission string          `json:"permissionDecision,omitempty"`
		Reason     string          `json:"permissionDecisionReason,omitempty"`
		Decision   *claudeDecision `json:"decision,omitempty"`
	}
	claudeDecision struct {
		Behavior Decision `json:"behavior"`
		Message  string   `json:"message,omitempty"`
	}
)

func encodeForClaude(event Event, decision Decision, reason string) any {
	switch {
	case event == PermissionRequest && decision == Prompt:
		return nil // Its prompt is already showing.
	case event == PermissionRequest:
		return claudeOutput{claudeEventOutput{Event: event, Decision: &claudeDecision{decision, reason}}}
	case decision == Prompt:
		return claudeOutput{claudeEventOutput{Event: event, Permission: "ask", Reason: reason}}
	}
	return claudeOutput{claudeEventOutput{Event: event, Permission: string(decision), Reason: reason}}
}
