// Package call splits a tool call into the actions that rules judge.
package call

import (
	"strings"

	"github.com/grantbook/grantbook/internal/hosts"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/shell"
)

// Call is a tool call after it has been read. It shares no memory with the
// arguments, and several goroutines may read it at once. It must not be copied,
// because its slices may point into it.
type Call struct {
	Tool string
	// Frame holds the root and home that the call's paths were resolved against.
	Frame *paths.Frame
	// URLs are the call's URL arguments. They belong to every action.
	URLs    []hosts.URL
	Actions []Action
	// Takes holds the kinds of argument that the tool can have at all.
	Takes Kinds

	// These back Actions and its Paths for the usual call, which has one action
	// and one path. When a grant arrives, the actor judges waiting calls whose
	// memory has gone cold. Keeping each call's memory together saves it cache
	// misses, and so keeps unblock latency low.
	firstAction [1]Action
	firstPath   [1]paths.Path
}

// Kinds is a set of kinds of argument.
type Kinds uint8

// The kinds of argument.
const (
	Paths Kinds = 1 << iota
	URLs
	Commands
	argsKind  // the arguments of a command that is under another key
	movedKind // a path that the call moves
)

// Action is one part of a call, which gets a verdict of its own.
type Action struct {
	// Paths are the path arguments, a command's working directories, or the
	// target of a redirect.
	Paths []paths.Path
	// Shell is the part of a command line that this is, or nil.
	Shell *shell.Command
	// Optional actions need no allow. A deny or an ask meets them only if it
	// names a command or a directory.
	Optional bool
}

// IsCommand reports whether the action is a command, as opposed to a plain
// call or a redirect.
func (a *Action) IsCommand() bool { return a.Shell != nil && a.Shell.Kind != shell.Redirect }

// Describe names an action for a message, in escaped text. It is empty for a
// call with no path, URL or command.
func (c *Call) Describe(a *Action) string {
	if a.IsCommand() {
		return describeCommand(a.Shell)
	}
	label := "the path "
	if a.Shell != nil {
		label = "the redirect to "
	}
	const maxPathsShown = 4
	var parts []string
	for _, p := range a.Paths[:min(len(a.Paths), maxPathsShown)] {
		parts = append(parts, label+quote(p.String()))
	}
	for _, u := range c.URLs {
		parts = append(parts, "the URL "+quote(u.Text))
	}
	return strings.Join(parts, " and ")
}

func describeCommand(cmd *shell.Command) string {
	switch {
	case len(cmd.Words) == 0:
		return "a line that runs no program"
	case cmd.Kind == shell.Mention:
		return "the use of " + quote(cmd.String())
	}
	return "the command " + quote(cmd.String())
}

// quote makes text from a call short enough, and safe, to show in a message.
func quote(text string) string { return safe.Quote(safe.Clip(text)) }
