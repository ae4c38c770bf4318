package install

import (
	"time"

	"github.com/grantbook/grantbook/internal/agent"
)

// A profile is what differs between the agents' settings.
type profile struct {
	name string
	// The file is in dir below home. If dirVariable is set in the environment, it is in
	// belowVariable below that instead.
	dir, file                  string
	dirVariable, belowVariable string

	timeoutUnit time.Duration
	// onFailure is the value with which the agent blocks a call whose hook timed out, if it has one.
	onFailure string
	// runsOnWindows says that the agent gives hooks to a POSIX shell even there.
	runsOnWindows bool

	// What the agent accepts beyond standard JSON.
	readsComments, readsTrailingCommas, readsByteOrderMark bool
	// offSwitch is a JSON pointer to the setting that disables all hooks when it is offValue.
	offSwitch, offValue string

	nextSteps string
}

// agentTimeout is how long an agent waits for the hook. When it runs out, the agent lets the
// call go on, so the hook denies on an earlier deadline of its own. In milliseconds it must
// stay below 2^31, or Gemini CLI ends the hook at once.
const agentTimeout = 24 * time.Hour

var profiles = map[agent.Kind]profile{
	agent.Claude: {
		name: "Claude Code", dir: ".claude", file: "settings.json", dirVariable: "CLAUDE_CONFIG_DIR",
		timeoutUnit: time.Second, onFailure: "block", runsOnWindows: true,
		readsByteOrderMark: true,
		offSwitch:          "/disableAllHooks", offValue: "true",
		nextSteps: `Restart any Claude Code that is running. It skips the hook under --bare and
--safe-mode, and in a project whose settings have "disableAllHooks".
`,
	},
	agent.Codex: {
		name: "Codex", dir: ".codex", file: "hooks.json", dirVariable: "CODEX_HOME",
		timeoutUnit: time.Second,
		nextSteps: `You must still trust the hook: start codex, and accept the two grantbook hooks when
it asks. Until then Codex runs every call without them, and "codex exec" gives no
warning. It needs your trust again whenever the hook's line changes.
`,
	},
	agent.Gemini: {
		name: "Gemini CLI", dir: ".gemini", file: "settings.json", dirVariable: "GEMINI_CLI_HOME", belowVariable: ".gemini",
		timeoutUnit:   time.Millisecond,
		readsComments: true,
		offSwitch:     "/hooksConfig/enabled", offValue: "false",
		nextSteps: `Gemini CLI still shows its own prompt after the hook allows a call. To switch those
prompts off, start it with "gemini --approval-mode yolo". The hook is then the only
gate, and Gemini CLI skips it under --acp and in a folder that you have not trusted.
`,
	},
}

// Name returns the name of an agent as its makers write it.
func Name(kind agent.Kind) string { return profiles[kind].name }

// NextSteps returns, as lines of text, what the human must still do after [Install].
func NextSteps(kind agent.Kind) string { return profiles[kind].nextSteps }

// RunsOnWindows reports whether an agent can run the hook's line on Windows.
func RunsOnWindows(kind agent.Kind) bool { return profiles[kind].runsOnWindows }
