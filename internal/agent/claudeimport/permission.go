package claudeimport

import (
	"regexp"
	"strings"
)

// A permission is a rule as Claude Code writes it: Tool or Tool(specifier).
type permission struct {
	tool         string
	specifier    string
	hasSpecifier bool
}

var permissionSyntax = regexp.MustCompile(`(?s)^([^\s()]+)(\((.*)\))?$`)

// Claude Code puts a backslash before each parenthesis and backslash when it saves a rule.
var specifierEscapes = strings.NewReplacer(`\(`, `(`, `\)`, `)`, `\\`, `\`)

func parsePermission(entry Entry) (permission, bool) {
	parts := permissionSyntax.FindStringSubmatch(strings.TrimSpace(entry.Text))
	if parts == nil || entry.IsNoText {
		return permission{}, false
	}
	return permission{tool: parts[1], hasSpecifier: parts[2] != "", specifier: specifierEscapes.Replace(parts[3])}, true
}

// isWholeTool reports whether the rule is about every call of its tool.
func (p permission) isWholeTool() bool {
	return p.specifier == "*" || strings.TrimSpace(p.specifier) == ""
}

func (p permission) isMCP() bool { return strings.HasPrefix(p.tool, mcpPrefix) }

var parameterSyntax = regexp.MustCompile(`(?s)^\s*([\w-]+)\s*:\s*(\S.*?)\s*$`)

// parameter splits a specifier of the form key:value, which only a deny or an ask can have.
func (p permission) parameter() (key, value string, ok bool) {
	parts := parameterSyntax.FindStringSubmatch(p.specifier)
	if parts == nil {
		return "", "", false
	}
	return parts[1], parts[2], true
}

// cutOpenEnd removes the " *" or ":*" that lets any arguments follow a command or a skill.
func cutOpenEnd(pattern string) (rest string, isOpen bool) {
	pattern = strings.TrimSpace(pattern)
	if strings.HasSuffix(pattern, " *") || strings.HasSuffix(pattern, ":*") {
		return strings.TrimSpace(pattern[:len(pattern)-len(" *")]), true
	}
	return pattern, false
}
