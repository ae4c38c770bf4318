package match

import (
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// Index files rules by tool, then program and arguments, then host, then
// directory. Each of these stages is a tree, whose root stands for the rules
// that lack that narrower. The index only proposes: Rule.Fires decides.
//
// The zero value is empty. Find may run concurrently with itself only.
type Index[T any] struct {
	trees [Deny + 1]node[T]
}

// Item is a rule in an Index, with what its owner wants back.
type Item[T any] struct {
	Rule
	Value T

	node       *node[T]
	prev, next *Item[T]
}

type stage uint8

const (
	byTool stage = iota
	byCommand
	byHost
	byDir
)

// The keys below the root of a stage.
const (
	wholeNames = "="
	prefixes   = "*" // then one level for each byte
)

var anchorKeys = [...]string{paths.AtTop: "/", paths.AtDrive: ":", paths.AtRoot: ".", paths.AtHome: "~"}

// Add files an item, which must be in no index.
func (x *Index[T]) Add(it *Item[T]) {
	n := x.trees[it.Strength].growName(it.Tool)
	hasHost, hasDir := it.Host.Host != "", it.Under.Anchor != paths.NoDir
	if it.narrowed() {
		n = n.growNext()
	}
	if cmd := it.Command; cmd != nil {
		n = n.growName(Name{cmd.Base, cmd.Program.Prefix})
		for _, arg := range it.keyArgs() {
			n = n.grow(arg)
		}
	}
	if hasHost || hasDir {
		n = n.growNext()
	}
	for host := it.Host.Host; host != ""; {
		var label string
		host, label = lastLabel(host)
		n = n.grow(label)
	}
	if hasDir {
		n = n.growNext()
	}
	if hasDir && !it.Under.Odd { // odd ones stay at the root, where every search looks
		n = n.grow(anchorKeys[it.Under.Anchor])
		for rest := it.Under.Folded; rest != ""; {
			var segment string
			segment, rest = paths.Next(rest)
			n = n.grow(segment)
		}
	}
	n.attach(it)
}

// keyArgs returns the arguments that a rule is filed by. A guard finds its
// arguments anywhere among options, so it is filed by the last alone.
func (r *Rule) keyArgs() []string {
	args := r.Command.Args
	switch {
	case r.Command.Program.Prefix:
		return nil
	case r.Strength != Allow:
		return args[max(len(args)-1, 0):]
	}
	return args
}

func (n *node[T]) growName(name Name) *node[T] {
	if !name.Prefix {
		return n.grow(wholeNames).grow(name.Text)
	}
	n = n.grow(prefixes)
	for i := range len(name.Text) {
		n = n.grow(name.Text[i : i+1])
	}
	return n
}

func lastLabel(host string) (rest, label string) {
	dot := strings.LastIndexByte(host, '.')
	return host[:max(dot, 0)], host[dot+1:]
}

// Remove takes out an item that was added.
func (x *Index[T]) Remove(it *Item[T]) { it.detach() }

// Find returns a strongest rule that fires on the action and has not expired
// by now, or nil.
func (x *Index[T]) Find(c *call.Call, a *call.Action, now time.Time) *Item[T] {
	for strength := int(Deny); strength >= 0; strength-- {
		if tree := &x.trees[strength]; tree.firstKid != nil {
			s := search[T]{call: c, action: a, now: now, guard: Strength(strength) != Allow}
			if s.tools(tree) {
				return s.found
			}
		}
	}
	return nil
}

// search is one walk of one tree. Its methods report whether a rule was found.
type search[T any] struct {
	call   *call.Call
	action *call.Action
	now    time.Time
	guard  bool
	found  *Item[T]

	anyTool     bool // the walk is below the tool pattern "*"
	withCommand bool // the walk is below a program
}

// at tries the rules at a node, and the later stages below it.
func (s *search[T]) at(n *node[T], here stage) bool {
	if n == nil {
		return false
	}
	for it := n.first; it != nil; it = it.next {
		if it.Fires(s.call, s.action) && !it.Expired(s.now) {
			s.found = it
			return true
		}
	}
	switch {
	case n.next == nil:
		return false
	case here == byTool:
		return s.commands(n.next)
	case here == byCommand:
		return s.hosts(n.next)
	}
	return s.dirs(n.next)
}

// below tries all descendants of a node. It serves where a guard cannot read
// the call, so as a rule the first try fires.
func (s *search[T]) below(n *node[T], here stage) bool {
	for kid := n.firstKid; kid != nil; kid = kid.sibling {
		if s.at(kid, here) || s.below(kid, here) {
			return true
		}
	}
	return false
}

func (s *search[T]) tools(root *node[T]) bool {
	if s.at(root.child(wholeNames).child(s.call.Tool), byTool) {
		return true
	}
	all := root.child(prefixes)
	if s.prefixesOf(s.call.Tool, all, byTool) {
		return true
	}
	s.anyTool = true
	return s.at(all, byTool)
}

func (s *search[T]) prefixesOf(name string, n *node[T], here stage) bool {
	for i := 0; i < len(name) && n != nil; i++ {
		if n = n.child(name[i : i+1]); s.at(n, here) {
			return true
		}
	}
	return false
}

func (s *search[T]) lacks(kind call.Kinds) bool {
	return s.guard && lacking(s.call, kind, s.anyTool) == Unreadable
}

func (s *search[T]) commands(root *node[T]) bool {
	if s.withCommand = false; s.at(root, byCommand) {
		return true
	}
	s.withCommand = true
	switch cmd := s.action.Shell; {
	case cmd == nil:
		return s.lacks(call.Commands) && s.below(root, byCommand)
	case cmd.Kind == shell.Unreadable:
		return s.guard && s.below(root, byCommand)
	case cmd.Kind == shell.Redirect || cmd.Kind == shell.Mention:
		return false
	default:
		all := root.child(prefixes)
		return s.arguments(root.child(wholeNames).child(cmd.Name), cmd.Args()) ||
			s.at(all, byCommand) || s.prefixesOf(cmd.Name, all, byCommand) ||
			// Name has lost an ".exe", which a prefix may reach into.
			!s.guard && len(cmd.Bare) > len(cmd.Name) && s.prefixesOf(paths.Fold(cmd.Bare), all, byCommand)
	}
}

func (s *search[T]) arguments(n *node[T], args []shell.Word) bool {
	const manyArgs = 64 // past this, repeated words would cost more than trying each rule once
	switch {
	case n == nil:
		return false
	case s.at(n, byCommand):
		return true
	case s.guard && (len(args) > manyArgs || len(shell.Known(args)) < len(args)):
		return s.below(n, byCommand)
	}
	for _, arg := range args {
		kid := n.child(arg.Text)
		if s.at(kid, byCommand) {
			return true
		}
		if !s.guard {
			if n = kid; n == nil {
				break
			}
		}
	}
	return false
}

func (s *search[T]) hosts(root *node[T]) bool {
	if s.at(root, byHost) {
		return true
	}
	for _, u := range s.call.URLs {
		if u.Host == "" {
			return s.guard && s.below(root, byHost)
		}
		for n, host := root, u.Host; n != nil && host != ""; {
			var label string
			host, label = lastLabel(host)
			if n = n.child(label); s.at(n, byHost) {
				return true
			}
		}
	}
	return len(s.call.URLs) == 0 && s.lacks(call.URLs) && s.below(root, byHost)
}

func (s *search[T]) dirs(root *node[T]) bool {
	if s.at(root, byDir) {
		return true
	}
	if !s.guard { // an allow must hold every path, so the first finds it
		return len(s.action.Paths) > 0 && s.path(root, &s.action.Paths[0], false)
	}
	list, named := guarded(s.action, s.withCommand)
	if named && s.action.Shell.Line.Crowded || !named && len(list) == 0 && s.lacks(call.Paths) {
		return s.below(root, byDir)
	}
	for i := range list {
		if s.path(root, &list[i], named) {
			return true
		}
	}
	return false
}

func (s *search[T]) path(root *node[T], p *paths.Path, named bool) bool {
	for anchor := paths.AtTop; anchor <= paths.AtHome; anchor++ {
		n := root.child(anchorKeys[anchor])
		if n == nil {
			continue
		}
		base := s.call.Frame.Base(anchor)
		rest, inBase := paths.Below(p.Folded, base.Folded)
		var all bool
		switch {
		case p.Kind == paths.Unreadable:
			all = true
		case p.Kind != base.Kind:
			all = !named
		case !inBase:
			all = p.Moved && base.Near(*p)
		default:
			for n != nil && rest != "" {
				if s.at(n, byDir) {
					return true
				}
				var segment string
				segment, rest = paths.Next(rest)
				n = n.child(segment)
			}
			if s.at(n, byDir) {
				return true
			}
			all = p.Moved && n != nil
		}
		if all && s.guard && (s.at(n, byDir) || s.below(n, byDir)) {
			return true
		}
	}
	return false
}
