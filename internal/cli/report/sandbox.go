package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/agent/sandbox"
	"github.com/grantbook/grantbook/internal/safe"
)

// Sandboxed says where a sandbox was set up, what will fail inside it, and what it does not cover.
func Sandboxed(kind agent.Kind, result sandbox.Result, found sandbox.Findings) string {
	headline := map[install.Outcome]string{
		install.Added: "Switched the sandbox on in", install.Updated: "Updated the sandbox in", install.Unchanged: "The sandbox is up to date in",
	}[result.Outcome]
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s %s. It holds from the agent's next start.\n\n", kind.Program().Name, headline, safe.Text(result.Path))
	list := func(title string, items []string) {
		if len(items) == 0 {
			return
		}
		b.WriteString(title + "\n")
		for _, item := range items {
			b.WriteString("- " + safe.Text(item) + "\n")
		}
		b.WriteString("\n")
	}
	list("It is set up for these repositories:", result.Repositories)
	list("What it breaks:", result.Breaks)
	list("A sandbox cannot express these denies, so only the hook enforces them:", result.HookOnly)
	list("To do:", slices.Concat(found.Problems, found.Hints))
	return b.String()
}

// Unsandboxed says from which file the settings of a sandbox were taken, or with "" that there were none.
func Unsandboxed(kind agent.Kind, path string) string {
	if path == "" {
		return fmt.Sprintf("%s has no sandbox that grantbook set up.\n", kind.Program().Name)
	}
	return fmt.Sprintf("Removed grantbook's settings for the sandbox from %s.\n", safe.Text(path))
}
