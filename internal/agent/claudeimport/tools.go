package claudeimport

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/wildcard"
)

// The tools with which Claude Code, Codex and Gemini CLI do one kind of work. An allow
// names each of them, because the tool "*" with an effect would also cover shell
// commands: Edit(src/**) must not allow "rm src/a".
var (
	shellTools = []string{"Bash", "Monitor", "run_shell_command"}
	readTools  = []string{"Read", "Grep", "Glob", "LSP", "view_image", "read_file", "grep_search", "glob"}
	editTools  = []string{"Edit", "Write", "MultiEdit", "NotebookEdit", "apply_patch", "write_file", "replace"}
	fetchTools = []string{"WebFetch", "web_fetch"}
	agentTools = []string{"Agent", "Task"}
)

// A family is the tools that a rule for a whole tool of Claude Code is about.
type family struct {
	tools []string
	// related are further tools that can do the same work. Only a deny or an ask covers them.
	related []string
}

var families = map[string]family{
	"Bash":      {shellTools, []string{"exec_command", "shell_command", "write_stdin", "mcp__workspace__bash"}},
	"Read":      {readTools, []string{"LS", "NotebookRead", "list_directory", "read_many_files"}},
	"Grep":      {tools: []string{"Grep", "grep_search"}},
	"Glob":      {tools: []string{"Glob", "glob"}},
	"Edit":      {tools: editTools},
	"Write":     {[]string{"Write", "write_file"}, []string{"apply_patch"}},
	"WebFetch":  {fetchTools, []string{"mcp__workspace__web_fetch"}},
	"WebSearch": {tools: []string{"WebSearch", "google_web_search"}},
	"Agent":     {agentTools, []string{"collaborationspawn_agent", "invoke_agent"}},
	"Task":      {agentTools, []string{"collaborationspawn_agent", "invoke_agent"}},
}

const mcpPrefix = "mcp__"

// canonicalTool mends the letter case of a common tool's name, as in "bash(rm *)".
func canonicalTool(tool string) string {
	for name := range families {
		if strings.EqualFold(name, tool) {
			return name
		}
	}
	return tool
}

// forTools returns a copy of a rule for each tool.
func forTools(tools []string, rule grantbook.Rule) []grantbook.Rule {
	rules := make([]grantbook.Rule, len(tools))
	for i, tool := range tools {
		rules[i] = rule
		rules[i].Tool = tool
	}
	return rules
}

var builtInToolName = regexp.MustCompile(`^[A-Z]\w*$`)

func allowTool(tool string) translation {
	switch {
	case strings.HasPrefix(tool, mcpPrefix):
		return allowMCP(tool)
	case strings.Contains(tool, "*"):
		return inexpressible("Claude Code skips an allow with a wildcard in its tool, except after mcp__SERVER__")
	case !builtInToolName.MatchString(tool):
		return inexpressible("it names no tool of Claude Code")
	case tool == "Bash":
		// With an effect, an allow does not cover a call that leaves the sandbox.
		return exactly(forTools(shellTools, grantbook.Rule{Does: grantbook.Runs})...)
	case families[tool].tools != nil:
		return exactly(forTools(families[tool].tools, grantbook.Rule{})...)
	}
	return exactly(grantbook.Rule{Tool: tool})
}

func allowMCP(tool string) translation {
	server, name, hasName := strings.Cut(strings.TrimPrefix(tool, mcpPrefix), "__")
	switch {
	case server == "" || strings.Contains(server, "*"):
		return inexpressible("Claude Code skips an allow that does not name its MCP server")
	case !hasName:
		return exactly(grantbook.Rule{Tool: tool + "__*"})
	case strings.Contains(strings.TrimSuffix(name, "*"), "*"):
		return inexpressible(wildcardInsideTool)
	}
	return exactly(grantbook.Rule{Tool: tool})
}

const wildcardInsideTool = "a grant's tool can have a wildcard only at its end; name each tool"

func restrictTool(tool string) translation {
	if strings.Contains(strings.TrimSuffix(tool, "*"), "*") {
		return inexpressible(wildcardInsideTool)
	}
	tools := []string{tool}
	if strings.HasPrefix(tool, mcpPrefix) && !strings.HasSuffix(tool, "*") {
		// Even a name with a second "__" may be that of a whole server.
		tools = append(tools, tool+"__*")
	}
	for _, name := range slices.Sorted(maps.Keys(families)) {
		if tool != "*" && wildcard.Parse(tool).Matches(name) {
			tools = slices.Concat(tools, families[name].tools, families[name].related)
		}
	}
	return exactly(forTools(tools, grantbook.Rule{})...)
}

// mayLimit reports whether a rule of Claude Code for a tool, which may have wildcards,
// can be about the same calls as an allow.
func mayLimit(tool string, allow grantbook.Rule) bool {
	pattern := wildcard.Parse(tool)
	allowed := allow.Tool
	if allow.Command != "" {
		allowed = "Bash"
	}
	if prefix, isPrefix := strings.CutSuffix(allowed, "*"); isPrefix {
		return strings.HasPrefix(prefix, pattern.Prefix()) || strings.HasPrefix(pattern.Prefix(), prefix)
	}
	for name, family := range families {
		if pattern.Matches(name) && slices.Contains(family.tools, allowed) {
			return true
		}
	}
	// A deny of Read also stops edits.
	return pattern.Matches(allowed) || tool == "Read" && slices.Contains(editTools, allowed)
}
