package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/grantbook/grantbook"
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
	if branch := present.Branch(&q); branch != "" {
		title += ", on " + branch
	}
	if q.Verdict.OnceOnly {
		title = p.styled(styleDanger, "!! DANGER !!") + " " + title
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\n%s\n", countBlanks(title))
	if q.Call.Label != "" {
		fmt.Fprintf(&b, "  Working on: %s\n", countBlanks(safe.Text(safe.Clip(q.Call.Label))))
	}
	b.WriteString(renderArguments(q))
	if q.Call.Dir != "" && q.Call.Dir != q.Root {
		fmt.Fprintf(&b, "  Runs in: %s\n", countBlanks(safe.Word(q.Call.Dir)))
	}
	for _, request := range present.SandboxRequests(q.About) {
		fmt.Fprintf(&b, "  Leaves its sandbox: %s\n", countBlanks(request))
	}
	for _, loss := range present.Losses(&q) {
		fmt.Fprintf(&b, "  %s: %s\n", loss.Verb, countBlanks(loss.Text))
	}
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

// renderOthers says how many more calls are in the group, if any. "Always" may release other groups too.
func renderOthers(q grantbook.Question) string {
	switch others := q.Calls - 1; {
	case others < 1 || q.Verdict.OnceOnly || len(q.Verdict.Suggested) == 0:
		return ""
	case others == 1:
		return "  \"Always\" also releases at least 1 other call that is waiting.\n"
	default:
		return fmt.Sprintf("  \"Always\" also releases at least %d other calls that are waiting.\n", others)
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
		fmt.Fprintf(&b, "  %s %s\n", prefix, countBlanks(present.Sentence(rule)))
		prefix = strings.Repeat(" ", len("[a] ")+labelWidth)
	}
	return b.String()
}

// renderArguments shows each argument on its own line. A file's text comes first, so
// that the path ends up next to the choices.
func renderArguments(q grantbook.Question) string {
	var changes, others strings.Builder
	for _, field := range present.Fields(q.Call, q.About) {
		if field.Kind == present.Change {
			fmt.Fprintf(&changes, "  %s: %s\n", countBlanks(field.Name), renderValue(field.Text+changeText(field.Change)))
		} else {
			fmt.Fprintf(&others, "  %s: %s\n", countBlanks(field.Name), renderValue(field.Text))
		}
	}
	return changes.String() + others.String()
}

// changeText returns a change's lines, each after a line break and its mark. Nothing
// else is ever cut short. Each run is cut by itself, so old text cannot hide the new.
func changeText(runs []present.Run) string {
	const maxRunBytes = 400
	var b strings.Builder
	for _, run := range runs {
		text := strings.Join(run.Lines, "\n"+run.Mark)
		if len(text) > maxRunBytes {
			text = fmt.Sprintf("%s … and %d more bytes", strings.ToValidUTF8(text[:maxRunBytes], ""), len(text)-maxRunBytes)
		}
		b.WriteString("\n" + run.Mark + text)
	}
	return b.String()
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
