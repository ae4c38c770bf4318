package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/grantbook/grantbook/fleet"
	"github.com/grantbook/grantbook/internal/cli/simulation"
)

// Fleet describes what a simulated fleet measured.
func Fleet(r simulation.Result) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s made %s in %s: %s allowed, %s denied\n\n",
		formatAmount(r.Agents, "agent"), formatAmount(r.Calls, "call"), formatDuration(r.Elapsed), formatCount(r.Allowed), formatCount(r.Denied))
	fmt.Fprintf(&b, "prompts  %s with one shared book", formatCount(r.Prompts))
	if r.PrivatePrompts != nil {
		fmt.Fprintf(&b, ", %s with a private book each", formatCount(*r.PrivatePrompts))
	}
	fmt.Fprintf(&b, "\nunblock  %s\n", formatLatency(r.Unblock, "answer to each waiting call"))
	fmt.Fprintf(&b, "fanout   %s\n", formatLatency(r.Fanout, "answer to each OnGrant"))
	if histogram := formatHistogram(r.Unblock); histogram != "" {
		b.WriteString("\nwaiting calls unblocked within\n" + histogram)
	}
	return b.String()
}

func formatLatency(l fleet.Latency, description string) string {
	if l.Count == 0 {
		return "nothing to measure"
	}
	return fmt.Sprintf("p50 %-7s p99 %-7s max %-7s (%s)",
		formatDuration(l.P50), formatDuration(l.P99), formatDuration(l.Max), description)
}

// formatHistogram draws one bar for each bucket. It returns "" if there are no samples.
func formatHistogram(l fleet.Latency) string {
	const maxBarWidth = 40
	largest := 0
	for _, bucket := range l.Histogram {
		largest = max(largest, bucket.Count)
	}
	if largest == 0 {
		return ""
	}
	var b strings.Builder
	for _, bucket := range l.Histogram {
		// Round up, so that a bucket with any samples has a visible bar.
		barWidth := (bucket.Count*maxBarWidth + largest - 1) / largest
		bar := strings.Repeat("#", barWidth)
		fmt.Fprintf(&b, "%8s  %-*s %s\n", formatDuration(bucket.UpTo), maxBarWidth, bar, formatCount(bucket.Count))
	}
	return b.String()
}

// formatDuration rounds d to three significant digits.
func formatDuration(d time.Duration) string {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

// formatAmount returns a count and its noun, such as "1 call" or "2 calls".
func formatAmount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return formatCount(n) + " " + noun
}

// formatCount separates thousands with commas.
func formatCount(n int) string {
	return message.NewPrinter(language.English).Sprintf("%d", n)
}

// Progress returns a function that keeps a terminal's current line up to date, and clears
// it at the end.
func Progress(terminal io.Writer, label string) func(done, total int) {
	return func(done, total int) {
		line := ""
		if done < total {
			line = fmt.Sprintf("%s: %s of %s calls", label, formatCount(done), formatCount(total))
		}
		_, _ = fmt.Fprintf(terminal, "\r%-60s\r", line) // The run goes on even if this fails.
	}
}
