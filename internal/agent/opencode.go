package agent

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"
)

// Opencode is opencode.
const Opencode Kind = "opencode"

//go:embed opencode.js
var opencodePlugin string

// opencode has plugins in place of hooks. Ours runs the hook's line, with Claude Code's payload.
var opencode = Program{
	Kind: Opencode, Name: "opencode",
	Events: []Event{PreToolUse, PermissionRequest},
	Install: Installation{
		Folder: ".config/opencode", File: "plugins/grantbook.js", FolderVariable: "XDG_CONFIG_HOME", BelowVariable: "opencode",
		IsOwnFile: true, Plugin: opencodePlugin,
		OffVariables: []string{"OPENCODE_PURE"},
		NextSteps:    "Restart any opencode that is running. It skips the plugin under --pure.\n",
	},
	Guard: Guard{
		Folder:     ".opencode",
		Settings:   []string{"plugin", "plugins", "tool", "tools", "agent", "agents", "package.json"},
		Files:      []string{"opencode.json", "opencode.jsonc"},
		Paths:      []string{".config/opencode"},
		Variables:  map[string]string{"OPENCODE_CONFIG_DIR": ".config/opencode", "XDG_CONFIG_HOME": ".config"},
		SystemDirs: []string{"/etc/opencode", "/library/application support/opencode"},
		Commands:   []string{"opencode", "opencode-ai"}, Package: "opencode-ai/",
		Hookless:          regexp.MustCompile(`^--pure(=|$)`),
		HooklessVariables: []string{"OPENCODE_PURE", "OPENCODE_CONFIG", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION", "OPENCODE_DISABLE_PROJECT_CONFIG"},
	},
	dialogs: []string{"question", "plan_enter", "plan_exit"},
	ownFolders: func(*Payload) []string {
		return []string{"~/.local/share/opencode/plans", "~/.local/share/opencode/tool-output"}
	},
	read:   readFromOpencode,
	encode: encodeForGemini,
}

// readFromOpencode also renames the tool of an MCP server, which opencode calls SERVER_TOOL.
func readFromOpencode(p *Payload, top object) error {
	if err := p.readCommonKeys(top); err != nil {
		return err
	}
	list, _ := top.only("mcp_servers")
	var servers []string
	_ = json.Unmarshal(list, &servers) // Without the list, the tool is judged as an unknown one.
	longest := ""
	for _, server := range servers {
		if server = notInToolName.ReplaceAllString(server, "_"); strings.HasPrefix(p.Tool, server+"_") && len(server) > len(longest) {
			longest = server
		}
	}
	if longest != "" {
		p.Tool = mcpName(longest, p.Tool[len(longest)+1:])
	}
	return nil
}
