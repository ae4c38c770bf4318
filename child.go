package grantbook

import (
	"errors"
	"fmt"

	"github.com/grantbook/grantbook/internal/judge"
)

// ChildOptions configures [Policy.NewChild], which copies what it needs.
type ChildOptions struct {
	// Agent names the agent in questions, grants and the log.
	Agent string
	// Roots are as in [PolicyOptions]; nil means the parent's. The child measures
	// relative rules and grants from them.
	Roots map[string]string
	// Project is as in [PolicyOptions]; empty means the parent's.
	Project string
	// Rules are further denies and asks. An allow is an error.
	Rules []Rule
	// Only holds allows. If it is not nil, an action that none of them covers is
	// denied. It allows nothing by itself.
	Only []Rule
}

// NewChild returns a Policy for another agent, whose rules are at least as strict as p's.
// It inherits the rules, OnAsk, Inbox, OnDecision and Logger, but not OnGrant, and needs no Close.
// Options may be nil. A bad rule is a [*RuleError].
//
// An ancestor's denies, asks, floor and Only hold twice: measured from the child's roots
// and project, and from the ancestor's own. Grants are measured from the child's alone.
func (p *Policy) NewChild(opts *ChildOptions) (*Policy, error) {
	if opts == nil {
		opts = &ChildOptions{}
	}
	rules, err := compileChildRules(opts.Rules)
	if err != nil {
		return nil, err
	}
	only, err := compileOnly(opts.Only)
	if err != nil {
		return nil, fmt.Errorf("in Only, %w", err)
	}
	static, problem := p.static.NewChild(judge.ChildSettings{Roots: opts.Roots, Project: opts.Project, Rules: rules, Only: only})
	if problem != nil {
		return nil, errors.New(problem.Sentence())
	}
	return p.childWith(opts.Agent, static), nil
}

// Child is [Policy.NewChild] for an agent that differs from p only in its name.
func (p *Policy) Child(agent string) *Policy { return p.childWith(agent, p.static.Child()) }

func (p *Policy) childWith(agent string, static *judge.Static) *Policy {
	child := *p
	child.agent, child.static, child.stopListening = agent, static, nil
	return &child
}
