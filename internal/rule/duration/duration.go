// Package duration reads how long a grant lasts, the same way wherever a person types it.
package duration

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// units has the names of each unit. A month has no fixed length, and so is not one.
var units = map[time.Duration]string{
	time.Nanosecond:  "ns",
	time.Microsecond: "us µs μs",
	time.Millisecond: "ms",
	time.Second:      "s sec secs second seconds",
	time.Minute:      "m min mins minute minutes",
	time.Hour:        "h hr hrs hour hours",
	day:              "d day days",
	7 * day:          "w wk wks week weeks",
}

// term matches a number and its unit at the start of a text.
var term = regexp.MustCompile(`^\+?(\d+\.?\d*|\.\d+)\s*(\pL+)\s*`)

// Parse reads numbers with their units, in any letter case: "90s", "1h30m", "2 h", "1.5 days"
// or "1w". It reports whether text is a positive duration.
func Parse(text string) (time.Duration, bool) {
	var total float64
	for rest := strings.ToLower(strings.TrimSpace(text)); rest != ""; {
		match := term.FindStringSubmatch(rest)
		if match == nil {
			return 0, false
		}
		number, err := strconv.ParseFloat(match[1], 64)
		unit, isUnit := unitNamed(match[2])
		if err != nil || !isUnit {
			return 0, false
		}
		total += number * float64(unit)
		rest = rest[len(match[0]):]
	}
	if total < 1 || total >= math.MaxInt64 {
		return 0, false
	}
	return time.Duration(math.Round(total)), true
}

func unitNamed(name string) (time.Duration, bool) {
	for unit, names := range units {
		if slices.Contains(strings.Fields(names), name) {
			return unit, true
		}
	}
	return 0, false
}
