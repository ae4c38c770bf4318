package report

import (
	"fmt"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
)

// Installed says what was put in an agent's settings file, and what the human does next.
func Installed(path string, hook install.Hook, outcome install.Outcome, dir home.Folder) string {
	headline := "Added the hook to %s:"
	if !outcome.Changed {
		headline = "The hook is already in %s:"
	}
	var b strings.Builder
	fmt.Fprintf(&b, headline+"\n\n    %s\n\n", safe.Text(path), safe.Text(hook.Line()))
	b.WriteString(hook.Kind.Program().Install.NextSteps)
	fmt.Fprintf(&b, "\nTo answer its questions, run:\n\n    %s\n\n", safe.Text(dir.Command("serve")))
	b.WriteString("The page shows when each agent was last heard from. Look there after the first call.\n")
	return b.String()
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
