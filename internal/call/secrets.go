package call

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// Secrets are those in a call's shell lines. A command may get one from elsewhere in its line,
// as in "TOKEN=x; deploy $TOKEN", and its own words then do not tell that it is one.
type Secrets struct{ values []string }

// Secrets finds the call's secrets.
func (c *Call) Secrets() Secrets {
	// A short value would mask ordinary words, and many values would take too long.
	const minBytes, maxValues = 5, 64
	var s Secrets
	add := func(value string) {
		if len(value) >= minBytes && len(s.values) < maxValues && !slices.Contains(s.values, value) {
			s.values = append(s.values, value)
		}
	}
	var line *shell.Line
	for i := range c.Actions {
		if cmd := c.Actions[i].Shell; cmd == nil || cmd.Line == line {
			continue
		}
		line = c.Actions[i].Shell.Line
		for _, assignment := range line.Env {
			if name, value, _ := strings.Cut(assignment, "="); secrets.MaskValue(name, value) == secrets.Placeholder {
				add(value)
			}
		}
		sources := slices.Clone(line.WithoutProgram)
		for _, cmd := range line.Commands {
			sources = append(sources, cmd.Source)
		}
		text := strings.Join(slices.Compact(sources), " | ")
		for _, span := range secrets.Find(text) {
			add(text[span.Start:span.End])
		}
	}
	return s
}

// Mask masks one text of the call, such as a path or a URL.
func (s Secrets) Mask(text string) string { return s.maskValues(secrets.Mask(text)) }

func (s Secrets) maskValues(text string) string {
	for _, value := range s.values {
		text = strings.ReplaceAll(text, value, secrets.Placeholder)
	}
	return text
}

// MaskWords returns the text of each of a command's words, masked.
func (s Secrets) MaskWords(cmd *shell.Command) []string {
	words := make([]string, len(cmd.Words))
	for i, w := range cmd.Words {
		words[i] = w.Text
	}
	words = secrets.MaskWords(words)
	for i, word := range words {
		words[i] = s.maskValues(word)
	}
	return words
}

// Describe is Action.Describe without the secrets. They are masked before the description is
// cut short and escaped, after which they could not all be found.
func (s Secrets) Describe(a *Action) string {
	masked := *a
	if !a.IsCommand() || a.IsGuardedFile() {
		masked.URLs = slices.Clone(a.URLs)
		for i := range masked.URLs {
			masked.URLs[i].Text = s.Mask(masked.URLs[i].Text)
		}
		return s.Mask(masked.Describe())
	}
	cmd, facts := *a.Shell, *a.Shell.Command
	facts.Words = slices.Clone(facts.Words)
	for i, text := range s.MaskWords(a.Shell) {
		if w := &facts.Words[i]; text != w.Text {
			w.Text, w.Plain = text, min(len(text), w.Plain)
		}
	}
	cmd.Command, masked.Shell = &facts, &cmd
	return masked.Describe()
}
