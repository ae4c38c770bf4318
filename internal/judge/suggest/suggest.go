// Package suggest works out what "always" remembers of a call: the rule that a careful
// person would have written.
package suggest

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
)

// Purpose says which rules are wanted.
type Purpose uint8

// The purposes.
const (
	Allow Purpose = iota // what "always" remembers
	Deny                 // what "always deny" remembers: no more than the human saw
	Wider                // a wider allow: any use of the program, or the whole root
)

// A suggester makes the rules for the actions of one call.
type suggester struct {
	*call.Call
	purpose  Purpose
	onceOnly bool
	secrets  func() call.Secrets
}

// For returns valid rules that cover the asking actions of a call. It returns none if
// one of them has no narrow rule.
func For(purpose Purpose, c *call.Call, asking []*call.Action, onceOnly bool) []*match.Rule {
	if purpose == Deny {
		asking = likelyRefused(c, asking)
	}
	// One rule may cover several actions. That for "sort -o out a" may also cover the writing
	// of out, and that for a guarded file the reading of it, so those come first.
	asking = slices.SortedStableFunc(slices.Values(asking), func(a, b *call.Action) int { return cmp.Compare(rank(a), rank(b)) })
	var kept ruleSet
	secrets := sync.OnceValue(c.Secrets)
	for _, a := range asking {
		s := suggester{c.Of(a), purpose, onceOnly, secrets}
		mayBeCovered := rank(a) == dependent || asking[0].Guard != nil
		if mayBeCovered && kept.covers(s.Call, a) {
			continue
		}
		if !kept.add(s.rulesFor(a)) {
			return nil
		}
	}
	return kept.rules
}

// The order in which actions get their rules.
const (
	guarded = iota
	ordinary
	dependent // what an option does, or a file of a command that may do anything
)

func rank(a *call.Action) int {
	switch {
	case a.Guard != nil:
		return guarded
	case a.Origin != nil || a.ChangesFiles || a.IsCommand() && a.Effect != a.Shell.Effect && a.Shell.Effect == catalog.Runs:
		return dependent
	}
	return ordinary
}

// likelyRefused returns the actions that are most likely why the human refuses a line. In
// "cat a | deploy > log" that is deploy, and in "echo a > vendor/b" the redirect.
func likelyRefused(c *call.Call, asking []*call.Action) []*call.Action {
	// From the least likely to the most.
	const (
		otherUtility = iota
		namedFile
		otherProgramOrTool
		guardedThing
	)
	weight := func(a *call.Action) int {
		switch {
		case a.Guard != nil:
			return guardedThing
		case a.Shell == nil || a.Shell.Kind != shell.Redirect && !a.Shell.IsUtility():
			return otherProgramOrTool
		case a.Shell.Kind == shell.Redirect || c.Project != "" && readsNamedFiles(a):
			return namedFile
		}
		return otherUtility
	}
	most := otherUtility
	for _, a := range asking {
		most = max(most, weight(a))
	}
	return slices.DeleteFunc(slices.Clone(asking), func(a *call.Action) bool { return weight(a) < most })
}

// readsNamedFiles reports whether an action is a utility's reading of files that are written
// out, as in "cat a". That is not so for "cat *.md", or for an "ls" of the working directory.
func readsNamedFiles(a *call.Action) bool {
	isWorkingDir := func(p paths.Path) bool { return slices.Contains(a.Dirs(), p) }
	return a.IsCommand() && a.Shell.IsUtility() && a.Effect == catalog.Reads && argv.AllReadable(a.Shell.Args()) &&
		len(a.Touched) > 0 && !slices.ContainsFunc(a.Touched, isWorkingDir)
}

// A ruleSet holds each rule once.
type ruleSet struct {
	rules []*match.Rule
	seen  map[string]bool // the identities of the rules, once there are two
}

// add reports false if there are no rules to add, or if one is invalid.
func (set *ruleSet) add(rules []rule.Rule) bool {
	for i := range rules {
		compiled, problem := match.Compile(rule.Grant{Rule: rules[i]})
		if problem != nil {
			return false
		}
		set.addIfNew(compiled)
	}
	return len(rules) > 0
}

func (set *ruleSet) addIfNew(r *match.Rule) {
	if len(set.rules) == 0 {
		set.rules = append(set.rules, r)
		return
	}
	if set.seen == nil {
		set.seen = map[string]bool{identityOf(set.rules[0]): true}
	}
	if identity := identityOf(r); !set.seen[identity] {
		set.seen[identity] = true
		set.rules = append(set.rules, r)
	}
}

func identityOf(r *match.Rule) string { return string(r.Spec.AppendIdentity(nil)) }

// covers reports whether one of the latest rules fires on an action. Looking at all of
// them would take too long for a huge line, and a miss only costs one more rule.
func (set *ruleSet) covers(c *call.Call, a *call.Action) bool {
	const latest = 64
	return slices.ContainsFunc(set.rules[max(0, len(set.rules)-latest):], func(r *match.Rule) bool { return r.Fires(c, a) })
}

// rulesFor returns the rules for one action, or none if no rule is narrow enough and free of secrets.
func (s suggester) rulesFor(a *call.Action) []rule.Rule {
	host, hasOneHost := onlyHost(a)
	if !hasOneHost || strings.Contains(s.Tool, "*") {
		return nil
	}
	rules := s.narrowers(a)
	if len(rules) == 0 && a.Origin != nil {
		rules = s.wholeCommand(a.Origin)
	}
	var complete []rule.Rule
	for _, where := range s.pinnedValues() {
		for _, r := range rules {
			r.Tool, r.Decision, r.Host, r.Where, r.Project = s.toolOf(r, a), rule.Allow, host, where, s.Project
			if s.purpose == Deny {
				r.Decision = rule.Deny
			}
			if s.holdsSecret(r, a) {
				return nil
			}
			complete = append(complete, r)
		}
	}
	return complete
}

// narrowers returns rules that have only what depends on the action's command or paths.
func (s suggester) narrowers(a *call.Action) []rule.Rule {
	byEffect := s.Project != "" && a.Effect != catalog.Runs
	// A deny of reading the file would only ask about a command that may do anything with it.
	deniesTheCommand := s.purpose == Deny && a.Shell != nil && a.Shell.Effect == catalog.Runs
	switch {
	case a.IsGuardedFile() && !deniesTheCommand:
		return s.forGuardedFile(a)
	case a.Guard != nil:
		return s.wholeCommand(a)
	case a.IsCommand() && a.Shell.Fetches != nil && a.Reach == catalog.Service && !s.onceOnly && s.purpose != Deny:
		return []rule.Rule{{Does: rule.Read}}
	case a.IsCommand() && s.purpose == Deny && s.Project != "" && a.Shell.IsUtility() && !s.onceOnly:
		return s.forRefusedUtility(a)
	case a.IsCommand() && (!byEffect || s.onceOnly || s.purpose == Deny):
		return s.forCommand(a)
	case a.Shell != nil && a.Shell.DeletesBelow:
		return nil // It is remembered with the whole command that deletes.
	case byEffect && s.purpose != Deny:
		return s.forEffect(a)
	case len(a.Paths) > 0:
		rules := s.forPaths(a.Paths)
		for i := range rules {
			if byEffect {
				rules[i].Does = does(a.Effect)
			}
		}
		return rules
	default:
		return []rule.Rule{{Exact: len(a.URLs) == 0}}
	}
}

// toolOf returns the rule's tool. In a project that is "*" wherever possible, so that an
// answer to one agent's Bash also binds another's run_shell_command.
func (s suggester) toolOf(r rule.Rule, a *call.Action) string {
	deniesAnywhere := s.purpose == Deny && (r.Command != "" || len(a.URLs) > 0 && a.Effect == catalog.Reads)
	if s.Project != "" && s.Known && (r.Does != "" || deniesAnywhere) {
		return "*"
	}
	return s.Tool
}

// onlyHost returns the host of an action's URLs, which is empty if it has none. It
// reports false if they have several, or an unreadable one.
func onlyHost(a *call.Action) (host string, ok bool) {
	for _, u := range a.URLs {
		if u.Host == "" || host != "" && u.Host != host {
			return "", false
		}
		host = u.Host
	}
	return host, true
}

// does returns an effect as a rule writes it.
func does(effect catalog.Effect) rule.Effect {
	switch effect {
	case catalog.Reads:
		return rule.Read
	case catalog.Edits:
		return rule.Edit
	default:
		return rule.Run
	}
}
