package call

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/jsonx"
)

const (
	maxArgumentBytes = 16 << 20
	maxActions       = shell.MaxCommands
)

var errTooManyActions = errors.New("it has more than 10,000 commands, redirects or paths; split it into smaller calls")

// Read fills c from a tool's name, its arguments, and the directory that it runs in. An
// error says, for the model that sent it, why the call is malformed. aliases may be nil.
func (s *Scope) Read(c *Call, tool string, arguments []byte, dir string, aliases AliasSource) error {
	r := reader{scope: s, call: c, aliases: aliases}
	return r.read(tool, arguments, dir)
}

// A reader turns the arguments of one call into its actions.
type reader struct {
	scope   *Scope
	call    *Call
	keys    *keySet
	aliases AliasSource
	inBatch bool
	// start is what the call's relative paths are measured from: its Dir, or else its root.
	start *paths.Frame
	links *resolver // nil if no path can have a second name
	found []argument
	// present holds the kinds of all the arguments that were found.
	present Kinds
	effect  catalog.Effect
	// endpointsAreNoPaths says that "from", "to" and their kin may be anything, such as addresses.
	endpointsAreNoPaths bool
}

func (r *reader) read(tool string, arguments []byte, dir string) error {
	s, c := r.scope, r.call
	keys, known := s.keysFor(tool)
	c.reset()
	c.Tool, c.Project, c.Frame, c.Takes, c.Known = tool, s.project, s.rootFor(tool).frame, keys.takes, known
	c.Dir, c.givenFrame, c.values.arguments = dir, c.Frame, arguments
	c.HasFloor, c.TempDirs = s.hasFloor, s.env.TempDirs
	switch {
	case tool == "":
		return errors.New("it names no tool")
	case len(arguments) > maxArgumentBytes:
		return errors.New("its arguments are larger than 16 MiB; send less at once")
	}
	r.keys, r.effect = keys, keys.effect
	// A patch may be the whole text, and no JSON at all.
	isBarePatch := keys.tool.IsPatch && !bytes.HasPrefix(bytes.TrimSpace(arguments), []byte("{"))
	if !isBarePatch && !jsonx.Absent(arguments) {
		c.values.hasMembers = true
		collected := collector{found: c.values.found}
		if err := collected.object(&keys.top, arguments, false, c.values.keep); err != nil {
			return Malformed(err)
		}
		r.found, c.values.found = collected.found, collected.found
	}
	r.noteArguments()
	r.locate()
	if err := r.addActions(); err != nil {
		return err
	}
	if keys.isUndescribed && !jsonx.Absent(arguments) {
		if err := r.addStrayTargets(); err != nil {
			return err
		}
	}
	if r.links != nil && len(c.Actions) <= maxActions {
		r.links.follow(c)
	}
	if c.HasFloor && len(c.Actions) <= maxActions {
		r.addGuards()
	}
	if err := r.addBatch(); err != nil {
		return err
	}
	if len(c.Actions) > maxActions {
		return errTooManyActions
	}
	return nil
}

// Malformed completes an error about a call's arguments, such as a RepeatedKeyError.
func Malformed(err error) error {
	if errors.Is(err, errTooManyActions) {
		return err
	}
	return fmt.Errorf("its arguments are %w; send one JSON object with each key once", err)
}

// reset empties a call, but keeps memory that the next one can use. Inlined, it would
// add a whole Call to the frame of read, and double the stack of a waiting agent.
//
//go:noinline
func (c *Call) reset() {
	members, found, byKey := c.values.members[:0], c.values.found[:0], c.values.byKey
	clear(byKey)
	actions := c.Actions
	*c = Call{values: valueCache{members: members, found: found, byKey: byKey}}
	const maxKeptActions = 8
	if cap(actions) <= maxKeptActions {
		clear(actions)
		c.Actions = actions[:0]
	}
}

// locate finds where the call runs, and the real names of its root and home.
func (r *reader) locate() {
	c := r.call
	r.start = c.givenFrame
	if c.Dir != "" {
		r.start = &paths.Frame{Root: r.readText(c.givenFrame, []byte(c.Dir)), Home: c.givenFrame.Home}
	}
	if r.scope.symlinks || len(r.scope.env.MovedFolders) > 0 {
		r.links = r.scope.newResolver(c.givenFrame, r.start.Root, r.aliases)
		c.Frame = r.links.frame
	}
}

// noteArguments records what the arguments say about the call as a whole.
func (r *reader) noteArguments() {
	c := r.call
	for _, a := range r.found {
		r.present |= a.kinds
	}
	if r.present&endpointKind != 0 {
		isAboutFiles := r.present&Paths != 0 || catalog.NameHasWord(c.Tool, catalog.FileWords)
		r.endpointsAreNoPaths = r.keys.tool.EndpointsAreNoPaths || !isAboutFiles
	}
	for _, a := range r.found {
		if r.isPinned(a) && !slices.Contains(c.Pinned, a.name) {
			c.Pinned = append(c.Pinned, a.name)
		}
		if a.kinds&escapeKind != 0 && !catalog.Has(catalog.NoEscape, string(a.value)) {
			c.Escapes = append(c.Escapes, a.name)
		}
		if a.kinds&verbKind != 0 && string(a.value) == `"`+r.keys.tool.ReadingVerb+`"` {
			r.effect = catalog.Reads
		}
	}
}

func (r *reader) addActions() error {
	tool := r.keys.tool
	targets := &targets{}
	if err := r.readTargets(targets); err != nil {
		return err
	}
	// A tool that is known to be no shell does its own job, whatever else it is sent.
	isShell := r.present&Commands != 0 && r.keys.isShell
	if isShell || tool.IsPatch || tool.Reach == catalog.ItsRoot {
		r.addCallDir(targets)
	}
	if tool.IsPatch {
		r.addPatch(targets)
		return nil
	}
	if r.present&typedKind != 0 {
		r.addTypedText()
	}
	hasCommands := false
	if r.present&Commands != 0 {
		// The shell reader compares a line's paths with the frame, so both need real names.
		targets.frame = r.call.Frame
		if r.links != nil {
			targets.paths = mapPaths(targets.paths, r.links.withoutAlias)
		}
		hasCommands = r.addCommands(targets)
	}
	if hasCommands && isShell {
		return nil
	}
	if err := r.addPlainActions(targets); err != nil {
		return err
	}
	if targets.hasMissingFile {
		r.call.Actions[len(r.call.Actions)-1].HasMissingFile = true
	}
	if r.effect == catalog.Reads && tool.Folders && !tool.ListsNames() {
		r.addFoldersReadWhole()
	}
	return nil
}

// addFoldersReadWhole adds an optional action for the folders outside the project that a
// search reads, so that a deny of something in them can ask.
func (r *reader) addFoldersReadWhole() {
	var folders []paths.Path
	for _, a := range r.call.Actions {
		for _, p := range a.Touched {
			if p.Kind != paths.Unreadable && r.call.givenFrame.IsOutsideProject(p) && r.call.Frame.IsOutsideProject(p) {
				p.Use = paths.ReadsBelow
				folders = append(folders, p)
			}
		}
	}
	if folders != nil {
		r.call.Actions = append(r.call.Actions, Action{Named: folders, Optional: true, Effect: catalog.Reads, Reach: catalog.NoFile})
	}
}

// addCallDir adds the call's Dir to the directories that a command, a patch or a search
// may work in, unless an argument that the tool obeys names another. Any other path
// argument counts beside it, because the tool may ignore that one.
func (r *reader) addCallDir(t *targets) {
	namesItsOwn := slices.ContainsFunc(r.found, argument.namesWorkDir)
	isTheDefault := r.start.Root == r.call.givenFrame.Root && len(t.paths) == 0
	if r.call.Dir == "" || isTheDefault || namesItsOwn && len(t.paths) > 0 {
		return
	}
	t.paths = append(t.paths, r.start.Root)
}
