package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/safe"
)

// Decision returns a line for an entry of the history. Unless the call was allowed, indented
// lines follow: what the agent was told, and each part of a call that has several.
func Decision(e history.Entry) string {
	project := "-"
	if e.Project != "" {
		project = filepath.Base(e.Project)
	}
	lines := []string{fmt.Sprintf("%s  %-10s  %-15s  %s  %s  %s",
		e.Time.Local().Format(time.DateTime), e.Decision, cmp.Or(e.Agent, "-"), project, cmp.Or(e.Tool, "-"), e.Subject)}
	switch e.Decision {
	case history.Allow:
		lines[0] += allowedBy(e)
	case history.NoOpinion:
	default:
		if why := cmp.Or(e.Reason, e.Error); why != "" {
			lines = append(lines, "    "+why)
		}
		if len(e.Parts) > 1 {
			for _, part := range e.Parts {
				lines = append(lines, fmt.Sprintf("    %-5s  %s%s", part.Decision, part.Part, decidedBy(part)))
			}
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(safe.Text(line), " ") + "\n"
	}
	return strings.Join(lines, "")
}

func allowedBy(e history.Entry) string {
	var by []string
	if e.By != "" {
		by = append(by, "answered by "+e.By)
	}
	for _, id := range e.Grants {
		by = append(by, "grant "+id)
	}
	if len(by) == 0 {
		return ""
	}
	return "  (" + strings.Join(by, ", ") + ")"
}

func decidedBy(part history.Part) string {
	switch {
	case part.Grant != "":
		return "  (grant " + part.Grant + ": " + part.Rule + ")"
	case part.Rule != "":
		return "  (" + part.Rule + ")"
	}
	return ""
}
