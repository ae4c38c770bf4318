package display

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/safe"
)

// sandboxKeys are the arguments with which a call asks to leave or widen its
// agent's sandbox. A test keeps them in step with those that the book reads.
var sandboxKeys = []string{
	"dangerouslyDisableSandbox", "sandbox_permissions", "with_escalated_permissions", "allowed_domains",
}

// staysInside are the values of those arguments that ask for nothing.
var staysInside = []string{`null`, `false`, `""`, `[]`, `"use_default"`}

// SandboxRequests returns each argument, as "key: value", with which a call or one
// in its batch asks to leave its sandbox.
func SandboxRequests(tool string, arguments []byte) []string {
	return appendSandboxRequests([]string{}, tool, arguments, 0)
}

func appendSandboxRequests(requests []string, tool string, arguments []byte, depth int) []string {
	members, _ := membersOf(arguments)
	for _, m := range members {
		if isSandboxKey(tool, m.key) && !slices.Contains(staysInside, compact(m.value)) {
			requests = append(requests, safe.Text(m.key+": "+compact(m.value)))
		}
		if !strings.EqualFold(m.key, "tool_calls") || depth == maxDepth {
			continue
		}
		for _, inner := range elementsOf(m.value) {
			innerTool, parameters := batchedCall(inner)
			requests = appendSandboxRequests(requests, innerTool, parameters, depth+1)
		}
	}
	return requests
}

func isSandboxKey(tool, key string) bool {
	switch {
	case tool == "request_permissions":
		return strings.EqualFold(key, "permissions")
	case tool == "WebSearch" && key == "allowed_domains":
		return false // Here it only narrows the search.
	default:
		return slices.ContainsFunc(sandboxKeys, func(known string) bool { return strings.EqualFold(key, known) })
	}
}

func batchedCall(entry []byte) (tool string, parameters []byte) {
	members, _ := membersOf(entry)
	for _, m := range members {
		switch strings.ToLower(m.key) {
		case "tool":
			tool, _ = stringOf(m.value)
		case "parameters":
			parameters = m.value
		}
	}
	return tool, parameters
}
