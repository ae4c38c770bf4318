package agent

import (
	"regexp"
	"time"
)

// Claude is Claude Code.
const Claude Kind = "claude"

var claude = Program{
	Kind: Claude, Name: "Claude Code",
	Events:    []Event{PreToolUse, PermissionRequest},
	CanPrompt: true,
	Install: Installation{
		Folder: ".claude", File: "settings.json", FolderVariable: "CLAUDE_CONFIG_DIR",
		TimeoutUnit: time.Second, OnFailure: "block", RunsOnWindows: true,
		ReadsByteOrderMark: true,
		OffSwitch:          "/disableAllHooks", OffValue: "true",
		NextSteps: `Restart any Claude Code that is running. It skips the hook under --bare and
--safe-mode, and in a project whose settings have "disableAllHooks".
`,
	},
	Guard: Guard{
		Folder: ".claude", Settings: []string{"settings*.json", "managed-settings*", "hooks", "rules"},
		Files:      []string{".mcp.json", ".claude.json"},
		SystemDirs: []string{"/etc/claude-code", "/library/application support/claudecode"},
		Hookless:   regexp.MustCompile(`^--(bare|safe-mode|setting-sources)(=|$)|"disableAllHooks"`),
	},
	dialogs: []string{"AskUserQuestion", "ExitPlanMode"},
	read:    (*Payload).readCommonKeys,
	encode:  encodeForClaude,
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
