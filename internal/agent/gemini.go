package agent

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"time"

	"github.com/grantbook/grantbook/internal/jsonx"
)

// Gemini is Google's Gemini CLI.
const Gemini Kind = "gemini"

// BeforeTool comes before each call of Gemini CLI.
const BeforeTool Event = "BeforeTool"

// Gemini CLI cannot be sent to its own prompt: told to ask, it hangs if it has no terminal.
var gemini = Program{
	Kind: Gemini, Name: "Gemini CLI",
	Events: []Event{BeforeTool}, HasNoPromptEvent: true,
	Install: Installation{
		Folder: ".gemini", File: "settings.json", FolderVariable: "GEMINI_CLI_HOME", BelowVariable: ".gemini",
		TimeoutUnit: time.Millisecond, DefaultTimeout: time.Minute,
		ReadsComments: true,
		UserFiles:     []string{"settings.json"},
		ProjectFiles:  []string{".gemini/settings.json"},
		AdminFiles:    []string{"settings.json"},
		AdminDirs:     []string{"/etc/gemini-cli", "/Library/Application Support/GeminiCli"},
		OffSwitches:   []Switch{{Keys: []string{"hooksConfig.enabled"}, Value: false}},
		OffVariables:  []string{"GEMINI_RESTRICTED_MODE=true", "GEMINI_CLI_TRUST_WORKSPACE=false"},
		NextSteps: `Gemini CLI still shows its own prompt after the hook allows a call. To switch those
prompts off, start it with "gemini --approval-mode yolo". The hook is then the only
gate, and Gemini CLI skips it under --acp and in a folder that you have not trusted.
`,
	},
	Guard: Guard{
		Folder: ".gemini", Settings: []string{"settings.json", "trustedfolders.json", "trusted_hooks.json", "hooks", "policies", "extensions"},
		SystemDirs: []string{"/etc/gemini-cli", "/library/application support/geminicli"},
		Commands:   []string{"gemini", "gemini-cli"}, Package: "@google/gemini-cli",
		Hookless: regexp.MustCompile(`^--(acp|experimental-acp|experimentalAcp)(=|$)`),
		// It runs no hooks in a folder that it does not trust.
		HooklessVariables: []string{
			"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
			"GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_RESTRICTED_MODE",
		},
	},
	dialogs:    []string{"ask_user", "exit_plan_mode"},
	ownFolders: foldersOfGemini,
	read:       readFromGemini,
	encode:     encodeForGemini,
}

// foldersOfGemini goes by the transcript, which is in the folder "chats" of the project's temporary one.
func foldersOfGemini(p *Payload) []string {
	chats := filepath.Dir(p.transcript)
	if filepath.Base(chats) != "chats" {
		return nil
	}
	temporary := filepath.Dir(chats)
	folders := []string{filepath.Join(temporary, "plans"), filepath.Join(temporary, "tool-outputs")}
	if !filepath.IsLocal(p.Session) {
		return folders
	}
	return append([]string{filepath.Join(temporary, p.Session, "plans")}, folders...)
}

// readFromGemini also renames an MCP tool, because Gemini CLI's own mcp_SERVER_TOOL differs
// from the other agents' name and does not show where the server's name ends.
func readFromGemini(p *Payload, top object) error {
	if err := p.readCommonKeys(top); err != nil {
		return err
	}
	p.notePowerShellOnWindows()
	value, err := top.only("mcp_context")
	if err != nil || jsonx.Absent(value) {
		return err
	}
	context, err := readObject(value)
	if err != nil {
		return fmt.Errorf("its mcp_context is %w", err)
	}
	server, serverErr := context.text("server_name")
	tool, toolErr := context.text("tool_name")
	if serverErr != nil || toolErr != nil || server == "" || tool == "" {
		return errors.New("its mcp_context needs one server_name and one tool_name")
	}
	p.Tool = mcpName(server, tool)
	return nil
}

type geminiOutput struct {
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason,omitempty"`
}

func encodeForGemini(_ Event, decision Decision, reason string) any {
	return geminiOutput{decision, reason}
}
