package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/grantbook/grantbook/fleet"
)

func (o outcome) summary() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s agents made %s calls in %s: %s allowed, %s denied\n\n",
		number(o.Agents), number(o.Calls), short(o.Elapsed), number(o.Allowed), number(o.Denied))
	fmt.Fprintf(&b, "prompts  %s with one shared book", number(o.Prompts))
	if o.PrivatePrompts != nil {
		fmt.Fprintf(&b, ", %s with a private book each", number(*o.PrivatePrompts))
	}
	fmt.Fprintf(&b, "\nunblock  %s\n", latency(o.Unblock, "answer to each waiting call"))
	fmt.Fprintf(&b, "fanout   %s\n", latency(o.Fanout, "answer to each OnGrant"))
	most := 0
	for _, bucket := range o.Unblock.Histogram {
		most = max(most, bucket.Count)
	}
	if most > 0 {
		b.WriteString("\nwaiting calls unblocked within\n")
	}
	const width = 40
	for _, bucket := range o.Unblock.Histogram {
		bar := strings.Repeat("#", (bucket.Count*width+most-1)/most)
		fmt.Fprintf(&b, "%8s  %-*s %s\n", short(bucket.UpTo), width, bar, number(bucket.Count))
	}
	return b.String()
}

func latency(l fleet.Latency, what string) string {
	if l.Count == 0 {
		return "nothing to measure"
	}
	return fmt.Sprintf("p50 %-7s p99 %-7s max %-7s (%s)", short(l.P50), short(l.P99), short(l.Max), what)
}

// short rounds a duration to three digits.
func short(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

func number(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
