// Package report writes what the command prints. All text from outside is escaped.
package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// Verdict describes the verdict on a call, and then the verdict on each of its actions.
func Verdict(call grantbook.Call, v grantbook.Verdict, actions []grantbook.Verdict) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s\n", strings.ToUpper(decisionLabel(v)), safe.Word(safe.Clip(call.Tool)))
	for _, a := range actions {
		part := cmp.Or(a.Part, "the call")
		fmt.Fprintf(&b, "  %-9s %s: %s\n", decisionLabel(a), part, verdictReason(a))
		if a.Hint != "" {
			fmt.Fprintf(&b, "  %-9s %s\n", "", a.Hint)
		}
	}
	for _, line := range alwaysKeeps(v) {
		b.WriteString("  " + line + "\n")
	}
	return b.String()
}

// alwaysKeeps says what "always" would keep, if that can be the answer.
func alwaysKeeps(v grantbook.Verdict) (lines []string) {
	if v.Decision != grantbook.Ask || v.OnceOnly {
		return nil
	}
	if len(v.Suggested) == 0 {
		return []string{`"always" would keep nothing: no narrow rule covers this call`}
	}
	for _, rule := range v.Suggested {
		lines = append(lines, `"always" would keep: `+rule.String())
	}
	return lines
}

// VerdictJSON is one line of the output of "check --json".
type VerdictJSON struct {
	Decision  grantbook.Decision `json:"decision"`
	Source    grantbook.Source   `json:"source"`
	Rule      *grantbook.Rule    `json:"rule"`
	Suggested []grantbook.Rule   `json:"suggested"`
	OnceOnly  bool               `json:"once_only"`
	Message   string             `json:"message"`
}

// NewVerdictJSON returns the line for a verdict.
func NewVerdictJSON(v grantbook.Verdict) VerdictJSON {
	suggested := append([]grantbook.Rule{}, v.Suggested...) // None is [] and not null.
	return VerdictJSON{v.Decision, v.Source, v.Rule, suggested, v.OnceOnly, v.String()}
}

func decisionLabel(v grantbook.Verdict) string {
	if v.OnceOnly {
		return "ask-once"
	}
	return string(v.Decision)
}

func verdictReason(v grantbook.Verdict) string {
	var text string
	switch {
	case v.Source == grantbook.SourceMalformed:
		return "it is malformed: " + safe.Text(v.Message)
	case v.Rule == nil:
		return cmp.Or(safe.Text(v.Message), "no rule or grant covers it")
	case v.Source == grantbook.SourceFloor:
		text = "the danger floor"
	case v.Decision == grantbook.Ask && v.Rule.Decision == grantbook.Deny:
		text = fmt.Sprintf(`the %s "%s" may apply`, v.Source, v.Rule)
	default:
		text = fmt.Sprintf(`the %s "%s"`, v.Source, v.Rule)
	}
	if v.Rule.Note != "" {
		text += " (" + safe.Text(v.Rule.Note) + ")"
	}
	return text
}
