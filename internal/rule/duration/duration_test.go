package duration

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	const refused = 0
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "250ms": 250 * time.Millisecond, "1h30m": 90 * time.Minute, "7d": 7 * day,
		"1 hour": time.Hour, "2 h": 2 * time.Hour, "1H": time.Hour, "1w": 7 * day, " 2 Weeks ": 14 * day,
		"1.5 days": 36 * time.Hour, "1 hour 30 min": 90 * time.Minute,

		"": refused, "0": refused, "0s": refused, "5": refused, "h": refused, "-1h": refused, "1h-5m": refused,
		"soon": refused, "1 month": refused, "1,5h": refused, "1h or so": refused, "999999w": refused,
	} {
		if got, ok := Parse(text); got != want || ok != (want != refused) {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
}
