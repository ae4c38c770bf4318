// Package agent knows the agent programs: how each speaks to its hook, where its
// settings are, and how its hooks can be switched off. It decides nothing.
//
// To add an agent, describe it in a file of its own, as claude.go does, and list it in
// programs. Its tools belong in package catalog.
package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/safe"
)

var programs = []*Program{&claude, &codex, &gemini, &copilot, &opencode}

// Program is all that grantbook knows about one agent program.
type Program struct {
	Kind Kind
	Name string // as its makers write it
	// Events are those at which it runs the hook.
	Events []Event
	// Notices are further events, at which the hook only listens. It must hold nothing up there.
	Notices []Event
	// CanPrompt says that a hook can safely send a call to the agent's own prompt.
	CanPrompt bool
	// HasNoPromptEvent says that no hook can answer the agent's own prompt. Its user switches
	// those prompts off, so grantbook asks about everything.
	HasNoPromptEvent bool
	// AllowSkipsPrompt says that an allow at PreToolUse is enough for an ordinary call. If the
	// agent prompts all the same, a rule of its own says so, which no grant may pass.
	AllowSkipsPrompt bool

	Install Installation
	Guard   Guard

	// dialogs are the tools that do nothing but put a question to the human.
	dialogs []string
	// ownFolders returns where a run keeps its plans, notes and saved output. It may be nil.
	ownFolders func(*Payload) []string
	// read fills in a payload from its JSON object.
	read func(*Payload, object) error
	// pairAs returns the tool and the arguments that both events of a call have in
	// common. It is nil if they are the same in both.
	pairAs func(*Payload) (tool string, arguments object)
	// decidesByItself reports whether the agent's own rules settle a call, where its events do not
	// show that. mayDeny reports, by the hook's Environment, whether an allow could pass one of its
	// own denies. Both may be nil.
	decidesByItself func(*Payload) bool
	mayDeny         func(p *Payload, env []string) bool
	// encode returns the value whose JSON gives a decision, or nil to print nothing.
	encode func(event Event, decision Decision, reason string) any
}

// Installation says how the hook is put in an agent's settings, and what switches it off there.
type Installation struct {
	// File is in Folder below home. If FolderVariable is set in the environment, it is in
	// BelowVariable below that instead.
	Folder, File                  string
	FolderVariable, BelowVariable string
	// IsOwnFile says that the file is there only for our hook.
	IsOwnFile bool
	// Plugin is the text of the file if that is a program, and not settings. It has the statement
	// const hookLine = "";
	Plugin string

	// DefaultTimeout is how long the agent waits for a handler that has no timeout.
	TimeoutUnit, DefaultTimeout time.Duration
	// OnFailure is the value with which the agent blocks a call whose hook timed out, if it has one.
	OnFailure string
	// ShowsStatus says that the agent shows a handler's StatusMessage while that runs.
	ShowsStatus bool
	// TrustsEachHook says that a handler is off until the user trusts it, and again after any change to it.
	TrustsEachHook bool
	// RunsOnWindows says that the agent gives hooks to a POSIX shell even there.
	RunsOnWindows bool

	// What the agent accepts beyond standard JSON.
	ReadsComments, ReadsTrailingCommas, ReadsByteOrderMark bool
	// OnlyKeys and OnlyTypes are set if the agent ignores a file that has another key at its
	// top, or a handler of another type.
	OnlyKeys, OnlyTypes []string

	// The agent reads its settings from UserFiles in its folder, then from ProjectFiles below a
	// project, and then from AdminFiles, which are patterns below AdminDirs. A later file
	// overrules an earlier one.
	UserFiles, ProjectFiles, AdminFiles, AdminDirs []string
	// OffSwitches are the settings with which it runs none of the user's hooks.
	OffSwitches []Switch
	// OffVariables do the same. Each is NAME=value, or a NAME that needs a value such as 1 or true.
	OffVariables []string

	// NextSteps is, as lines of text, what the human must still do.
	NextSteps string

	// Arguments returns the words that give one run of the agent some handlers. It is nil if
	// the agent takes hooks only from a file.
	Arguments func(map[Event]Handler) []string
	// HarmlessOption matches Guard.Hookless, but leaves a hook from Arguments alone.
	HarmlessOption string
}

// Switch is a setting with one of its values.
type Switch struct {
	// Keys are the names of the setting, with dots between their levels. Any but the first are
	// older names, which count only in a file without the first.
	Keys  []string
	Value bool
	// Member is set if the setting may also be a list, which then switches hooks off by holding this.
	Member string
	// IsAdminOnly says that the agent heeds it only in an administrator's file.
	IsAdminOnly bool
}

// Handler is one hook as an agent's settings have it.
type Handler struct {
	Type          string `json:"type"`
	Command       string `json:"command"`
	Timeout       int64  `json:"timeout"`
	OnFailure     string `json:"onFailure,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
}

// Group is the handlers for some tools. With no matcher, it is for all of them.
type Group struct {
	Hooks []Handler `json:"hooks"`
}

// Guard lists the ways to switch an agent's hook off, which the floor asks about. Its
// paths are in lower case.
type Guard struct {
	// Settings are patterns for what holds its settings, hooks and rules, in any folder
	// with the name Folder. The other files there, such as plans, are ordinary.
	Folder   string
	Settings []string
	// Files are the names of settings in any folder.
	Files []string
	// Paths are folders, below any folder, in which all is a setting.
	Paths []string
	// Variables say which folder below home each variable moves, besides Installation's.
	Variables map[string]string
	// SystemDirs hold an administrator's settings, which overrule the user's hooks.
	SystemDirs []string

	// Commands are the names by which it is started, also behind npx. Package is a part of
	// the path of its installed script, as in "node .../@openai/codex/bin/codex.js".
	Commands []string
	Package  string
	// Hookless matches a word of its command line with which it may run no hooks, and so
	// it may with one of HooklessVariables set, or with one that moves its folder.
	Hookless          *regexp.Regexp
	HooklessVariables []string
}

// Kind is an agent program, by the name of its command.
type Kind string

// Programs returns every agent program. The result must not be changed.
func Programs() []*Program { return programs }

// Kinds returns every kind of agent.
func Kinds() []Kind {
	kinds := make([]Kind, len(programs))
	for i, program := range programs {
		kinds[i] = program.Kind
	}
	return kinds
}

// ParseKind returns the kind of agent with a name.
func ParseKind(name string) (Kind, error) {
	if Kind(name).Program() != nil {
		return Kind(name), nil
	}
	var names []string
	for _, kind := range Kinds() {
		names = append(names, string(kind))
	}
	last := len(names) - 1
	return "", fmt.Errorf("there is no agent %s; write %s or %s", safe.Quote(safe.Clip(name)), strings.Join(names[:last], ", "), names[last])
}

// Program returns the program of a kind, or nil if there is none.
func (k Kind) Program() *Program {
	if i := slices.IndexFunc(programs, func(p *Program) bool { return p.Kind == k }); i >= 0 {
		return programs[i]
	}
	return nil
}

// Event is the moment at which an agent runs its hook.
type Event string

// The events that several agents have.
const (
	// PreToolUse comes before each call.
	PreToolUse Event = "PreToolUse"
	// PermissionRequest follows it, if the agent would show its own prompt.
	PermissionRequest Event = "PermissionRequest"
	// PostToolBatch comes when all the calls of one message have ended. It needs no reply.
	PostToolBatch Event = "PostToolBatch"
)

const (
	// DefaultWait is how long a hook waits for the human, unless its line has --wait.
	DefaultWait = 8 * time.Hour
	// MaxWait keeps clear of the one day after which an installed hook times out.
	MaxWait = 23 * time.Hour
)
