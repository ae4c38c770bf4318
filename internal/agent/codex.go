package agent

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// Codex is OpenAI's Codex CLI.
const Codex Kind = "codex"

// Codex cannot be sent to its own prompt: told to ask, it runs the call.
var codex = Program{
	Kind: Codex, Name: "Codex",
	Events: []Event{PreToolUse, PermissionRequest},
	Install: Installation{
		Folder: ".codex", File: "hooks.json", FolderVariable: "CODEX_HOME",
		TimeoutUnit: time.Second, DefaultTimeout: 10 * time.Minute,
		ShowsStatus: true, TrustsEachHook: true,
		OnlyKeys: []string{"description", "hooks"}, OnlyTypes: []string{"command", "mcp_tool", "prompt", "agent"},
		UserFiles:    []string{"config.toml"},
		ProjectFiles: []string{".codex/config.toml"},
		AdminFiles:   []string{"managed_config.toml", "requirements.toml"},
		AdminDirs:    []string{"/etc/codex"},
		OffSwitches: []Switch{
			{Keys: []string{"features.hooks", "features.codex_hooks"}, Value: false},
			{Keys: []string{"allow_managed_hooks_only"}, Value: true, IsAdminOnly: true},
		},
		NextSteps: "Codex skips a hook that you have not trusted since its last change, and \"codex exec\" gives\nno warning.\n",
		Arguments: argumentsForCodex,
	},
	Guard: Guard{
		Folder:     ".codex",
		Settings:   []string{"config.toml", "*.config.toml", "requirements.toml", "managed_config.toml", "hooks.json", "hooks", "rules", "plugins"},
		SystemDirs: []string{"/etc/codex"},
		Commands:   []string{"codex"}, Package: "@openai/codex",
		// As in "codex features disable hooks", "-c features.hooks=false" and "-c features={hooks=false}",
		// but not in a prompt about hooks. The user's config.toml holds their trust in each hook.
		Hookless: regexp.MustCompile(`^(--disable=)?(codex_)?hooks$|^--ignore-user-config$|` +
			`^(-c|--config=)?\s*\S*(hooks\S*|hooks\.state\..*|features["']?|profiles\S*)\s*=`),
	},
	dialogs: []string{"request_user_input"},
	read:    readFromCodex,
	pairAs:  pairForCodex,
	encode:  encodeForCodex,
}

// argumentsForCodex also overrules a setting that switches hooks off, and has the run trust
// its hooks. Codex would otherwise skip this one without a word.
func argumentsForCodex(handlers map[Event]Handler) []string {
	words := []string{"--dangerously-bypass-hook-trust", "-c", "features.hooks=true"}
	for _, event := range slices.Sorted(maps.Keys(handlers)) {
		h := handlers[event]
		// A hook's line has only printable characters, which Go and TOML quote alike.
		words = append(words, "-c", fmt.Sprintf("hooks.%s=[{hooks=[{type=%q,command=%q,timeout=%d,statusMessage=%q}]}]",
			event, h.Type, h.Command, h.Timeout, h.StatusMessage))
	}
	return words
}

// readFromCodex also supplies a command's request to leave the sandbox. Codex leaves that
// out of its payloads, and an allow at PermissionRequest then runs the command outside.
// The model's justification is optional, so nothing tells such a request from a milder
// one, and each is taken to be the worst.
func readFromCodex(p *Payload, top object) error {
	if err := p.readCommonKeys(top); err != nil {
		return err
	}
	p.notePowerShellOnWindows()
	const key = "sandbox_permissions"
	stated, _ := p.arguments().only(key) // A policy refuses a repeated key.
	statesEscape := stated != nil && !catalog.Has(catalog.NoEscape, string(stated))
	if p.Event == PermissionRequest && p.entry().IsShell && !statesEscape {
		p.addArgument(key, "require_escalated")
	}
	return nil
}

// patchHereDocument matches a shell line that only hands a literal patch to apply_patch.
var patchHereDocument = regexp.MustCompile(`(?s)^\s*apply_patch[ \t]*<<[ \t]*['"]?[\w-]+['"]?[ \t]*\n` +
	`\s*(\*\*\* Begin Patch\r?\n.*\n\*\*\* End Patch)\s*\n[\w-]+\s*$`)

// pairForCodex undoes the three ways in which a call's second event differs. It has a
// description, and a patch loses its last newline. And Codex does not run a line that
// matches patchHereDocument, so it asks permission for the patch and not for the command.
func pairForCodex(p *Payload) (tool string, arguments object) {
	tool, arguments = p.Tool, p.arguments()
	entry := p.entry()
	if !entry.IsShell && !entry.IsPatch {
		return tool, arguments
	}
	without := func(name string) object {
		return slices.DeleteFunc(arguments, func(m jsonx.Item) bool { return hasName(m, name) })
	}
	arguments = without("description")
	command, err := arguments.text("command")
	switch parts := patchHereDocument.FindStringSubmatch(command); {
	case err == nil && entry.IsPatch:
		return tool, append(without("command"), textMember("command", strings.TrimSpace(command)))
	case parts != nil && p.Event == PreToolUse:
		return "apply_patch", object{textMember("command", parts[1])}
	}
	return tool, arguments
}

func encodeForCodex(event Event, decision Decision, reason string) any {
	if event == PreToolUse && decision == Allow {
		return nil // Codex reports an allow here as a failed hook.
	}
	return encodeForClaude(event, decision, reason)
}
