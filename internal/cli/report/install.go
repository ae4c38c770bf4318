package report

import (
	"fmt"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
)

// Installed says what was put in an agent's settings file, and what the human must still do.
func Installed(path string, hook install.Hook, outcome install.Outcome, problems []string) string {
	headline := map[install.Outcome]string{
		install.Added: "Added the hook to", install.Updated: "Updated the hook in", install.Unchanged: "The hook is already in",
	}[outcome]
	program := hook.Kind.Program()
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s %s:\n\n    %s\n\n", program.Name, headline, safe.Text(path), safe.Text(hook.Line()))
	steps := ""
	if outcome != install.Unchanged {
		steps = program.Install.NextSteps
	}
	for _, problem := range problems {
		steps += "To do: " + safe.Text(problem) + "\n"
	}
	if steps != "" {
		b.WriteString(steps + "\n")
	}
	return b.String()
}

// ByHand says what to do about a settings file that cannot be written.
func ByHand(path string, unwritten *install.WriteError) string {
	if unwritten.ByHand == "" {
		return fmt.Sprintf("Remove by hand each hook in %s that runs grantbook.\n", safe.Text(path))
	}
	return fmt.Sprintf("Add this by hand to %s, or to whatever writes it, in place of any hook that runs grantbook:\n\n%s\n",
		safe.Text(path), unwritten.ByHand)
}

// ImportCommand says how to share the permissions in Claude Code's settings with every agent.
func ImportCommand(path string, dir home.Folder) string {
	return fmt.Sprintf("Claude Code's settings have permissions. To give them to every agent, run:\n\n    grantbook import %s > grants.json && %s grants.json\n\n",
		safe.Text(install.Quote(path)), safe.Text(dir.Command("add")))
}

// ReadyToOpen ends an install. It says who asks, and where the questions are answered.
func ReadyToOpen(dir home.Folder, ask home.Asking) string {
	return fmt.Sprintf("%s\nTo answer the questions, run:\n\n    %s\n", ask.Describe(), safe.Text(dir.Command("open")))
}

// Uninstalled says whether the hook was taken out of an agent's settings file.
func Uninstalled(path string, kind agent.Kind, removed bool) string {
	if !removed {
		return fmt.Sprintf("%s has no hook of grantbook.\n", safe.Text(path))
	}
	text := fmt.Sprintf("Removed the hook from %s.\n", safe.Text(path))
	if kind == agent.Gemini {
		text += "If you switched off Gemini CLI's own prompts, switch them on again.\n"
	}
	return text
}
