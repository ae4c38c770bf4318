package paths

import (
	"path"
	"strings"
	"testing"
)

var (
	posix   = &Frame{Root: new(Frame).Read([]byte("/w/app")), Home: new(Frame).Read([]byte("/home/u"))}
	windows = &Frame{Root: new(Frame).Read([]byte(`D:\proj`))}
)

func TestReadAndPaper(t *testing.T) {
	for _, tc := range []struct {
		frame              *Frame
		raw, strict, guess string // strict is "" where unreadable
	}{
		{posix, "", "/w/app", "/w/app"},
		{posix, "./a//b/.", "/w/app/a/b", "/w/app/a/b"},
		{posix, "~", "/home/u", "/home/u"},
		{posix, "./~", "/w/app/~", "/w/app/~"},
		{posix, "../../../a", "", "/a"},
		{posix, "~v/a", "", "/home/v/a"},
		{posix, "${HOME}/a", "/w/app/${HOME}/a", "/home/u/a"},
		{posix, "a\x00b", "", "/w/app/a"},
		{posix, "C:a", "", "/w/app/C:a"},
		{windows, `a\B`, "D:/proj/a/B", "D:/proj/a/B"},
		{windows, `keys. \a:s`, "", "D:/proj/keys/a"},
		{windows, `..\..\..`, "", "D:/"},
		{windows, `\\host\a`, "", "D:/proj/host/a"},
		{&Frame{Root: Unrooted}, "a/../../b", "", "./../b"},
	} {
		strict := ""
		if p := tc.frame.Read([]byte(tc.raw)); p.Kind != Unreadable {
			strict = p.String()
		}
		if guess := tc.frame.Guess(tc.raw).String(); strict != tc.strict || guess != tc.guess {
			t.Errorf("%q is %q, and %q as a guess; want %q and %q", tc.raw, strict, guess, tc.strict, tc.guess)
		}
	}
}

func FuzzPath(f *testing.F) {
	for _, seed := range [][2]string{{"/w/app/a", "."}, {"~/É/./a", "~/é"}, {`d:\Proj\K`, "D:/proj/\u212a"}, {"a/../b", "/"}, {"ǰ/ß", "ǰ"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, raw, under string) {
		for _, frame := range []*Frame{posix, windows, {Root: Unrooted}} {
			p := frame.Read([]byte(raw))
			if frame.Guess(raw); p.Kind == Unreadable {
				continue
			}
			if again := frame.Read([]byte(p.String())); again != p {
				t.Fatalf("%#v reads back as %#v", p, again)
			}
			if p.Kind == POSIX && raw != "" && raw[0] == '/' && p.String() != path.Clean(raw) {
				t.Fatalf("it is %q, and for package path %q", p, path.Clean(raw))
			}
			if strings.Count(p.Clean, "/") != strings.Count(p.Folded, "/") || !p.In(p.Parent()) || !p.Near(p.Parent()) {
				t.Fatalf("%#v is not in its parent", p)
			}
			if dir, err := ParseDir(under); err == nil && dir.Holds(&p, frame) && !dir.Reaches(&p, frame) {
				t.Fatal("an allow fires where a deny does not")
			}
		}
	})
}
