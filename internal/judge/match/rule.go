// Package match compiles rules, says whether a rule fires on an action, and
// finds the strongest rule that fires among many without trying them all.
//
// An allow and a deny read a call differently. An allow fires only on what is
// certain, so one for "git log" does not fire on "git $x". A deny or an ask, together
// called a restriction, also fires on what cannot be read, so one for "git push" does.
//
// allow.go and restrict.go say what a rule means. The index (index.go, search.go) and the
// Bloom filter only save time, and property tests hold them to those two files.
package match

import (
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/wildcard"
	"github.com/grantbook/grantbook/internal/rule"
)

// Strength orders rules: of those that fire, the strongest wins.
type Strength uint8

// The strengths, weakest first.
const (
	Allow Strength = iota
	Ask
	Danger // an ask that no allow grant settles
	Deny
)

// Asks reports whether the strength leaves the decision to the human.
func (s Strength) Asks() bool { return s == Ask || s == Danger }

// Pattern is a name, or a prefix of names.
type Pattern struct {
	Text   string
	Prefix bool
}

// ParsePattern reads a name that may end in "*".
func ParsePattern(text string) Pattern {
	text, prefix := strings.CutSuffix(text, "*")
	return Pattern{text, prefix}
}

// Matches reports whether the pattern covers a name.
func (p Pattern) Matches(name string) bool {
	return name == p.Text || p.Prefix && strings.HasPrefix(name, p.Text)
}

// Rule is a valid grant or static rule, ready for matching. Any goroutine may
// read it, because it never changes apart from its position in an Index.
type Rule struct {
	// Spec is the rule as it was written.
	Spec     rule.Grant
	Strength Strength

	tool    Pattern
	under   paths.Dir
	host    hosts.Pattern
	program *program // nil unless the rule has a command
	name    string   // folded, for a restriction
	where   []condition
	text    wildcard.Pattern // nil unless "where" has the key CommandText
	does    catalog.Effect   // 0 unless the rule has "does"

	position position
}

// program is the command of a rule, in the two forms that it is compared in.
type program struct {
	written  Pattern // for an allow
	baseName Pattern // for a restriction

	args, argsAny []argv.Wanted // for a restriction
}

// Expired reports whether the rule's time is up.
func (r *Rule) Expired(now time.Time) bool {
	return !r.Spec.Expires.IsZero() && !now.Before(r.Spec.Expires)
}

// RestrictedDir returns the directory of a deny or an ask, if it has one.
func (r *Rule) RestrictedDir() (dir paths.Dir, ok bool) {
	return r.under, r.Strength != Allow && r.hasUnder()
}

// CoversTool reports whether the rule is about a tool.
func (r *Rule) CoversTool(tool string) bool { return r.tool.Matches(tool) }

func (r *Rule) coversProject(project string) bool {
	return r.Spec.Project == "" || r.Spec.Project == project
}

func (r *Rule) hasUnder() bool { return r.under.Anchor != paths.NoDir }
func (r *Rule) hasHost() bool  { return r.host.Host != "" }

// forEveryTool reports whether the rule's tool is "*" alone.
func (r *Rule) forEveryTool() bool { return r.tool == Pattern{Prefix: true} }

// Fires reports whether the rule decides an action. It ignores expiry.
func (r *Rule) Fires(c *call.Call, a *call.Action) bool { return r.firesFor(c, a, nil) }

// firesFor is Fires where only the chosen entries of some lists count.
func (r *Rule) firesFor(c *call.Call, a *call.Action, chosen choices) bool {
	switch {
	case !r.CoversTool(c.Tool) || !r.coversProject(c.Project):
		return false
	case r.Spec.Exact && r.program == nil && hasTarget(a):
		return false
	case r.Strength != Allow:
		return r.certaintyOn(c, a) != no
	}
	if a.Guard != nil {
		return r.namesGuarded(c, a) && r.allows(c, a, chosen)
	}
	return r.allows(c, a, chosen) || r.mayFireOnOrigin(a) && r.allows(c, a.Origin, chosen)
}

// hasTarget reports whether an action has a command, a path or a URL.
func hasTarget(a *call.Action) bool { return a.Shell != nil || len(a.Paths) > 0 || len(a.URLs) > 0 }

// mayFireOnOrigin reports whether the action comes from an option of a command, and the
// rule is about a command, so that it may fire on that command instead.
func (r *Rule) mayFireOnOrigin(a *call.Action) bool { return a.Origin != nil && r.program != nil }
