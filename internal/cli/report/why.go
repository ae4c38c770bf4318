package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/cli/check"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
)

// Why tells a person how each part of a shell line is judged, and what then happens.
func Why(e *check.Explanation, asking home.Asking) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s\nin the project %s\n", strings.ToUpper(decisionLabel(e.Verdict)), safe.Text(safe.Clip(e.Line)), safe.Word(e.Project))
	for _, part := range e.Parts {
		fmt.Fprintf(&b, "\n%s\n", cmp.Or(part.Part, "the line"))
		row := func(label, text string) {
			if text != "" {
				fmt.Fprintf(&b, "  %-9s %s\n", label, text)
			}
		}
		row(decisionLabel(part.Verdict), verdictReason(part.Verdict))
		for _, deed := range deeds(part.Actions) {
			row("does", deed)
		}
		row("hint", safe.Text(part.Hint))
		row("to change", remedy(part, e))
	}
	b.WriteString("\n" + consequence(e, asking) + "\n")
	for _, line := range alwaysKeeps(e.Verdict) {
		b.WriteString(line + "\n")
	}
	return b.String()
}

// deeds has a line for each effect of a command, with its paths.
func deeds(actions []call.Action) (lines []string) {
	var verbs []string
	targets := map[string][]string{}
	for i := range actions {
		a := &actions[i]
		verb := verbOf(a)
		if !slices.Contains(verbs, verb) {
			verbs = append(verbs, verb)
		}
		for _, target := range targetsOf(a) {
			if !slices.Contains(targets[verb], target) {
				targets[verb] = append(targets[verb], target)
			}
		}
	}
	const maxShown = 8
	for _, verb := range verbs {
		shown := targets[verb]
		if len(shown) > maxShown {
			shown = append(shown[:maxShown], fmt.Sprintf("and %d more", len(shown)-maxShown))
		}
		lines = append(lines, strings.TrimSpace(verb+" "+strings.Join(shown, ", ")))
	}
	return lines
}

// verbOf starts with the action's effect, as a rule's "does" has it.
func verbOf(a *call.Action) string {
	switch {
	case a.Shell != nil && a.Shell.Kind == shell.Unreadable:
		return "run: it cannot be read, and may do anything"
	case a.ChangesFiles || a.Effect == catalog.Runs && !a.IsCommand():
		return "run: it changes"
	case a.Effect == catalog.Runs && len(a.Touched) > 0:
		return "run: it may do anything, and starts in"
	case a.Effect == catalog.Runs:
		return "run: it may do anything"
	case a.Effect == catalog.Edits:
		return "edit"
	case len(targetsOf(a)) > 0:
		return "read"
	case a.Reach == catalog.Service:
		return "read: it asks a service"
	}
	return "read: it touches no file"
}

func targetsOf(a *call.Action) (targets []string) {
	if a.Shell != nil && a.Shell.Kind == shell.Unreadable {
		return nil
	}
	for _, p := range a.Touched {
		target := safe.Word(safe.Clip(p.String()))
		if p.Kind == paths.Unreadable {
			target += " (not known for certain)"
		}
		targets = append(targets, target)
	}
	if a.Reach == catalog.Service {
		for _, u := range a.URLs {
			targets = append(targets, safe.Word(safe.Clip(u.Text)))
		}
	}
	return targets
}

// remedy says how a person changes the verdict on a part.
func remedy(part check.Part, e *check.Explanation) string {
	offersAlways := e.Verdict.Decision == grantbook.Ask && !e.Verdict.OnceOnly && len(e.Verdict.Suggested) > 0
	switch {
	case part.Decision == grantbook.Ask && part.Source != grantbook.SourceFloor && part.Rule != nil && part.Rule.Decision == grantbook.Deny:
		return "write it so that the deny can be checked, or answer it each time"
	case part.GrantID != "":
		return safe.Text(e.Folder.Command("revoke") + " " + part.GrantID)
	case part.File != "":
		return "edit " + safe.Word(part.File)
	case part.Source == grantbook.SourceFloor && part.Decision == grantbook.Deny:
		return "no grant can allow this; if it is needed, run it yourself"
	case part.OnceOnly:
		return "no grant can allow this; answer it each time"
	case part.Decision == grantbook.Ask && offersAlways:
		return `answer "always" or "never" on the page, or use ` + safe.Text(e.Folder.Command("add"))
	case part.Decision == grantbook.Ask:
		return "write a rule for it with " + safe.Text(e.Folder.Command("add"))
	}
	return ""
}

// consequence says what becomes of the line when an agent sends it.
func consequence(e *check.Explanation, asking home.Asking) string {
	onThePage := "You answer on the page: " + safe.Text(e.Folder.Command("open")) + "\nWhile nobody watches it, Claude Code prompts you itself, and other agents are refused."
	isAskedByName := func(p check.Part) bool { return p.Decision == grantbook.Ask && p.Source != grantbook.SourceDefault }
	switch {
	case e.Verdict.Decision == grantbook.Allow:
		return "grantbook lets the line run without a question."
	case e.Verdict.Decision == grantbook.Deny:
		return "The line is refused, and the agent is told: " + e.Verdict.String()
	case slices.ContainsFunc(e.Parts, isAskedByName):
		return "grantbook asks about this line, whatever the agent's own rules say.\n" + onThePage
	case asking == home.AskEverything:
		return `grantbook asks about this line, because it is set to "ask": "everything".` + "\n" + onThePage
	}
	return "grantbook has no opinion, so the agent's own rules and mode decide.\nIf the agent would prompt, the question comes to the page while that is open.\n" +
		"Gemini CLI is the exception: there grantbook asks."
}
