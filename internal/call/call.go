// Package call splits a tool call into the actions that rules judge.
package call

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/safe"
)

// Call is a tool call after it has been read. Several goroutines may read it at once.
// It refers to the caller's arguments until Detach is called. It must not be copied,
// because its slices may point into it.
type Call struct {
	Tool    string
	Actions []Action
	// Project is that of the policy.
	Project string
	// Frame holds the root and home that rules are measured from. Where symbolic links
	// are followed, it has their real names.
	Frame *paths.Frame
	// Escapes are the keys with which the call asks to leave its agent's sandbox.
	Escapes []string
	// Takes holds the kinds of argument that the tool can have at all.
	Takes Kinds
	// Known says that the table has the tool, by its exact name or by "like", or that params say what it "does".
	Known bool
	// IsView says that this is another call as seen from another root or project.
	IsView bool
	// HasFloor says that its policy has the floor, and so guards things and asks in doubt.
	HasFloor bool

	// Pinned are the keys of the call whose values "always" remembers.
	Pinned []string
	// Dir is where the call runs, as its caller wrote it. Empty means the root.
	Dir string
	// TempDirs are the temporary folders.
	TempDirs []paths.Path
	// Repositories are the tops of the git checkouts outside the root that the call touches.
	Repositories []paths.Path
	// givenFrame is Frame with the names that the policy was given.
	givenFrame *paths.Frame
	values     valueCache
	// firstPath holds the path of the usual call, which has one.
	firstPath [1]paths.Path
}

// Action is one part of a call, which gets a verdict of its own. A command that reads
// or edits is one action for each path that it touches. In the root /w, the end of the
// line "cd a && cp x y > z" is three actions:
//
//	action        Paths   Touched  Effect
//	cp, reading   /w/a    /w/a/x   Reads
//	cp, writing   /w/a    /w/a/y   Edits
//	the redirect  /w/a/z  /w/a/z   Edits
type Action struct {
	// Paths are the path arguments, a command's working directories, or the
	// target of a redirect.
	Paths []paths.Path
	// Shell is the part of a command line that this is, or nil.
	Shell *shell.Command
	// Inner is the call that the action belongs to, if that is one inside a batch.
	Inner *Call
	// Optional actions need no allow. A deny or an ask meets them only by a narrower.
	Optional bool
	// Continues says that the action before this one is of the same command.
	Continues bool
	// IsOtherName says that an earlier action is the same but for the names of its paths.
	IsOtherName bool
	// MustNameOption marks an Origin. An allow of "go test" does not cover what
	// "go test -exec x" runs. It must name the option.
	MustNameOption bool

	Effect catalog.Effect
	// Reach is ItsPaths if the action touches Touched, and otherwise NoFile or Service.
	Reach catalog.Reach
	// Folders says that the touched paths are folders, as far as is known.
	Folders bool
	// ChangesFiles marks an action for the files that a command such as "rm -r" is known to
	// change, though its effect is Runs. Its Paths and Touched are those files.
	ChangesFiles bool
	// HasMissingFile says that its path does not exist, and that the tool will look for a
	// file of that name in other folders.
	HasMissingFile bool
	// ArgsAfter, on an Origin, counts the arguments after the option.
	ArgsAfter int32

	URLs []hosts.URL
	// Touched are the paths that it reads or edits, read strictly. For a command whose
	// effect is Runs, they are all the directories that it may run in.
	Touched []paths.Path
	// Named are paths that only a deny or an ask looks at. For a command they are a
	// generous reading of Touched.
	Named []paths.Path
	// Names are all the paths that the action's command may name. See shell.Command.
	Names []paths.Path
	// Guard is set if the action stands for a guarded thing, which an allow must name.
	Guard *Guard
	// Origin is the command whose option this action comes from, if any. An allow of that
	// command covers this action too, if it spells the option out.
	Origin *Action
}

// IsCommand reports whether the action is a command, as opposed to a plain
// call or a redirect.
func (a *Action) IsCommand() bool { return a.Shell != nil && a.Shell.Kind != shell.Redirect }

// IsGuardedFile reports whether the action is the reading or changing of one guarded file.
func (a *Action) IsGuardedFile() bool { return a.Guard != nil && a.Guard.IsFile }

// Dirs returns every directory that a command may run in.
func (a *Action) Dirs() []paths.Path {
	if len(a.Paths) > 0 && a.Paths[0].Kind != paths.Unreadable {
		return a.Paths // These follow symbolic links, where the command's own do not.
	}
	return a.Shell.Dirs
}

// Of returns the call that one of c's actions belongs to.
func (c *Call) Of(a *Action) *Call {
	if a.Inner != nil {
		return a.Inner
	}
	return c
}

// Describe names the action for a message, in escaped text. It is empty for a call
// with no path, URL or command.
func (a *Action) Describe() string {
	if a.IsGuardedFile() {
		return "the file " + quote(a.Touched[0].String())
	}
	if a.IsCommand() {
		return describeCommand(a.Shell)
	}
	label, list := "the path ", a.Paths
	if a.Shell != nil {
		label = redirectLabel(a.Shell)
	}
	if len(list) == 0 && a.Shell == nil {
		list = a.Named
	}
	const maxPathsShown = 4
	var parts []string
	for _, p := range list[:min(len(list), maxPathsShown)] {
		parts = append(parts, label+quote(p.String()))
	}
	if len(list) > maxPathsShown {
		parts = append(parts, "more paths")
	}
	for _, u := range a.URLs {
		parts = append(parts, "the URL "+quote(u.Text))
	}
	return strings.Join(parts, " and ")
}

func redirectLabel(cmd *shell.Command) string {
	switch {
	case cmd.DeletesBelow:
		return "deleting files in "
	case cmd.Origin.Command != nil:
		return "the change to "
	}
	return "the redirect to "
}

func describeCommand(cmd *shell.Command) string {
	switch {
	case len(cmd.Words) == 0:
		return "a line that runs no program"
	case cmd.Kind == shell.LooseWords:
		return "the use of " + quote(cmd.String())
	}
	return "the command " + quote(cmd.String())
}

// quote makes text from a call short enough, and safe, to show in a message.
func quote(text string) string { return safe.Quote(safe.Clip(text)) }
