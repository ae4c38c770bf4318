package match

import (
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// A search walks the rules of one strength for one action. Each of its methods
// reports whether it found a rule that fires.
type search struct {
	call      *call.Call
	action    *call.Action
	now       time.Time
	restricts bool // the rules are denies or asks
	found     *Rule

	forEveryTool bool // the walk is below the tool pattern "*"
	hasCommand   bool // the walk is below a program
}

// try tries the rules at a node, which may be nil, and then the later stages
// below it.
func (s *search) try(n *node, current stage) bool {
	if n == nil {
		return false
	}
	for r := n.firstRule; r != nil; r = r.position.next {
		if r.Fires(s.call, s.action) && !r.Expired(s.now) {
			s.found = r
			return true
		}
	}
	switch {
	case n.nextStage == nil:
		return false
	case current == byTool:
		return s.commands(n.nextStage)
	case current == byCommand:
		return s.hosts(n.nextStage)
	}
	return s.dirs(n.nextStage)
}

// tryAllBelow tries every descendant of a node. It is for what a restriction
// cannot read, so usually the first rule that it tries fires.
func (s *search) tryAllBelow(n *node, current stage) bool {
	for child := n.firstChild; child != nil; child = child.nextSibling {
		if s.try(child, current) || s.tryAllBelow(child, current) {
			return true
		}
	}
	return false
}

// tryPrefixes tries the patterns below n that are a non-empty prefix of name.
func (s *search) tryPrefixes(n *node, name string, current stage) bool {
	for i := 0; i < len(name) && n != nil; i++ {
		n = n.child(name[i : i+1])
		if s.try(n, current) {
			return true
		}
	}
	return false
}

// firesOnLacking reports whether the rules fire on a call that has no argument
// of a kind.
func (s *search) firesOnLacking(kind call.Kinds) bool {
	return s.restricts && lacking(s.call, kind, s.forEveryTool) == unreadable
}

func (s *search) tools(root *node) bool {
	anyTool := root.child(prefixes)
	if s.try(root.child(wholeNames).child(s.call.Tool), byTool) || s.tryPrefixes(anyTool, s.call.Tool, byTool) {
		return true
	}
	s.forEveryTool = true
	return s.try(anyTool, byTool)
}

func (s *search) commands(root *node) bool {
	s.hasCommand = false
	if s.try(root, byCommand) {
		return true
	}
	s.hasCommand = true
	cmd := s.action.Shell
	switch {
	case cmd == nil:
		return s.firesOnLacking(call.Commands) && s.tryAllBelow(root, byCommand)
	case cmd.Kind == shell.Unreadable:
		return s.restricts && s.tryAllBelow(root, byCommand)
	case cmd.Kind == shell.Redirect || cmd.Kind == shell.Mention:
		return false
	}
	anyProgram := root.child(prefixes)
	if s.arguments(root.child(wholeNames).child(cmd.Name), cmd.Args()) ||
		s.try(anyProgram, byCommand) || s.tryPrefixes(anyProgram, cmd.Name, byCommand) {
		return true
	}
	// Name has lost its ".exe", which the prefix of an allow may reach into.
	return !s.restricts && len(cmd.Bare) > len(cmd.Name) && s.tryPrefixes(anyProgram, paths.Fold(cmd.Bare), byCommand)
}

// arguments tries the rules of one program, whose node is n.
func (s *search) arguments(n *node, args []shell.Word) bool {
	if n == nil {
		return false
	}
	if s.try(n, byCommand) {
		return true
	}
	if s.restricts {
		return s.anyArgument(n, args)
	}
	for i := 0; i < len(args) && n != nil; i++ {
		n = n.child(args[i].Text)
		if s.try(n, byCommand) {
			return true
		}
	}
	return false
}

// anyArgument tries the restrictions that are filed by any of the arguments. It
// tries each of them once, however often the command repeats a word.
func (s *search) anyArgument(n *node, args []shell.Word) bool {
	if len(shell.Known(args)) < len(args) {
		return s.tryAllBelow(n, byCommand)
	}
	tried := map[*node]bool{}
	for _, arg := range args {
		child := n.child(arg.Text)
		if child == nil || tried[child] {
			continue
		}
		if s.try(child, byCommand) {
			return true
		}
		tried[child] = true
	}
	return false
}

func (s *search) hosts(root *node) bool {
	if s.try(root, byHost) {
		return true
	}
	if len(s.call.URLs) == 0 {
		return s.firesOnLacking(call.URLs) && s.tryAllBelow(root, byHost)
	}
	for _, url := range s.call.URLs {
		if url.Host == "" {
			return s.restricts && s.tryAllBelow(root, byHost)
		}
		for n, host := root, url.Host; n != nil && host != ""; {
			var label string
			host, label = cutLastLabel(host)
			n = n.child(label)
			if s.try(n, byHost) {
				return true
			}
		}
	}
	return false
}

func (s *search) dirs(root *node) bool {
	if s.try(root, byDir) {
		return true
	}
	if !s.restricts {
		// An allow must hold every path, so the first path leads to it.
		return len(s.action.Paths) > 0 && s.path(root, &s.action.Paths[0], false)
	}
	list, named := restrictedPaths(s.action, s.hasCommand)
	if named && s.action.Shell.Line.Crowded || !named && len(list) == 0 && s.firesOnLacking(call.Paths) {
		return s.tryAllBelow(root, byDir)
	}
	for i := range list {
		if s.path(root, &list[i], named) {
			return true
		}
	}
	return false
}

// path tries the directories that may hold a path, from each anchor in turn.
func (s *search) path(root *node, p *paths.Path, named bool) bool {
	for anchor := paths.AtTop; anchor <= paths.AtHome; anchor++ {
		n := root.child(anchorKeys[anchor])
		if n != nil && s.pathFrom(n, s.call.Frame.Base(anchor), p, named) {
			return true
		}
	}
	return false
}

// pathFrom tries the directories below the node of one anchor, which stands for base.
func (s *search) pathFrom(n *node, base paths.Path, p *paths.Path, named bool) bool {
	tryAll := func() bool { return s.restricts && (s.try(n, byDir) || s.tryAllBelow(n, byDir)) }
	rest, inBase := paths.Below(p.Folded, base.Folded)
	switch {
	case p.Kind == paths.Unreadable:
		return tryAll()
	case p.Kind != base.Kind:
		return !named && tryAll()
	case !inBase:
		return p.Moved && base.Near(*p) && tryAll()
	}
	for !s.try(n, byDir) {
		if rest == "" {
			// Moving a directory also moves every directory below it.
			return p.Moved && s.restricts && s.tryAllBelow(n, byDir)
		}
		var segment string
		segment, rest = paths.Next(rest)
		n = n.child(segment)
		if n == nil {
			return false
		}
	}
	return true
}
