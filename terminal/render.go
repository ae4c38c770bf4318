package terminal

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/present/tty"
	"github.com/grantbook/grantbook/internal/safe"
)

// The styles are parameters of the ANSI escape sequence that sets colours.
const (
	styleBold   = "1"
	styleDim    = "2"
	styleDanger = "1;37;41" // Bold white on red.
)

func (p *Prompt) styled(style, text string) string {
	if !p.useColor {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *Prompt) renderQuestion(q grantbook.Question, choices []choice) string {
	agent := cmp.Or(safe.Text(q.Agent), "An agent")
	title := p.styled(styleBold, agent+" wants to call "+safe.Word(q.Call.Tool))
	if q.Project != "" && q.Root != "" {
		title += " in " + safe.Word(q.Root) // It tells one worktree from another.
	}
	if q.Verdict.OnceOnly {
		title = p.styled(styleDanger, "!! DANGER !!") + " " + title
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\n%s\n", countBlanks(title))
	b.WriteString(renderArguments(q.Call.Arguments))
	fmt.Fprintf(&b, "  Why: %s\n", countBlanks(present.Reason(q.Verdict)))
	b.WriteString(renderOthers(q))
	labelWidth := 0
	for _, c := range choices {
		if c.showsRules() {
			labelWidth = max(labelWidth, len(c.label+":"), minLabelWidth)
		}
	}
	for _, c := range choices {
		b.WriteString(p.renderChoice(c, labelWidth))
	}
	return wrap(b.String(), tty.Width(p.out))
}

// renderOthers says how many more calls "always" would release, if any.
func renderOthers(q grantbook.Question) string {
	switch others := q.Calls - 1; {
	case others < 1 || q.Verdict.OnceOnly || len(q.Verdict.Suggested) == 0:
		return ""
	case others == 1:
		return "  \"Always\" also releases 1 other call that is waiting.\n"
	default:
		return fmt.Sprintf("  \"Always\" also releases %d other calls that are waiting.\n", others)
	}
}

// minLabelWidth keeps the rules in the same column from one question to the next.
const minLabelWidth = 15

// renderChoice shows a choice, with the rules that it would keep in a column.
func (p *Prompt) renderChoice(c choice, labelWidth int) string {
	key := p.styled(styleBold, "["+c.key+"]")
	if !c.showsRules() {
		return fmt.Sprintf("  %s %s\n", key, c.label)
	}
	var b strings.Builder
	prefix := fmt.Sprintf("%s %-*s", key, labelWidth, c.label+":")
	for _, rule := range c.answer.Rules {
		fmt.Fprintf(&b, "  %s %s\n", prefix, countBlanks(rule.String()))
		prefix = strings.Repeat(" ", len("[a] ")+labelWidth)
	}
	return b.String()
}

// fileTextKey matches the names of arguments that hold a file's text. Only these
// arguments are ever cut short.
var fileTextKey = regexp.MustCompile(`(?i)^(content|contents|file_?text|(old|new)_?(str|string|text|source))$`)

const maxFileText = 400

// renderArguments shows each argument on its own line. File text comes first, so
// that the command or the path ends up next to the choices.
func renderArguments(arguments []byte) string {
	var fileTexts, others strings.Builder
	err := jsonx.Members(arguments, func(m jsonx.Item) error {
		key, _ := jsonx.String(m.Key)
		text, isString := jsonx.String(m.Value)
		if !isString {
			text = string(m.Value)
		}
		label := countBlanks(safe.Word(key))
		if isString && fileTextKey.MatchString(key) {
			fmt.Fprintf(&fileTexts, "  %s: %s\n", label, renderFileText(text))
		} else {
			fmt.Fprintf(&others, "  %s: %s\n", label, renderValue(text))
		}
		return nil
	})
	if err != nil && !jsonx.Absent(arguments) {
		// The arguments are not a JSON object, so show them whole.
		return "  " + renderValue(string(arguments)) + "\n"
	}
	return fileTexts.String() + others.String()
}

func renderFileText(text string) string {
	if len(text) <= maxFileText {
		return renderValue(text)
	}
	start := strings.ToValidUTF8(text[:maxFileText], "")
	return fmt.Sprintf("%s … and %d more bytes", renderValue(start), len(text)-maxFileText)
}

// renderValue escapes text, replaces long runs of white space with their length,
// and marks every line after the first as a continuation.
func renderValue(text string) string {
	lines := strings.Split(countBlanks(text), "\n")
	for i, line := range lines {
		lines[i] = safe.Text(line)
	}
	return strings.Join(lines, "\n"+continuation)
}
