package status

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
)

// Text returns the report for a person, escaped.
func (r Report) Text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(name, value string) { _, _ = fmt.Fprintf(table, "%s\t%s\n", name, safe.Text(value)) }
	row("Folder", string(r.Dir))
	row("Server", r.describeServer())
	row("Waiting", r.describeWaiting())
	for _, a := range r.Agents {
		if a.IsFound || a.IsHooked || !a.LastHeard.IsZero() {
			row(a.Kind.Program().Name, a.describe(r.Dir))
		}
	}
	_ = table.Flush() // Writing to a Builder cannot fail.

	text.WriteString("\n" + r.Ask.Describe() + "\n")
	for _, hint := range r.Hints {
		text.WriteString(safe.Text(hint) + "\n")
	}
	if len(r.Problems) == 0 {
		return text.String() + "\nNo problem was found.\n"
	}
	text.WriteString("\nProblems:\n")
	for _, problem := range r.Problems {
		text.WriteString("- " + safe.Text(problem) + "\n")
	}
	return text.String()
}

func (r Report) describeServer() string {
	s := r.Server
	switch {
	case !s.IsRunning:
		return "not running; the next call starts it, and so does `" + r.Dir.Command("open") + "`"
	case s.PID == 0:
		return "running, but see below"
	case s.InForeground:
		return fmt.Sprintf("running in a terminal as process %d, at %s", s.PID, s.URL)
	case s.IsWatched:
		return fmt.Sprintf("running as process %d, at %s; somebody is watching", s.PID, s.URL)
	}
	return fmt.Sprintf("running as process %d, at %s; nobody is watching", s.PID, s.URL)
}

func (r Report) describeWaiting() string {
	if r.Waiting == 0 {
		return "nothing"
	}
	return fmt.Sprintf("%s, in %s; answer with `%s`", count(r.Waiting, "call"), count(r.Questions, "question"), r.Dir.Command("open"))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (a Agent) describe(dir home.Folder) string {
	heard := "not heard from yet"
	if !a.LastHeard.IsZero() {
		heard = "last heard " + a.LastHeard.Local().Format(time.DateTime)
	}
	switch {
	case a.IsHooked:
		return "hooked in " + a.Settings + "; " + heard
	case a.LastHeard.IsZero():
		return "not hooked; `" + dir.Command("install "+string(a.Kind)) + "` would hook it"
	}
	return "not hooked in " + a.Settings + "; " + heard
}
