package match

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A rule can fire on a call only if the call has the rule's words: the segments
// of its directory, the labels of its host, its program and its arguments. A
// Bloom filter of each waiting call's words therefore lets a change to the book
// pass over most calls in a few instructions each. Without it, answering 10,000
// distinct questions takes about twenty times as long.

// Bloom is a Bloom filter of the words of a call.
type Bloom struct {
	words bitSet
	// inconclusive holds the narrowers for which the filter proves nothing. A deny of
	// "git push" fires on "git $x", though that call lacks the word "push".
	inconclusive narrowerSet
}

// narrowerSet is a set of the kinds of narrower. Each anchor of a directory
// counts as a kind, because a path may be comparable with one and not another.
type narrowerSet uint16

const (
	hostNarrower narrowerSet = 1 << iota
	commandNarrower
	valuesNarrower // the filter does not hold all the values of the call's arguments
	noFile         // an action touches no file, so every directory holds it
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
	// waivedBy says when the rule may fire without the words: if one of these
	// narrowers is unreadable in the call.
	waivedBy narrowerSet
}

// Needs returns the words that a call must have for the rule to fire.
func (r *Rule) Needs() Needs {
	var dir, host, command, values, owner bitSet
	if !r.under.Odd {
		dir.addSplit(r.under.Folded, "/")
	}
	host.addSplit(r.host.Host, ".")
	if r.program != nil && !r.program.baseName.Prefix {
		command.add(r.program.baseName.Text)
		for _, word := range r.neededWords() {
			command.add(word)
		}
	}
	for _, cond := range r.where {
		if cond.value.IsLiteral() && r.Strength == Allow {
			values.add(cond.value.Prefix())
		}
	}
	if !r.tool.Prefix {
		owner.add(r.tool.Text)
	}
	if r.Spec.Project != "" {
		owner.add(r.Spec.Project)
	}
	needs := Needs{{dir, dirNarrower(r.under.Anchor)}, {host, hostNarrower}, {command, commandNarrower}, {owner, 0}}
	if r.Strength == Allow {
		needs = Needs{{dir, 0}, {host, 0}, {command, 0}, {values, valuesNarrower}, {owner, 0}}
		if r.view() == touchedPaths || r.view() == everyDir && r.program == nil {
			needs[0].waivedBy = noFile
		}
	}
	if len(r.where) > 0 {
		// Even a rule that does not fire makes a call malformed, if that has one of its keys twice.
		for i := range needs {
			needs[i].waivedBy |= valuesNarrower
		}
	}
	return slices.DeleteFunc(needs, func(n need) bool { return n.words == bitSet{} })
}

// MetBy reports whether the rule may fire on the call that has this filter.
func (needs Needs) MetBy(b *Bloom) bool {
	for i := range needs {
		if !b.words.contains(&needs[i].words) && needs[i].waivedBy&b.inconclusive == 0 {
			return false
		}
	}
	return true
}

// BloomOf returns the filter of a call.
func BloomOf(c *call.Call) Bloom {
	var b Bloom
	b.words.add(c.Project)
	isComplete := c.EachValue(b.words.add)
	if !isComplete {
		b.inconclusive |= valuesNarrower
	}
	for i := range c.Actions {
		b.addAction(c.Of(&c.Actions[i]), &c.Actions[i])
	}
	return b
}

func (b *Bloom) addAction(c *call.Call, a *call.Action) {
	b.words.add(c.Tool)
	if a.Reach == catalog.NoFile {
		b.inconclusive |= noFile
	}
	if mayLackURL(a) {
		b.inconclusive |= hostNarrower
	}
	for _, url := range restrictedURLs(a) {
		b.words.addSplit(url.Host, ".")
		if url.Host == "" {
			b.inconclusive |= hostNarrower
		}
	}
	if len(a.Paths) == 0 {
		b.addPaths(c.Frame, []paths.Path{{}}, true)
	}
	b.addPaths(c.Frame, a.Paths, true)
	b.addPaths(c.Frame, a.Touched, !a.IsCommand())
	b.addPaths(c.Frame, a.Named, a.Shell != nil && !a.IsCommand())
	cmd := a.Shell
	if cmd == nil || !argv.AllReadable(cmd.Words) {
		b.inconclusive |= commandNarrower
	}
	if !a.IsCommand() || a.Continues {
		return
	}
	b.words.add(cmd.Name)
	for _, args := range slices.Concat([][]argv.Word{cmd.Args(), cmd.Shape}, cmd.Synonyms) {
		if !argv.AllReadable(args) {
			b.inconclusive |= commandNarrower
		}
		for _, arg := range args {
			b.words.add(arg.Text)
		}
	}
	b.addPaths(c.Frame, cmd.Dirs, false)
	b.addPaths(c.Frame, a.Names, false)
}

// addPaths adds the segments of paths. mustCompare says that a restriction fires on a
// path that it cannot compare with its directory.
func (b *Bloom) addPaths(frame *paths.Frame, list []paths.Path, mustCompare bool) {
	for _, p := range list {
		b.words.addSplit(p.Folded, "/")
		for anchor := paths.AtTop; anchor <= paths.AtHome; anchor++ {
			if p.Kind == paths.Unreadable || p.TakesAllBelow() || p.Glob || mustCompare && p.Kind != frame.Base(anchor).Kind {
				b.inconclusive |= dirNarrower(anchor)
			}
		}
	}
}
