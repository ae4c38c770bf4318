// Package duration reads how long a grant lasts, the same way wherever a person types it.
package duration

import (
	"strconv"
	"strings"
	"time"
)

// Parse is like time.ParseDuration, but also accepts whole days, such as "7d". It
// reports whether text is a positive duration.
func Parse(text string) (time.Duration, bool) {
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		days, err := strconv.ParseInt(number, 10, 16) // More bits could overflow a Duration.
		return time.Duration(days) * 24 * time.Hour, err == nil && days > 0
	}
	d, err := time.ParseDuration(text)
	return d, err == nil && d > 0
}
