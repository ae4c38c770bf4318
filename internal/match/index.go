package match

import (
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
)

// Index files rules in stages: by tool, then by program and arguments, then by
// host, then by directory. Each stage is a tree, whose root stands for the rules
// that lack that narrower. The index only proposes rules, and Rule.Fires decides.
//
// The zero value is empty. Several goroutines may call Find at once, but not
// while one adds or removes a rule.
type Index struct {
	byStrength [Deny + 1]node
}

type stage uint8

const (
	byTool stage = iota
	byCommand
	byHost
	byDir
)

// The two branches below the root of a stage that files patterns.
const (
	wholeNames = "="
	prefixes   = "*" // below it, one level for each byte
)

// anchorKeys are the branches below the root of the directory stage. A directory
// is filed relative to its anchor, so one index serves policies with different
// roots and homes.
var anchorKeys = [...]string{paths.AtTop: "/", paths.AtDrive: ":", paths.AtRoot: ".", paths.AtHome: "~"}

// Add files a rule, which must not be in any index yet.
func (x *Index) Add(r *Rule) {
	n := x.byStrength[r.Strength].ensurePattern(r.tool)
	for _, next := range r.stagesAfterTool() {
		n = n.ensureNextStage()
		switch next {
		case byCommand:
			n = n.ensureCommand(r)
		case byHost:
			n = n.ensureHost(r.host.Host)
		case byDir:
			n = n.ensureDir(r.under)
		}
	}
	n.addRule(r)
}

// stagesAfterTool returns the stages up to the rule's last narrower.
func (r *Rule) stagesAfterTool() []stage {
	stages := []stage{byCommand, byHost, byDir}
	switch {
	case r.hasUnder():
		return stages
	case r.hasHost():
		return stages[:2]
	case r.program != nil:
		return stages[:1]
	}
	return nil
}

func (n *node) ensurePattern(p Pattern) *node {
	if !p.Prefix {
		return n.ensureChild(wholeNames).ensureChild(p.Text)
	}
	n = n.ensureChild(prefixes)
	for i := range len(p.Text) {
		n = n.ensureChild(p.Text[i : i+1])
	}
	return n
}

func (n *node) ensureCommand(r *Rule) *node {
	if r.program == nil {
		return n
	}
	n = n.ensurePattern(r.program.baseName)
	if r.program.baseName.Prefix {
		return n
	}
	args := r.Spec.Args
	if r.Strength != Allow && len(args) > 0 {
		// A restriction finds its arguments anywhere among options, so it is
		// filed by the last one alone.
		args = args[len(args)-1:]
	}
	for _, arg := range args {
		n = n.ensureChild(arg)
	}
	return n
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
func (x *Index) Remove(r *Rule) { removeRule(r) }

// Find returns one of the strongest rules that fire on the action and have not
// expired by now. It returns nil if there is none.
func (x *Index) Find(c *call.Call, a *call.Action, now time.Time) *Rule {
	for _, strength := range [...]Strength{Deny, Danger, Ask, Allow} {
		root := &x.byStrength[strength]
		if root.firstChild == nil {
			continue
		}
		s := search{call: c, action: a, now: now, restricts: strength != Allow}
		if s.tools(root) {
			return s.found
		}
	}
	return nil
}
