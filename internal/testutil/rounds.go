package testutil

import "flag"

// Long says that the tests which take a sample by default are to do all of their work.
var Long = flag.Bool("long", false, "run property tests for ten times as many rounds, and sampled tests on every case")

// Rounds returns how many rounds a property test makes, or how many of them must be of some kind.
func Rounds(quick int) int {
	if *Long {
		return 10 * quick
	}
	return quick
}
