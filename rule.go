package grantbook

import (
	"errors"
	"io"
	"time"

	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/state"
)

// Decision is what a rule or a verdict says. The zero value allows nothing.
type Decision = rule.Decision

// The decisions. Of the rules that fire, Deny beats Ask, and Ask beats Allow.
const (
	Allow Decision = "allow"
	Deny  Decision = "deny"
	Ask   Decision = "ask"
)

// Severity marks a rule as dangerous, or is empty.
type Severity = rule.Severity

// Danger on an Ask rule means that no allow grant settles the question.
const Danger Severity = "danger"

// Effect is how much an action does. The effects are ordered.
type Effect = rule.Effect

// The effects, from the least to the greatest.
const (
	Reads Effect = "read" // changes nothing
	Edits Effect = "edit" // changes only the files that it names
	Runs  Effect = "run"  // anything else, unknown tools and programs included
)

// Rule decides the calls of a tool, or those among them that all its narrowers
// describe. An allow fires only where that is certain. A deny or an ask also fires
// where the call cannot be read.
type Rule struct {
	// Tool is a tool's name, or a prefix of one followed by "*".
	Tool     string
	Decision Decision

	// Under is a directory, itself included. A relative one is measured from the
	// tool's root, and "~" is home. With Command, it is the working directory,
	// unless Does is Reads or Edits: it then holds the paths that are touched.
	Under string
	// Name is a pattern for a file's name, as in path.Match: "*.pem". An allow
	// compares the last segment of a path, and a deny or an ask every segment.
	Name string
	// Host is a host, or "*." and a host for its subdomains only.
	Host string
	// Command is a program's name, a prefix followed by "*", or a path.
	Command string

	Args    []string // words that the command's arguments begin with
	ArgsAny []string // words of which one must be among its arguments
	Env     []string // on an allow, the NAME=value assignments that it accepts

	// Exact with Command means no arguments beyond Args. With no narrower, it
	// means only the calls that have no path, URL or command.
	Exact bool

	// Where gives arguments, by keys that are dotted if nested, and the values that
	// they must have. In a value, "*" matches any text and `\*` a star.
	Where map[string]string
	// Does makes an allow cover this effect and the lesser ones, and a deny or an
	// ask this effect and the greater ones. With the tool "*", such an allow covers
	// only known tools, and those that [Params] describes.
	Does Effect
	// Project confines the rule to the policies with this [PolicyOptions.Project].
	Project string

	Note     string // shown to the human and the model
	Severity Severity
	Expires  time.Time // zero: never
}

// Grant is a rule in a [Book]. In JSON it is one flat object: the rule's keys,
// plus id, agent, by and added.
type Grant struct {
	Rule
	ID    string    // short, random and opaque
	Agent string    // whose question produced it, if any
	By    string    // who answered, if the answer said
	Added time.Time // zero for a seed grant that did not say
}

// String describes the rule on one line of escaped text, leaving out only its
// note: "deny any use of /srv/keys".
func (r Rule) String() string { return r.spec().String() }

// MarshalJSON writes the keys that are set, as a policy file has them.
func (r Rule) MarshalJSON() ([]byte, error) { return Grant{Rule: r}.MarshalJSON() }

// MarshalJSON writes one flat object, as a grants file has it.
func (g Grant) MarshalJSON() ([]byte, error) { return format.EncodeGrant(g.spec()) }

// UnmarshalJSON is strict, so that a typo never widens a rule. An unknown or
// repeated key, an empty narrower or an invalid rule is a [*RuleError], and
// leaves r as it was.
func (r *Rule) UnmarshalJSON(data []byte) error {
	decoded, problem := format.DecodeRule(data)
	if problem != nil {
		return ruleError(problem)
	}
	r.copyFrom(&decoded.Spec.Rule)
	return nil
}

// UnmarshalJSON is as strict as [Rule.UnmarshalJSON].
func (g *Grant) UnmarshalJSON(data []byte) error {
	decoded, problem := format.DecodeGrant(data)
	if problem != nil {
		return ruleError(problem)
	}
	g.copyFrom(&decoded.Spec)
	return nil
}

// The internal packages work on mirrors of Rule and Grant. The two structs for a
// rule have the same fields, so the compiler refuses the conversions below if a
// field is added to only one.

// spec returns the rule's mirror. It shares the rule's lists, which match.Compile
// copies.
func (r *Rule) spec() rule.Rule { return rule.Rule(*r) }

// copyFrom sets r to a copy that shares no list with the mirror.
func (r *Rule) copyFrom(s *rule.Rule) {
	*r = Rule(*s)
	r.Args, r.ArgsAny, r.Env = rule.CloneWords(s.Args), rule.CloneWords(s.ArgsAny), rule.CloneWords(s.Env)
	r.Where = rule.ClonePairs(s.Where)
}

func (g *Grant) spec() rule.Grant {
	return rule.Grant{Rule: g.Rule.spec(), ID: g.ID, Agent: g.Agent, By: g.By, Added: g.Added}
}

func (g *Grant) copyFrom(s *rule.Grant) {
	g.Rule.copyFrom(&s.Rule)
	g.ID, g.Agent, g.By, g.Added = s.ID, s.Agent, s.By, s.Added
}

// copyRules returns copies for a caller. It returns nil for no rules.
func copyRules(mirrors []rule.Rule) []Rule {
	if len(mirrors) == 0 {
		return nil
	}
	rules := make([]Rule, len(mirrors))
	for i := range mirrors {
		rules[i].copyFrom(&mirrors[i])
	}
	return rules
}

// copyGrants returns copies for a caller. It returns nil for no grants.
func copyGrants(compiled []*match.Rule) []Grant {
	if len(compiled) == 0 {
		return nil
	}
	grants := make([]Grant, len(compiled))
	for i, c := range compiled {
		grants[i].copyFrom(&c.Spec)
	}
	return grants
}

// ReadGrants reads a grants file: an array of rules, which may also carry id,
// agent, by and added. It takes the file as people save it: in UTF-8, or in
// UTF-16 with a byte order mark, with comments or trailing commas, or as JSON
// Lines. An empty file is an empty list.
//
// An error names the line, and the file if r has a Name method. For a bad rule
// it wraps a [*RuleError].
func ReadGrants(r io.Reader) ([]Grant, error) {
	grants := []Grant{}
	err := format.ReadGrants(r, func(read *rule.Grant) error {
		if len(grants) == state.MaxGrants {
			return state.ErrTooManyGrants
		}
		var g Grant
		g.copyFrom(read)
		grants = append(grants, g)
		return nil
	})
	if err != nil {
		return nil, withRuleError(err)
	}
	return grants, nil
}

// ReadPolicy reads a policy file: an array of rules, or an object with rules,
// roots, project, home, protected, params, floor and resolve-symlinks. It takes the same
// forms and gives the same errors as [ReadGrants].
func ReadPolicy(r io.Reader) (*PolicyOptions, error) {
	file, err := format.ReadPolicy(r, func(settings rule.Settings) *rule.Problem {
		_, problem := judge.New(settings, nil, nil)
		return problem
	})
	if err != nil {
		return nil, withRuleError(err)
	}
	opts := optionsFrom(file.Settings)
	opts.Rules = copyRules(file.Rules)
	return opts, nil
}

// withRuleError makes an error about a bad rule in a file wrap the public type.
func withRuleError(err error) error {
	if atLine, ok := errors.AsType[*textfile.Error](err); ok {
		if problem, ok := errors.AsType[*rule.Problem](atLine.Err); ok {
			atLine.Err = ruleError(problem)
		}
	}
	return err
}
