package grantbook

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/safe"
)

// Decision is what a rule or a verdict says. The zero value allows nothing.
type Decision string

// The decisions. Of the rules that fire, Deny beats Ask, and Ask beats Allow.
const (
	Allow Decision = "allow"
	Deny  Decision = "deny"
	Ask   Decision = "ask"
)

// Severity marks a rule as dangerous, or is empty.
type Severity string

// Danger on an Ask rule means that no allow grant settles the question.
const Danger Severity = "danger"

// Rule decides the calls of a tool, or those among them that its narrowers
// (Under, Host and Command) all describe. An allow fires only where that is
// certain. A deny or an ask also fires where the call cannot be read.
type Rule struct {
	// Tool is a tool's name, or a prefix of one followed by "*".
	Tool     string
	Decision Decision

	// Under is a directory, itself included. A relative one is measured from the
	// tool's root, and "~" is home. With Command, it is the working directory.
	Under string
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

	Note     string // shown to the human and the model
	Severity Severity
	Expires  time.Time // zero: never
}

// Grant is a rule in a [Book]. In JSON it is one flat object: the rule's keys,
// plus id, agent and added.
type Grant struct {
	Rule
	ID    string    // short, random and opaque
	Agent string    // whose question produced it, if any
	Added time.Time // zero for a seed grant that did not say
}

// String describes the rule on one line of escaped text, leaving out only its
// note: "deny * under /srv/keys".
func (r Rule) String() string {
	words := []string{safe.Word(string(r.Decision)), safe.Word(r.Tool)}
	list := func(label string, values ...string) {
		if len(values) > 0 {
			words = append(words, label)
		}
		for _, value := range values {
			words = append(words, safe.Word(value))
		}
	}
	if r.Command != "" {
		label := "running"
		if r.Exact {
			label = "running exactly"
		}
		list(label, append([]string{r.Command}, r.Args...)...)
	}
	list("with any of", r.ArgsAny...)
	list("accepting", r.Env...)
	if r.Host != "" {
		list("on host", r.Host)
	}
	if r.Under != "" {
		list("under", r.Under)
	}
	if r.Exact && r.Command == "" {
		words = append(words, "with no path, URL or command")
	}
	if r.Severity == Danger {
		words = append(words, "(danger)")
	}
	if !r.Expires.IsZero() {
		list("until", r.Expires.Format(time.RFC3339))
	}
	return strings.Join(words, " ")
}

// unshare gives a copy of a rule lists of its own.
func (r *Rule) unshare() {
	r.Args = cloneWords(r.Args)
	r.ArgsAny = cloneWords(r.ArgsAny)
	r.Env = cloneWords(r.Env)
}

// cloneWords makes an empty list nil, as a trip through JSON would.
func cloneWords(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	return slices.Clone(words)
}

// newID returns 60 random bits as text.
func newID() string { return strings.ToLower(rand.Text()[:12]) }
