// Package agent speaks the hook protocols of Claude Code, Codex and Gemini CLI. It
// reads a payload, turns it into a call in the one vocabulary that rules use, and
// writes the reply in the form that the agent obeys. It decides nothing.
package agent

import (
	"fmt"
	"slices"

	"github.com/grantbook/grantbook/internal/safe"
)

// Kind is an agent program, by its name on the command line.
type Kind string

// The kinds of agent.
const (
	Claude Kind = "claude"
	Codex  Kind = "codex"
	Gemini Kind = "gemini"
)

// Kinds returns every kind of agent.
func Kinds() []Kind { return []Kind{Claude, Codex, Gemini} }

// ParseKind returns the kind of agent with a name.
func ParseKind(name string) (Kind, error) {
	if !slices.Contains(Kinds(), Kind(name)) {
		return "", fmt.Errorf("there is no agent %s; write claude, codex or gemini", safe.Quote(safe.Clip(name)))
	}
	return Kind(name), nil
}

// Event is the moment at which an agent runs its hook.
type Event string

// The events that are hooked.
const (
	// PreToolUse comes before each call of Claude Code and Codex.
	PreToolUse Event = "PreToolUse"
	// PermissionRequest follows it, if the agent would show its own prompt.
	PermissionRequest Event = "PermissionRequest"
	// BeforeTool comes before each call of Gemini CLI.
	BeforeTool Event = "BeforeTool"
)

// Events returns the events at which the agent runs the hook.
func (k Kind) Events() []Event { return traitsOf[k].events }

// traits are the ways in which one kind of agent differs from the others.
type traits struct {
	events []Event
	// shellDirKey is the argument with which the model chooses where a command
	// runs. It is empty if the payload's cwd already says that.
	shellDirKey string
	// searchDirKey is the argument with the folder that a search looks in.
	searchDirKey string
	// powerShellOnWindows says that its shell tool is not Bash there.
	powerShellOnWindows bool
	// dialogs are the tools that do nothing but put a question to the human.
	dialogs []string
}

var traitsOf = map[Kind]traits{
	Claude: {
		events:       []Event{PreToolUse, PermissionRequest},
		searchDirKey: "path",
		dialogs:      []string{"AskUserQuestion", "ExitPlanMode"},
	},
	Codex: {
		events:              []Event{PreToolUse, PermissionRequest},
		searchDirKey:        "path",
		powerShellOnWindows: true,
		dialogs:             []string{"request_user_input"},
	},
	Gemini: {
		events:              []Event{BeforeTool},
		shellDirKey:         "dir_path",
		searchDirKey:        "dir_path",
		powerShellOnWindows: true,
		dialogs:             []string{"ask_user"},
	},
}
