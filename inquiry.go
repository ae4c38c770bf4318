package grantbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/floor"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/shell"
	"github.com/grantbook/grantbook/internal/suggest"
)

// An inquiry is one call on its way to a verdict: the call as read, and what
// its own policy found for each action. That is all that the actor needs to
// settle it by that policy's terms. It does not change once it has been sent.
type inquiry struct {
	reply  chan ruling // one slot, so the actor never blocks
	static []finding
	call   call.Call
	room   [1]finding
}

// origin is where a finding comes from. Among equals, the highest is reported.
type origin uint8

const (
	fromNothing origin = iota
	fromRule
	fromGrant
	fromFloor
)

// A finding is the verdict on one action. The zero value is that of an
// optional action that nothing has met.
type finding struct {
	entry    *entry
	row      *floor.Row
	strength match.Strength
	origin   origin
}

func (f finding) asks() bool { return f.strength == match.Ask || f.strength == match.Danger }

// open reports whether the grants have a say.
func (f finding) open() bool { return f.asks() || f.origin == fromNothing }

// with returns an open finding as the strongest grant that fires leaves it.
func (f finding) with(grant *entry) finding {
	switch {
	case grant.Strength == match.Deny, grant.Strength == match.Allow && f.strength == match.Ask:
		return finding{entry: grant, strength: grant.Strength, origin: fromGrant}
	case grant.Strength == match.Allow || f.origin == fromFloor:
		return f
	}
	return finding{entry: grant, strength: match.Danger, origin: fromGrant}
}

// weight orders findings for reporting.
func (f finding) weight() int {
	decision := f.strength
	if decision == match.Danger {
		decision = match.Ask
	}
	return int(decision)<<8 | int(f.origin)<<4 | int(f.strength)
}

// A ruling is the verdict on a whole call: its weightiest finding. The floor
// and ask grants outweigh plain asks, so a ruling is once-only exactly if it
// has the strength Danger.
type ruling struct {
	finding
	action int32
	turn   bool  // no verdict yet, but the right to ask the human
	err    error // no verdict, because the book is closed or cannot be read
}

func (r *ruling) add(action int, f finding) {
	if f.weight() > r.weight() {
		r.finding, r.action = f, int32(action)
	}
}

func rulingOf(findings []finding) (r ruling) {
	for i, f := range findings {
		r.add(i, f)
	}
	return r
}

// verdict reports a ruling, without suggestions.
func (q *inquiry) verdict(r ruling) (v Verdict) {
	v.set(q.call.Tool, q, &r)
	return v
}

// set is verdict in place, since a Verdict is large. For an allow, it does not
// touch q.
func (v *Verdict) set(tool string, q *inquiry, r *ruling) {
	*v = Verdict{}
	if r.err != nil {
		return
	}
	v.Decision, v.Source, v.Tool = Allow, SourceDefault, tool
	if r.entry != nil {
		v.Source, v.Rule, v.GrantID = SourceRule, new(Rule), r.entry.grant.ID
		*v.Rule = r.entry.grant.Rule
		if v.Rule.unshare(); r.origin == fromGrant {
			v.Source = SourceGrant
		}
	}
	if r.strength != match.Allow {
		v.withhold(q, r)
	}
}

// withhold completes the verdict for a deny or an ask.
func (v *Verdict) withhold(q *inquiry, r *ruling) {
	if v.Decision = Deny; r.asks() {
		v.Decision, v.OnceOnly = Ask, r.strength == match.Danger
	}
	if r.row != nil {
		v.Source, v.Rule = SourceFloor, &Rule{Tool: "*", Decision: v.Decision, Note: r.row.Note, Severity: Danger}
	}
	a := &q.call.Actions[r.action]
	v.Part, v.Hint = q.call.Describe(a), q.hint(r.finding, a)
}

// refuse turns an Ask into the refusal that it becomes without an answer.
func (v *Verdict) refuse(why string) {
	if v.Rule != nil && v.Rule.Note != "" {
		why += " (" + v.Rule.Note + ")"
	}
	v.Decision, v.Source, v.Message = Deny, SourceDefault, why
	v.Rule, v.GrantID, v.OnceOnly = nil, "", false
}

func (v *Verdict) setMalformed(tool string, why error) {
	*v = Verdict{}
	v.Decision, v.Source, v.Tool, v.Message = Deny, SourceMalformed, tool, why.Error()
}

func (q *inquiry) hint(f finding, a *call.Action) string {
	switch {
	case f.entry != nil:
		return f.entry.Doubt(&q.call, a)
	case a.IsCommand() && a.Shell.Kind == shell.Unreadable:
		return match.CommandDoubt(a.Shell)
	case f.row != nil:
		return f.row.Hint
	case !a.IsCommand():
		return match.PathDoubt(a.Paths)
	case len(a.Shell.Line.Env) > 0:
		return "the line sets " + safe.Text(safe.Clip(strings.Join(a.Shell.Line.Env, " "))) + ", which an allow must accept too"
	}
	return ""
}

// report is verdict for a call's findings, with the suggestion if it is Ask.
func (q *inquiry) report(findings []finding) Verdict {
	v := q.verdict(rulingOf(findings))
	if v.Decision == Ask {
		v.Suggested = q.suggest(suggest.Allow, findings)
	}
	return v
}

// suggest returns valid rules that cover the actions that still ask, or none.
func (q *inquiry) suggest(purpose suggest.Purpose, findings []finding) []Rule {
	var open []*call.Action
	for i, f := range findings {
		if f.asks() {
			open = append(open, &q.call.Actions[i])
		}
	}
	decision := Allow
	if purpose == suggest.Deny {
		decision = Deny
	}
	proposals := suggest.For(purpose, &q.call, open, rulingOf(findings).strength == match.Danger)
	var rules []Rule
	seen := map[string]bool{}
	for _, s := range proposals {
		if len(proposals) > 1 {
			key := fmt.Sprintf("%q %q %q %q %t", s.Under, s.Command, s.Args, s.Env, s.Exact)
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		r := Rule{
			Tool: q.call.Tool, Decision: decision, Under: s.Under, Host: s.Host,
			Command: s.Command, Args: s.Args, Env: s.Env, Exact: s.Exact,
		}
		if r.Validate() != nil {
			return nil
		}
		rules = append(rules, r)
	}
	return slices.Clip(rules)
}
