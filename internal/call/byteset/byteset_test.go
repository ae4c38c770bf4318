package byteset

import (
	"strings"
	"testing"
)

func TestAnyInIsContainsAny(t *testing.T) {
	const characters = "*?[ "
	for _, text := range []string{"", "a", "*", "a?", "[a", "a b", "é", "\xaa\xbf", "\x00"} {
		if got, want := Of(characters).AnyIn(text), strings.ContainsAny(text, characters); got != want {
			t.Errorf("%q: got %t, want %t", text, got, want)
		}
	}
}
