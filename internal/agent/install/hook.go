package install

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/agent"
)

// Hook says how an agent runs grantbook.
type Hook struct {
	Kind    agent.Kind
	Program string // the absolute path of grantbook
	Dir     string // the absolute path for --dir, or "" for the default
	// Name is set if Dir belongs to a supervisor, and is what that calls the agent.
	Name string
	// Wait is the value for --wait, or "" for the default.
	Wait string
}

// The guard ends the hook's line. Most failures of a hook let the call go on, a missing
// program included, and only status 2 with a message blocks it in every agent. The start
// of the guard is also how our line is recognised, so it must never change.
const (
	guardStart = ` || { echo 'grantbook hook failed`
	guard      = guardStart + `, so this call is blocked. Tell the user.' >&2; exit 2; }`
	// noticeGuard ends the line with status 0 whatever happens.
	noticeGuard = guardStart + `.' >&2; }`
)

// Line returns the shell line that the agent runs before a call.
func (h Hook) Line() string { return h.command() + guard }

func (h Hook) command() string {
	line := Quote(filepath.ToSlash(h.Program)) + " hook " + string(h.Kind)
	switch {
	case h.Name != "":
		line += " --supervisor " + Quote(filepath.ToSlash(h.Dir)) + " --name " + Quote(h.Name)
	case h.Dir != "":
		line += " --dir " + Quote(filepath.ToSlash(h.Dir))
	}
	if h.Wait != "" {
		line += " --wait " + Quote(h.Wait)
	}
	return line
}

// check returns an error if the hook has no Line, or the agent could not run that.
func (h Hook) check() error {
	if program := h.Kind.Program(); runtime.GOOS == "windows" && !program.Install.RunsOnWindows {
		return fmt.Errorf("on Windows, %s has no POSIX shell to run the hook's line; use both programs under WSL", program.Name)
	}
	for _, word := range []string{h.Program, h.Dir, h.Name, h.Wait} {
		if Quote(word) == "" {
			return fmt.Errorf("%q has a character that a hook's line cannot hold; use another path or name", word)
		}
	}
	return nil
}

// parseLine reads a line that runs grantbook's hook for an agent, whether Install or the user
// wrote it. It reports false for any other line.
func parseLine(line string, kind agent.Kind, getenv func(string) string) (Hook, bool) {
	command, _, _ := strings.Cut(line, " || ")
	if isOurs(line, kind) {
		command, _, _ = strings.Cut(line, guardStart) // A path may have " || " in it.
	}
	words, _ := shell.Fields(command, getenv) // It runs nothing, and finds no words in a line that would.
	start := slices.Index(words, "hook")
	if start < 1 || !slices.Contains(words[start:], string(kind)) {
		return Hook{}, false
	}
	hook := Hook{Kind: kind, Program: words[start-1], Dir: flagIn(words, "dir"), Name: flagIn(words, "name"), Wait: flagIn(words, "wait")}
	if rest, isInHome := strings.CutPrefix(hook.Dir, "~/"); isInHome {
		hook.Dir = filepath.Join(getenv(homeVariable()), rest)
	}
	return hook, isOurs(line, kind) || strings.HasPrefix(filepath.Base(hook.Program), "grantbook")
}

// flagIn returns the value of a flag, in each spelling that the command has accepted.
func flagIn(words []string, name string) string {
	for i, word := range words {
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case flag != "--"+name && flag != "-"+name:
		case hasValue:
			return value
		case i+1 < len(words):
			return words[i+1]
		}
	}
	return ""
}

// isOurs reports whether Install wrote a line, wherever grantbook was at the time.
func isOurs(line string, kind agent.Kind) bool {
	return strings.Contains(line, " hook "+string(kind)+" ") && strings.Contains(line, guardStart)
}

// Quote returns text as one word of a POSIX shell, or "" if it has a character that
// cannot be printed.
func Quote(text string) string {
	// Agents replace $NAME in a hook's line even inside quotes, so the quotes end after each "$".
	var word strings.Builder
	for part := range strings.SplitAfterSeq(text, "$") {
		quoted, err := syntax.Quote(part, syntax.LangPOSIX)
		if err != nil {
			return ""
		}
		word.WriteString(quoted)
	}
	return word.String()
}

// agentTimeout is how long an agent waits for the hook. When it runs out, the agent lets the
// call go on, so the hook denies on an earlier deadline of its own. In milliseconds it must
// stay below 2^31, or Gemini CLI ends the hook at once.
const agentTimeout = 24 * time.Hour

// noticeTimeout is the longest that a hook holds the agent up when it only listens. It does
// not run in the background, where a notice could arrive after the agent's next question.
const noticeTimeout = 2 * time.Second

func eventsOf(kind agent.Kind) []agent.Event {
	return slices.Concat(kind.Program().Events, kind.Program().Notices)
}

// handlers returns the handler for each of the agent's events.
func (h Hook) handlers() map[agent.Event]agent.Handler {
	program, p := h.Kind.Program(), h.Kind.Program().Install
	gate := agent.Handler{Type: "command", Command: h.Line(), Timeout: int64(agentTimeout / p.TimeoutUnit), OnFailure: p.OnFailure}
	if p.ShowsStatus {
		gate.StatusMessage = h.status()
	}
	handlers := map[agent.Event]agent.Handler{}
	for _, event := range program.Events {
		handlers[event] = gate
	}
	for _, event := range program.Notices {
		handlers[event] = agent.Handler{Type: "command", Command: h.command() + noticeGuard, Timeout: int64(noticeTimeout / p.TimeoutUnit)}
	}
	return handlers
}

// status returns what the agent shows while the hook runs.
func (h Hook) status() string {
	const waiting = "grantbook may be waiting for your answer: run grantbook open"
	switch {
	case h.Name != "":
		return "grantbook may be waiting for an answer from this agent's supervisor"
	case h.Dir != "":
		return waiting + " --dir " + Quote(filepath.ToSlash(h.Dir))
	}
	return waiting
}
