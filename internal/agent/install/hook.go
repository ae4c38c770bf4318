package install

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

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

	wait string // the value for --wait, which only an edit of the installed line can give
}

// The guard ends the hook's line. Most failures of a hook let the call go on, a missing
// program included, and only status 2 with a message blocks it in every agent. The start
// of the guard is also how our line is recognised, so it must never change.
const (
	guardStart = ` || { echo 'grantbook hook failed`
	guard      = guardStart + `, so this call is blocked. Tell the user.' >&2; exit 2; }`
)

// Line returns the shell line that the agent runs.
func (h Hook) Line() string {
	line := Quote(filepath.ToSlash(h.Program)) + " hook " + string(h.Kind)
	switch {
	case h.Name != "":
		line += " --supervisor " + Quote(filepath.ToSlash(h.Dir)) + " --name " + Quote(h.Name)
	case h.Dir != "":
		line += " --dir " + Quote(filepath.ToSlash(h.Dir))
	}
	if h.wait != "" {
		line += " --wait " + h.wait
	}
	return line + guard
}

// check returns an error if the hook has no Line.
func (h Hook) check() error {
	for _, word := range []string{h.Program, h.Dir, h.Name} {
		if Quote(word) == "" {
			return fmt.Errorf("%q has a character that a hook's line cannot hold; use another path or name", word)
		}
	}
	return nil
}

// waitFlag finds --wait in a hook's line, in each spelling that the command accepts.
var waitFlag = regexp.MustCompile(` --?wait(?:=| +)['"]?([\w.]+)`)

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

func (h Hook) handler() agent.Handler {
	p := h.Kind.Program().Install
	return agent.Handler{Type: "command", Command: h.Line(), Timeout: int64(agentTimeout / p.TimeoutUnit), OnFailure: p.OnFailure}
}
