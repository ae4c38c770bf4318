package claudeimport

import (
	"errors"
	"strings"

	"github.com/grantbook/grantbook"
)

// A translation is what one rule of Claude Code becomes. It has no rules if the
// original cannot be expressed.
type translation struct {
	rules []grantbook.Rule // without decision, project and note
	// reason says why there are no rules, or how they differ from the original.
	reason string
	// isIdle says that the original has no rules because it stops no call of an agent.
	isIdle bool
}

func exactly(rules ...grantbook.Rule) translation { return translation{rules: rules} }

func roughly(reason string, rules ...grantbook.Rule) translation {
	return translation{rules: rules, reason: reason}
}

func inexpressible(reason string) translation { return translation{reason: reason} }

// translate returns complete and valid rules for an entry, or none at all.
func (c *converter) translate(entry Entry) translation {
	p, ok := parsePermission(entry)
	if !ok {
		return inexpressible("it is not a text of the form Tool or Tool(specifier)")
	}
	var t translation
	if entry.Decision == grantbook.Allow {
		t = c.allow(p)
	} else {
		t = c.restrict(p)
	}
	for i := range t.rules {
		t.rules[i].Decision = entry.Decision
		t.rules[i].Project = c.Project
		err := t.rules[i].Validate()
		if problem, ok := errors.AsType[*grantbook.RuleError](err); ok {
			return inexpressible("a grant cannot hold it: " + problem.Field + " " + problem.Hint)
		}
	}
	return t
}

func (c *converter) allow(p permission) translation {
	switch {
	case p.hasSpecifier && strings.TrimSpace(p.specifier) == "":
		return inexpressible("its parentheses are empty")
	case p.isMCP() && p.hasSpecifier:
		return inexpressible("Claude Code skips a rule for an MCP tool that has parentheses")
	case p.isWholeTool():
		return allowTool(p.tool)
	}
	switch p.tool {
	case "Bash":
		return c.allowCommand(p.specifier)
	case "Read":
		return c.allowPath(p.specifier, readTools)
	case "Edit":
		return c.allowPath(p.specifier, editTools)
	case "Write", "MultiEdit", "NotebookEdit", "Glob", "Grep":
		return inexpressible("Claude Code matches a path only in a rule for Read or Edit")
	case "WebFetch":
		return allowDomain(p.specifier)
	case "Agent", "Task":
		return allowAgent(p.specifier)
	case "Skill":
		return allowSkill(p.specifier)
	case "PowerShell":
		return inexpressible("grantbook cannot read PowerShell")
	}
	return inexpressible("this tool takes no specifier that grantbook knows")
}

// restrict translates a deny or an ask. Where Claude Code ignores a rule whose intent is
// plain, such as Write(path), the grant does what was meant.
func (c *converter) restrict(p permission) translation {
	p.tool = canonicalTool(p.tool)
	switch {
	case p.tool == "Cd":
		return translation{isIdle: true, reason: "it is about the /cd that you type, which is no call of an agent"}
	case p.isWholeTool():
		return restrictTool(p.tool)
	}
	key, value, isParameter := p.parameter()
	if isParameter && key == primaryParameters[p.tool] && value != "*" {
		p.specifier, isParameter = value, false
	}
	t, hasOwnSyntax := c.restrictSpecifier(p)
	switch {
	case isParameter && !hasOwnSyntax:
		return restrictParameter(p.tool, key, value)
	case isParameter && takesParameter(p.tool, key):
		// Bash(timeout:*) names both a program and a parameter, so the grants cover both.
		both := restrictParameter(p.tool, key, value)
		both.rules = append(both.rules, t.rules...)
		return both
	}
	return t
}

// restrictSpecifier reads a specifier in its tool's own syntax, and reports whether the tool has one.
func (c *converter) restrictSpecifier(p permission) (translation, bool) {
	switch p.tool {
	case "Bash", "Monitor":
		return restrictCommand(p.specifier), true
	case "Read", "Glob", "Grep", "LS", "LSP", "NotebookRead":
		return c.restrictPath(p.specifier, grantbook.Reads), true
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return c.restrictPath(p.specifier, grantbook.Edits), true
	case "WebFetch":
		return restrictDomain(p.specifier), true
	case "Agent", "Task":
		return restrictAgent(p.specifier), true
	case "Skill":
		return restrictSkill(p.specifier), true
	case "PowerShell":
		return roughly("grantbook cannot read PowerShell, so it covers every command", grantbook.Rule{Tool: p.tool}), true
	}
	return inexpressible("this tool takes no specifier that grantbook knows"), false
}
