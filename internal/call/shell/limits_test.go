package shell_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkLongestLine reads lines of 256 KiB that repeat what is costly. Each should take
// about as long as the plain one. In a piece, "@" stands for a number that is new each time.
func BenchmarkLongestLine(b *testing.B) {
	p := newProject(b)
	for _, line := range []struct{ name, start, piece, end string }{
		{"plain", "", "cat sub/a.txt sub/b.txt sub/c.txt;", ""},
		{"one glob", "cat", " */*", ""},
		{"new globs", "cat", " **/*@", ""},
		{"globs in many directories", "cd sub; cd ..; cd link; cat", " */*@", ""},
		{"globs in missing folders", "cat", " @/*", ""},
		{"searches", "", "find . sub -name '*@' | xargs cat;", ""},
		{"loops", "", "for f in a b c d *; do cat $f/x >$f/y; done;", ""},
		{"loops that move", "", "for f in a b; do (cd $f; cat *); done;", ""},
		{"braces", "cat", " {a,b}{c,d}{e,f}{g,h}{i,j}{k,l}", ""},
		{"braces with globs", "cat", " {a,b}{c,d}{e,f}{*,@}", ""},
		{"ranges", "cat", " {1..64}", ""},
		{"PWD", "cat", " $PWD", ""},
		{"PWD after cds", strings.Repeat("cd sub/.. && ", 15) + "cat", " $PWD", ""},
		{"repository", "cat", " $(git rev-parse --show-toplevel)", ""},
		{"cds", "", "cd sub/../sub;", "cat *"},
		{"cds in a chain", "", "cd sub && cat $PWD/* && ", "a"},
		{"cds in subshells", "", "(cd sub/@ && cat ../*);", ""},
		{"dots", "cat", " link/../@", ""},
		{"variables", "", "v@=$API_KEY$((1))\n", ""},
		{"brackets", "cat ", "[a", "]"},
		{"expansions in one word", "cat -", "aaaa$!", ""},
		{"joined names", "for f in *; do cat ", "$f", "; done"},
	} {
		var text strings.Builder
		text.WriteString(line.start)
		for i := 0; text.Len() < 255<<10; i++ {
			text.WriteString(strings.ReplaceAll(line.piece, "@", fmt.Sprint(i)))
		}
		text.WriteString(line.end)
		b.Run(line.name, func(b *testing.B) {
			for b.Loop() {
				p.read(text.String())
			}
		})
	}
}

func TestPastALimitWordsAreUnknown(t *testing.T) {
	p := newProject(t)
	var globs, braces strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&globs, " *%d", i)
		braces.WriteString(" {1..8}")
	}
	p.wantUnknownFile(t, "cat"+globs.String(), "cat"+braces.String())
}
