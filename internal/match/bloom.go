package match

import (
	"hash/maphash"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// A rule can fire on a call only if the call has the rule's words: the segments
// of its directory, the labels of its host, its program and its arguments. A
// Bloom filter of each waiting call's words therefore lets a change to the book
// pass over most calls in a few instructions each. Without it, answering 10,000
// distinct questions takes about twenty times as long.

// Bloom is a Bloom filter of the words of a call.
type Bloom struct {
	words bitSet
	// unreadable holds the narrowers that a restriction may be unable to check
	// against this call, and so fires on whatever its words are.
	unreadable narrowerSet
}

// narrowerSet is a set of the kinds of narrower. Each anchor of a directory
// counts as a kind, because a path may be comparable with one and not another.
type narrowerSet uint16

const (
	hostNarrower narrowerSet = 1 << iota
	commandNarrower
	firstDirNarrower
)

func dirNarrower(anchor paths.Anchor) narrowerSet { return firstDirNarrower << anchor }

// bitSet holds three bits for each word that was added to it.
type bitSet [4]uint64

var seed = maphash.MakeSeed()

func (b *bitSet) add(word string) {
	hash := maphash.String(seed, word)
	for _, bit := range [...]uint8{uint8(hash), uint8(hash >> 8), uint8(hash >> 16)} {
		b[bit/64] |= 1 << (bit % 64)
	}
}

func (b *bitSet) addSplit(text, separator string) {
	for word := range strings.SplitSeq(text, separator) {
		if word != "" {
			b.add(word)
		}
	}
}

func (b *bitSet) contains(other *bitSet) bool {
	return other[0]&^b[0]|other[1]&^b[1]|other[2]&^b[2]|other[3]&^b[3] == 0
}

// Needs is the words that a call must have for a rule to fire, by narrower.
type Needs []need

type need struct {
	words bitSet
	// waivedBy is the narrower that the words come from, if the rule also fires
	// where that narrower cannot be checked.
	waivedBy narrowerSet
}

// Needs returns the words that a call must have for the rule to fire.
func (r *Rule) Needs() Needs {
	var dir, host, command, tool bitSet
	dir.addSplit(r.under.Folded, "/")
	host.addSplit(r.host.Host, ".")
	if r.program != nil && !r.program.baseName.Prefix {
		command.add(r.program.baseName.Text)
		for _, arg := range r.Spec.Args {
			command.add(arg)
		}
	}
	if !r.tool.Prefix {
		tool.add(r.tool.Text)
	}
	if r.under.Odd {
		dir = bitSet{}
	}
	var needs Needs
	for _, n := range [...]need{{dir, dirNarrower(r.under.Anchor)}, {host, hostNarrower}, {command, commandNarrower}, {tool, 0}} {
		if r.Strength == Allow {
			n.waivedBy = 0
		}
		if n.words != (bitSet{}) {
			needs = append(needs, n)
		}
	}
	return needs
}

// MetBy reports whether the rule may fire on the call that has this filter.
func (needs Needs) MetBy(b *Bloom) bool {
	for i := range needs {
		if !b.words.contains(&needs[i].words) && needs[i].waivedBy&b.unreadable == 0 {
			return false
		}
	}
	return true
}

// BloomOf returns the filter of a call.
func BloomOf(c *call.Call) Bloom {
	var b Bloom
	b.words.add(c.Tool)
	if len(c.URLs) == 0 {
		b.unreadable |= hostNarrower
	}
	for _, url := range c.URLs {
		b.words.addSplit(url.Host, ".")
		if url.Host == "" {
			b.unreadable |= hostNarrower
		}
	}
	for i := range c.Actions {
		b.addAction(c, &c.Actions[i])
	}
	return b
}

func (b *Bloom) addAction(c *call.Call, a *call.Action) {
	if len(a.Paths) == 0 {
		b.addPath(c.Frame, paths.Path{}, false)
	}
	for _, p := range a.Paths {
		b.addPath(c.Frame, p, false)
	}
	cmd := a.Shell
	if cmd == nil || len(shell.Known(cmd.Words)) < len(cmd.Words) {
		b.unreadable |= commandNarrower
	}
	if !a.IsCommand() {
		return
	}
	b.words.add(cmd.Name)
	for _, arg := range cmd.Args() {
		b.words.add(arg.Text)
	}
	for _, p := range cmd.Names() {
		b.addPath(c.Frame, p, true)
	}
}

// addPath adds a path's segments. A path that a command only names never counts
// as unreadable for being of another kind than a directory.
func (b *Bloom) addPath(frame *paths.Frame, p paths.Path, named bool) {
	b.words.addSplit(p.Folded, "/")
	for anchor := paths.AtTop; anchor <= paths.AtHome; anchor++ {
		if p.Kind == paths.Unreadable || p.Moved || !named && p.Kind != frame.Base(anchor).Kind {
			b.unreadable |= dirNarrower(anchor)
		}
	}
}
