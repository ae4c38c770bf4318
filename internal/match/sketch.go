package match

import (
	"hash/maphash"
	"math"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// Sketch is a Bloom filter of the words in a call or a rule. A rule can fire
// on a call only if the call's sketch covers the rule's, so a change to the
// book passes over most waiting calls in a few instructions each.
type Sketch struct{ dir, host, command uint64 }

const everything = math.MaxUint64

var seed = maphash.MakeSeed()

func bits(word string) uint64 {
	h := maphash.String(seed, word)
	return 1<<(h&63) | 1<<(h>>6&63) | 1<<(h>>12&63)
}

func segmentBits(path string) (sum uint64) {
	for path != "" {
		var segment string
		segment, path = paths.Next(path)
		sum |= bits(segment)
	}
	return sum
}

func labelBits(host string) (sum uint64) {
	for label := range strings.SplitSeq(host, ".") {
		sum |= bits(label)
	}
	return sum
}

// Covers reports whether the rule with that sketch may fire on this call.
func (s Sketch) Covers(rule Sketch) bool {
	return rule.dir&^s.dir|rule.host&^s.host|rule.command&^s.command == 0
}

// Sketch returns the words that a call must have for the rule to fire.
func (r *Rule) Sketch() (s Sketch) {
	if !r.Tool.Prefix {
		s.command = bits(r.Tool.Text)
	}
	// A guard at any other anchor may be unable to compare, and so fire on any path.
	if r.Strength == Allow || r.Under.Anchor == paths.AtTop {
		s.dir = segmentBits(r.Under.Folded)
	}
	if r.Host.Host != "" {
		s.host = labelBits(r.Host.Host)
	}
	if cmd := r.Command; cmd != nil && !cmd.Program.Prefix {
		s.command |= bits(cmd.Base)
		for _, arg := range cmd.Args {
			s.command |= bits(arg)
		}
	}
	return s
}

// SketchOf returns the sketches of a call for allows and for guards. For a
// guard, whatever is lacking or unreadable covers everything.
func SketchOf(c *call.Call) (allow, guard Sketch) {
	allow.command = bits(c.Tool)
	if len(c.URLs) == 0 {
		guard.host = everything
	}
	for _, u := range c.URLs {
		if allow.host |= labelBits(u.Host); u.Host == "" {
			guard.host = everything
		}
	}
	for i := range c.Actions {
		a := &c.Actions[i]
		if len(a.Paths) == 0 || a.IsCommand() {
			guard.dir = everything
		}
		for _, p := range a.Paths {
			if p.Kind != paths.POSIX || p.Moved {
				guard.dir = everything
			}
			allow.dir |= segmentBits(p.Folded)
		}
		if a.Shell == nil || len(shell.Known(a.Shell.Words)) < len(a.Shell.Words) {
			guard.command = everything
		}
		if a.Shell != nil {
			allow.command |= bits(a.Shell.Name)
			for _, arg := range a.Shell.Args() {
				allow.command |= bits(arg.Text)
			}
		}
	}
	return allow, Sketch{allow.dir | guard.dir, allow.host | guard.host, allow.command | guard.command}
}
