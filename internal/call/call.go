// Package call splits a tool call into the actions that rules judge.
package call

import (
	"strings"

	"github.com/grantbook/grantbook/internal/hosts"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/shell"
)

// Call is a tool call as read. It shares no memory with the arguments, and may
// be read by several goroutines. It must not be copied.
type Call struct {
	Tool    string
	Frame   *paths.Frame
	URLs    []hosts.URL // they belong to every action
	Actions []Action
	// Takes holds the kinds of argument that the tool can have at all.
	Takes Kinds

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
	args
	moves // a path that the call moves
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
		if len(a.Shell.Words) == 0 {
			return "a line that runs no program"
		}
		if a.Shell.Kind == shell.Mention {
			return "the use of " + safe.Quote(safe.Clip(a.Shell.String()))
		}
		return "the command " + safe.Quote(safe.Clip(a.Shell.String()))
	}
	const most = 4
	var parts []string
	for _, p := range a.Paths[:min(len(a.Paths), most)] {
		if a.Shell != nil {
			parts = append(parts, "the redirect to "+safe.Quote(safe.Clip(p.String())))
		} else {
			parts = append(parts, "the path "+safe.Quote(safe.Clip(p.String())))
		}
	}
	for _, u := range c.URLs {
		parts = append(parts, "the URL "+safe.Quote(safe.Clip(u.Text)))
	}
	return strings.Join(parts, " and ")
}
