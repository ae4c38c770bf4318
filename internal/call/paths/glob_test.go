package paths

import (
	"fmt"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestGlobMatches(t *testing.T) {
	for _, tc := range []struct {
		glob, name string
		want       bool
	}{
		{"a", "a", true},
		{"a", "b", false},
		{"*.pem", "k.pem", true},
		{".en?", ".env", true},
		{"*", ".env", false}, // A wildcard does not match a leading dot.
		{"?env", ".env", false},
		{"[!a]", "b", true},
		{"[!a]", "a", false},
		{"[[:alpha:]]", "a", true},
		{"[]a]", "a", true}, // Package path cannot read this, so it may match anything.
		{"[a]", "[a]", true},
		{"[a", "a", false},
	} {
		Same(t, tc.glob+" on "+tc.name, GlobMatches(tc.glob, tc.name), tc.want)
	}
}

func TestMayLeaveItsDirectory(t *testing.T) {
	for glob, want := range map[string]bool{"*/..": true, ".*/a": true, "a/.?": true, "*/*": false, ".env*": false, "??": false} {
		Same(t, glob, MayLeaveItsDirectory(glob), want)
	}
}

func TestAGlobAndADirectory(t *testing.T) {
	for _, tc := range []struct {
		glob, dir                        string
		mayLead, reaches, reachesIfMoved bool
	}{
		{"/w/s*/key", "/w/secrets", true, true, true},
		{"/w/*/keys/a", "/w/app/keys", true, true, true},
		{"/w/*", "/w/secrets", true, false, false}, // A bare star spells nothing.
		{"/w/s*", "/w/secrets/keys", true, false, true},
		{"/w/a*", "/w/secrets", false, false, false},
	} {
		got := []bool{GlobMayLeadTo(tc.glob, tc.dir), globReaches(tc.glob, tc.dir, false), globReaches(tc.glob, tc.dir, true)}
		Same(t, tc.glob+" and "+tc.dir, got, []bool{tc.mayLead, tc.reaches, tc.reachesIfMoved})
	}
}

func TestHasSegment(t *testing.T) {
	for _, tc := range []struct {
		path    string
		isGlob  bool
		pattern string
		want    bool
	}{
		{"a/.ENV", false, ".env", true},
		{".env/a", false, ".env", true},
		{"a.env", false, ".env", false},
		{".en?", false, ".env", false},
		{".en?", true, ".env", true},
		{".env*", true, ".env", true},
		{".e*", true, ".env*", true},
		{"*.pem", true, "*.pem", true},
		{"*.p?m", true, "*.pem", true},
		{"*.go", true, "*.pem", false},
		{"*", true, "*.pem", false},
	} {
		p := posix.Guess(tc.path)
		p.Glob = tc.isGlob
		Same(t, fmt.Sprint(tc), p.HasSegment(tc.pattern), tc.want)
	}
}

func TestTheEndOfAPath(t *testing.T) {
	p := Ending("/a/Key.pem/")
	Same(t, "its kind", p.Kind, Unplaced)
	Same(t, "its last segment", p.LastSegment(), "Key.pem")
}
