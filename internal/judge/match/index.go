package match

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/wildcard"
)

// Index stores rules under their narrowers, one stage after another: tool, project,
// program and arguments, host, directory, file name, and the values of arguments. Each
// stage is a tree, whose root stands for the rules that lack that narrower. For example,
// "allow Bash running go test under api" is stored at
//
//	Bash → (any project) → go, test → (any host) → the root, api
//
// A search follows only the branches that an action could match. It proposes the rules
// that it passes, and Rule.Fires decides.
//
// The zero value is empty. Several goroutines may call Find at once, but not
// while one adds or removes a rule.
type Index struct {
	trees    [Deny + 1][pathViews]node
	count    [Deny + 1]int
	keysRead keysRead
}

// A stage is one of the narrowers under which rules are stored, in the order of the search.
type stage uint8

const (
	byTool stage = iota
	byProject
	byCommand
	byHost
	byDir
	byName
	byValue
)

// The keys of the branches below a node that stores patterns.
const (
	wholeTexts = "=" // below it, one node for each pattern with no wildcard
	prefixes   = "*" // below it, one level for each byte
	suffixes   = "$" // the same, from the end
)

// anchorKeys are the branches below the root of the directory stage. A directory
// is stored relative to its anchor, so one index serves policies with different
// roots and homes.
var anchorKeys = [...]string{paths.AtTop: "/", paths.AtDrive: ":", paths.AtRoot: ".", paths.AtHome: "~"}

// Add stores a rule, which must not be in any index yet.
func (x *Index) Add(r *Rule) {
	n := x.trees[r.Strength][r.view()].ensurePattern(r.tool)
	for next := byProject; next <= r.lastStage(); next++ {
		n = n.ensureNextStage()
		switch {
		case next == byProject && r.Spec.Project != "":
			n = n.ensureChild(r.Spec.Project)
		case next == byCommand && r.program != nil:
			n = n.ensureCommand(r)
		case next == byHost:
			n = n.ensureHost(r.host.Host)
		case next == byDir && r.hasUnder():
			n = n.ensureDir(r.under)
		case next == byName && r.name != "":
			n = n.ensureWildcard(literalParts(r.name))
		case next == byValue:
			for _, cond := range r.where {
				n = n.ensureChild(cond.key).ensureWildcard(cond.value).ensureChild(moreKeys)
			}
		}
	}
	n.addRule(r)
	x.count[r.Strength]++
	x.keysRead.count(r, 1)
}

// moreKeys is the branch that ends one value of a "where", and holds the further keys.
// It is longer than a byte, so it is never a level of a prefix.
const moreKeys = "more"

// lastStage returns the stage of the rule's last narrower.
func (r *Rule) lastStage() stage {
	switch {
	case len(r.where) > 0:
		return byValue
	case r.name != "":
		return byName
	case r.hasUnder():
		return byDir
	case r.hasHost():
		return byHost
	case r.program != nil:
		return byCommand
	case r.Spec.Project != "":
		return byProject
	}
	return byTool
}

func (n *node) ensurePattern(p Pattern) *node {
	if p.Prefix {
		return n.ensureWildcard(wildcard.Pattern{p.Text, ""})
	}
	return n.ensureWildcard(wildcard.Pattern{p.Text})
}

// ensureWildcard stores a pattern by its whole text, or by the longer of its two ends.
func (n *node) ensureWildcard(p wildcard.Pattern) *node {
	if p.IsLiteral() {
		return n.ensureChild(wholeTexts).ensureChild(p.Prefix())
	}
	if suffix := p.Suffix(); len(suffix) > len(p.Prefix()) {
		n = n.ensureChild(suffixes)
		for i := len(suffix); i > 0; i-- {
			n = n.ensureChild(suffix[i-1 : i])
		}
		return n
	}
	n = n.ensureChild(prefixes)
	for i := range len(p.Prefix()) {
		n = n.ensureChild(p.Prefix()[i : i+1])
	}
	return n
}

// literalParts returns the literal start and end of a pattern as in path.Match.
func literalParts(pattern string) wildcard.Pattern {
	const special = `*?[]\`
	first, last := strings.IndexAny(pattern, special), strings.LastIndexAny(pattern, special)
	if first < 0 {
		return wildcard.Pattern{pattern}
	}
	return wildcard.Pattern{pattern[:first], pattern[last+1:]}
}

func (n *node) ensureCommand(r *Rule) *node {
	n = n.ensurePattern(r.program.baseName)
	if r.program.baseName.Prefix {
		return n
	}
	if r.Strength == Allow {
		for _, arg := range r.Spec.Args {
			n = n.ensureChild(arg)
		}
		return n
	}
	// A deny of "git push" also meets "git -C lib push", so it is stored under one of its
	// words, and a search tries every word of the command.
	words := r.neededWords()
	if len(words) > 0 {
		n = n.ensureChild(words[len(words)-1])
	}
	return n
}

// neededWords returns the arguments that a readable command must have, each as a word
// of its own, for the rule to fire.
func (r *Rule) neededWords() []string {
	if r.Strength == Allow {
		return r.Spec.Args
	}
	var words []string
	for i, want := range r.program.args {
		mayBeAttached := i > 0 && argv.Literal(r.program.args[i-1].Text).IsOption()
		if want.IsPlain() && !mayBeAttached {
			words = append(words, want.Text)
		}
	}
	return words
}

func (n *node) ensureHost(host string) *node {
	for host != "" {
		var label string
		host, label = cutLastLabel(host)
		n = n.ensureChild(label)
	}
	return n
}

func cutLastLabel(host string) (rest, label string) {
	dot := strings.LastIndexByte(host, '.')
	return host[:max(dot, 0)], host[dot+1:]
}

func (n *node) ensureDir(dir paths.Dir) *node {
	if dir.Odd {
		return n // It may be unreadable in any call, so it stays where every search looks.
	}
	n = n.ensureChild(anchorKeys[dir.Anchor])
	for rest := dir.Folded; rest != ""; {
		var segment string
		segment, rest = paths.Next(rest)
		n = n.ensureChild(segment)
	}
	return n
}

// Remove takes out a rule that was added.
func (x *Index) Remove(r *Rule) {
	removeRule(r)
	x.count[r.Strength]--
	x.keysRead.count(r, -1)
}
