package testutil

import (
	"os"
	"testing"
)

// IsLong reports whether the tests are to do all of their work, as they do in CI. Otherwise
// they take samples, and leave out the few that are slow by nature.
func IsLong() bool { return os.Getenv("GRANTBOOK_LONG") != "" }

// Rounds returns how many rounds a property test makes, or how many of them must be of some kind.
func Rounds(quick int) int {
	if IsLong() {
		return 20 * quick
	}
	return quick
}

// SkipUnlessLong leaves a test to the long run, for a reason that completes "this test …".
func SkipUnlessLong(t *testing.T, reason string) {
	t.Helper()
	if !IsLong() {
		t.Skipf("this test %s; set GRANTBOOK_LONG=1 to run it", reason)
	}
}

// Sample returns every n-th of the cases, or all of them in the long run.
func Sample[T any](cases []T, n int) []T {
	if IsLong() {
		return cases
	}
	var sample []T
	for i := 0; i < len(cases); i += n {
		sample = append(sample, cases[i])
	}
	return sample
}
