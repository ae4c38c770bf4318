package terminal

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/safe"
)

const (
	bold   = "1"
	dim    = "2"
	danger = "1;37;41"
)

func (p *Prompt) paint(style, text string) string {
	if !p.color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *Prompt) render(q grantbook.Question, choices []choice) string {
	var b strings.Builder
	title := p.paint(bold, cmp.Or(safe.Text(q.Agent), "An agent")+" wants to call "+safe.Word(q.Call.Tool))
	if q.Verdict.OnceOnly {
		title = p.paint(danger, "!! DANGER !!") + " " + title
	}
	fmt.Fprintf(&b, "\n%s\n%s  Why: %s\n", title, arguments(q.Call), why(q.Verdict))
	for _, c := range choices {
		key := p.paint(bold, "["+c.key+"]")
		if len(c.answer.Rules) == 0 || c.followUp != "" {
			fmt.Fprintf(&b, "  %s %s\n", key, c.label)
			continue
		}
		lead := fmt.Sprintf("%s %-15s", key, c.label+":")
		for _, rule := range c.answer.Rules {
			fmt.Fprintf(&b, "  %s %s\n", lead, rule)
			lead = fmt.Sprintf("%19s", "")
		}
	}
	return b.String()
}

func why(v grantbook.Verdict) string {
	text := "no rule or grant covers " + cmp.Or(safe.Text(v.Part), "this call")
	if v.Rule != nil {
		text = fmt.Sprintf(`the %s "%s" asks`, v.Source, v.Rule)
		if v.Source == grantbook.SourceFloor {
			text = "the danger floor asks"
		}
		if v.Part != "" {
			text += " about " + safe.Text(v.Part)
		}
		if v.Rule.Note != "" {
			text += ": " + safe.Text(v.Rule.Note)
		}
	}
	if v.Hint != "" && v.Source != grantbook.SourceFloor { // the floor's hint is for the model alone
		text += " (" + safe.Text(v.Hint) + ")"
	}
	return text
}

// bodies are the arguments that hold a file's text. Only these are ever cut.
var bodies = regexp.MustCompile(`(?i)^(content|contents|file_?text|(old|new)_?(str|string|text|source))$`)

const bodyLimit = 400

// arguments shows one argument a line. Bodies come first, so that a command or
// a path is what stands next to the choices.
func arguments(c grantbook.Call) string {
	var first, last strings.Builder
	err := rawjson.Members(c.Arguments, func(m rawjson.Item) error {
		key, _ := rawjson.String(m.Key)
		text, isText := rawjson.String(m.Value)
		if !isText {
			text = string(m.Value)
		}
		to, cut := &last, ""
		if isText && bodies.MatchString(key) {
			if to = &first; len(text) > bodyLimit {
				text, cut = strings.ToValidUTF8(text[:bodyLimit], ""), fmt.Sprintf(" … and %d more bytes", len(text)-bodyLimit)
			}
		}
		fmt.Fprintf(to, "  %s: %s%s\n", safe.Word(key), show(text), cut)
		return nil
	})
	if err != nil && !rawjson.Absent(c.Arguments) {
		return "  " + show(string(c.Arguments)) + "\n"
	}
	return first.String() + last.String()
}

// padding is a run of blanks that could push text off the screen, or start a
// row that passes for ours.
var padding = regexp.MustCompile(`[ \t\n]{24,}`)

// show escapes a value, and puts each further line of it behind a bar.
func show(text string) string {
	text = padding.ReplaceAllStringFunc(text, func(run string) string {
		counted := fmt.Sprintf("‹%d blanks›", len(run))
		if strings.Contains(run, "\n") {
			return "\n" + counted
		}
		return counted
	})
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = safe.Text(line)
	}
	return strings.Join(lines, "\n    | ")
}
