package claudeimport

import (
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// This file has the specifiers that are neither commands nor paths.

func allowDomain(specifier string) translation {
	host, isDomain := strings.CutPrefix(specifier, "domain:")
	switch {
	case !isDomain || host == "":
		return inexpressible(`Claude Code matches a fetch only by "domain:" and a host`)
	case host == "*":
		return allowTool("WebFetch")
	case strings.Contains(strings.TrimPrefix(host, "*."), "*"):
		return inexpressible(`a grant's host can have a wildcard only as a leading "*."`)
	}
	return exactly(forTools(fetchTools, grantbook.Rule{Host: host})...)
}

func restrictDomain(specifier string) translation {
	written := strings.TrimSpace(strings.TrimPrefix(specifier, "domain:"))
	host := hostIn(written)
	lastStar := strings.LastIndex(host, "*")
	_, parent, _ := strings.Cut(host[lastStar+1:], ".")
	switch {
	case host == "*":
		return restrictTool("WebFetch")
	case lastStar < 0 && host != written:
		return roughly("it covers the whole host", grantbook.Rule{Tool: "*", Host: host})
	case lastStar < 0 || written == "*."+parent:
		return exactly(grantbook.Rule{Tool: "*", Host: host})
	case parent != "":
		return roughly("it covers every subdomain of "+parent, grantbook.Rule{Tool: "*", Host: "*." + parent})
	}
	inURL := "*" + strings.TrimSuffix(host, ".") + "*"
	return roughly("it covers that text anywhere in a URL",
		grantbook.Rule{Tool: "*", Where: map[string]string{"url": inURL}},
		grantbook.Rule{Tool: "web_fetch", Where: map[string]string{"prompt": inURL}})
}

// hostIn removes the scheme, port and path that people add to a domain.
func hostIn(text string) string {
	if _, rest, hasScheme := strings.Cut(text, "://"); hasScheme {
		text = rest
	}
	text, _, _ = strings.Cut(text, "/")
	if strings.Count(text, ":") == 1 { // An IPv6 address has more colons.
		text, _, _ = strings.Cut(text, ":")
	}
	if text == "" {
		return "*"
	}
	return text
}

func allowAgent(name string) translation {
	if strings.Contains(name, "*") {
		return inexpressible("Claude Code matches a sub-agent only by its whole name")
	}
	return exactly(forTools(agentTools, grantbook.Rule{Where: map[string]string{"subagent_type": name}})...)
}

func restrictAgent(name string) translation {
	rule := grantbook.Rule{Tool: "*", Where: map[string]string{"subagent_type": strings.TrimSpace(name)}}
	if rule.Where["subagent_type"] == "general-purpose" {
		// A call that names no type gets this one. With a tool's own name, a deny fires on a lacking argument.
		return exactly(forTools(agentTools, rule)...)
	}
	return exactly(rule)
}

func allowSkill(specifier string) translation {
	name, _ := cutOpenEnd(specifier)
	if name == "" || strings.Contains(name, "*") {
		return inexpressible("Claude Code matches a skill only by its name, with or without arguments")
	}
	return exactly(grantbook.Rule{Tool: "Skill", Where: map[string]string{"skill": name}})
}

// restrictSkill also covers the name after a slash or a namespace, as in "apps/web:deploy".
func restrictSkill(specifier string) translation {
	name, isOpen := cutOpenEnd(strings.TrimPrefix(strings.TrimSpace(specifier), "skill:"))
	name = strings.TrimPrefix(name, "/")
	if isOpen {
		name += "*"
	}
	var rules []grantbook.Rule
	for _, before := range []string{"", "/", "*:"} {
		rules = append(rules, grantbook.Rule{Tool: "Skill", Where: map[string]string{"skill": before + name}})
	}
	return exactly(rules...)
}

// primaryParameters are the keys that a tool's own specifier is about. Claude Code ignores
// Bash(command:rm *), and the grant is that of Bash(rm *).
var primaryParameters = map[string]string{
	"Bash": "command", "Read": "file_path", "Edit": "file_path", "Write": "file_path",
	"Grep": "path", "Glob": "path", "NotebookEdit": "notebook_path", "WebFetch": "url",
}

// otherParameters are the remaining keys of the tools whose own specifiers may have a colon too.
var otherParameters = map[string]string{
	"Bash":         "description timeout run_in_background dangerouslyDisableSandbox",
	"Monitor":      "description timeout_ms persistent",
	"Read":         "offset limit pages",
	"Edit":         "old_string new_string replace_all",
	"Write":        "content",
	"NotebookEdit": "cell_id new_source cell_type edit_mode",
	"Glob":         "pattern",
	"Grep":         "pattern glob output_mode type head_limit offset multiline context -A -B -C -i -n -o",
	"LSP":          "operation line character",
	"WebFetch":     "prompt",
	"Skill":        "args",
}

func takesParameter(tool, key string) bool {
	// The parameters of Agent change often, and to cover a key that it lacks costs nothing.
	return tool == "Agent" || tool == "Task" || catalog.Has(otherParameters[tool], key)
}

// restrictParameter translates Tool(key:value). Claude Code passes a call that lacks the
// key. A deny does that only if its tool is "*".
func restrictParameter(tool, key, value string) translation {
	rule := grantbook.Rule{Tool: "*", Where: map[string]string{key: widenBackslashes(value)}}
	switch {
	case tool == "Bash":
		rule.Command = "*"
		return exactly(rule)
	case strings.HasPrefix(tool, mcpPrefix):
		return roughly("it also covers a call that lacks that argument", forTools([]string{tool}, rule)...)
	}
	return roughly("it covers every tool that is given that argument", rule)
}

// widenBackslashes turns backslashes into wildcards, so that none escapes a star after it.
func widenBackslashes(pattern string) string { return strings.ReplaceAll(pattern, `\`, "*") }
