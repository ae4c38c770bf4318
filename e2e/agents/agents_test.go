package agents

import (
	"fmt"
	"path/filepath"
)

// An agent is one of the real programs.
type agent struct {
	name     string
	version  string // The same is in .ci/agents.
	protocol protocol
	// launch returns the arguments and the variables with which it runs headless against a model.
	launch func(modelURL string) (args, env []string)
	// shell and write return its calls for running a line and for creating a file.
	shell func(line string) toolCall
	write func(dir, name string) toolCall
}

var everyAgent = []*agent{claude, codex, gemini}

var claude = &agent{
	name: "claude", version: "2.1.328", protocol: anthropicMessages,
	launch: func(modelURL string) (args, env []string) {
		return []string{"-p", "go", "--permission-mode", "manual"}, []string{
			"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
		}
	},
	shell: func(line string) toolCall { return toolCall{name: "Bash", arguments: object{"command": line}} },
	write: func(dir, name string) toolCall {
		return toolCall{name: "Write", arguments: object{"file_path": filepath.Join(dir, name), "content": "text\n"}}
	},
}

var codex = &agent{
	name: "codex", version: "0.169.0", protocol: openAIResponses,
	launch: func(modelURL string) (args, env []string) {
		// The flag stands in for the human who trusts the hook.
		args = []string{"exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", "-c", codexProvider(modelURL), "go"}
		return args, []string{"SCRIPTED_KEY=dummy"}
	},
	shell: func(line string) toolCall { return toolCall{name: "exec_command", arguments: object{"cmd": line}} },
	write: func(_, name string) toolCall {
		return toolCall{name: "apply_patch", freeform: "*** Begin Patch\n*** Add File: " + name + "\n+text\n*** End Patch\n"}
	},
}

func codexProvider(modelURL string) string {
	return fmt.Sprintf(`model_providers.scripted={name="scripted", base_url=%q, env_key="SCRIPTED_KEY", wire_api="responses"}`, modelURL+"/v1")
}

// The lab is in /tmp, which Codex's sandbox would leave open.
const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
features.apps = false
sandbox_workspace_write.exclude_slash_tmp = true
`

var gemini = &agent{
	name: "gemini", version: "0.61.0", protocol: googleContent,
	launch: func(modelURL string) (args, env []string) {
		args = []string{"-m", "gemini-2.5-pro", "-p", "go", "--approval-mode", "yolo"}
		return args, []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=dummy"}
	},
	shell: func(line string) toolCall {
		return toolCall{name: "run_shell_command", arguments: object{"command": line}}
	},
	write: func(_, name string) toolCall {
		return toolCall{name: "write_file", arguments: object{"file_path": name, "content": "text\n"}}
	},
}

const geminiSettings = `{
  // The install must keep these, and Gemini CLI must still be able to read them.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`
