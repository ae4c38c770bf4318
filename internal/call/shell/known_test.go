package shell_test

import (
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/shell"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// shown returns what is known of the arguments of each command named "show". A word is its
// text or its glob, with "N" for a number, or else "?".
func shown(line *shell.Line) string {
	var commands []string
	for _, c := range line.Commands {
		if c.Name != "show" {
			continue
		}
		var args []string
		for _, arg := range c.Args() {
			text := arg.PlainPrefix() + strings.ReplaceAll(arg.Tail, argv.NumberGlob, "N")
			if !arg.Readable() && arg.Tail == "" {
				text = "?"
			}
			args = append(args, text)
		}
		commands = append(commands, strings.Join(args, " "))
	}
	return strings.Join(commands, "; ")
}

func wantShown(t *testing.T, at shell.Start, lines map[string]string) {
	t.Helper()
	for line, want := range lines {
		Same(t, line, shown(shell.ReadLine(line, at)), want)
	}
}

func TestAVariableThatIsSetOnceIsKnown(t *testing.T) {
	wantShown(t, start, map[string]string{
		"x=a; show $x ${x}b":               "a ab",
		`x=a y=$x/b; show "$y"`:            "a/b",
		`x='a b'; show "$x" $x`:            "a b ?",
		`x='\.'; show "$x" $x`:             `\. ?`,
		"export X=a/b; show $X":            "a/b",
		"a && x=b && show $x":              "b",
		"x=a; f() { show $x; }":            "a",
		"x=a; eval 'show $x'":              "a",
		"n=$((1 + 2))\nx=a\nshow $x":       "a",
		"a $((1 / 0)); x=a; show $x":       "a",
		`x=a; show "$x:/b" ${x}:h ${x}[1]`: "a:/b a:h a[1]",
	})
}

func TestAVariableThatMayHoldSomethingElseIsNotKnown(t *testing.T) {
	for _, before := range []string{
		"x=a; x=b;", "a && x=a;", "a || x=a &&", "x=a |", "a | x=a;", "x=a &", "(x=a);", "x=a a;", "x=a <file;",
		"x=a; read x;", "x=a; printf -v x b;", "x=a; unset x;", "x=a; f() { local x; };", "x=a; for x in b; do :; done;",
		"export x=a <file;", "export -n x=a;", "export y=a x=$y;", "export x={a,b};", "export x=a | b;", "local x=a;",
		"x=a; . script;", "x=a; IFS=a;", "x=a; print -v x b;", "x=a; export -f f;", "x==ls;", "x=a:~/b;",
		"a $((1 / 0)); x=a\n", "a $((1 / 0)); \\\nx=a\n", "a ${y:1:-9}; x=a\n", "readonly x\nx=a\n", "f() { a $((1 / 0)); }\nf; x=a\n",
	} {
		Same(t, before, shown(read(before+" show $x")), "?")
	}
	wantShown(t, start, map[string]string{
		"prompt=a; PS1=b; show $prompt":     "?",
		"x=a; bash -c 'show $x'":            "?",
		`x=a/b; show $x:h "$x[1]" $#x`:      "? ? ?",
		`show $HOME:h ~"/a" ""~/a ~\/a`:     "? ? ? ?",
		"x=a; show ${x%a} ${x:+b} ${x/a/b}": "? ? ?",
	})
}

func TestTheWorkingDirectoryIsKnown(t *testing.T) {
	wantShown(t, start, map[string]string{
		"show $PWD/a $(pwd)":              "/w/a /w",
		"cd sub && show $PWD":             "/w/sub",
		"show $(cd sub && pwd)":           "?",
		"cd sub; show $PWD":               "?",
		"PWD=/a; show $PWD":               "?",
		"show $(pwd <missing)":            "?",
		"pwd() { a; }; show $(pwd)":       "?",
		"f() { show $PWD; }; cd sub && f": "?",
	})
}

func TestTheTemporaryFolderIsKnownOnlyIfItIsSet(t *testing.T) {
	wantShown(t, start, map[string]string{
		"show $TMPDIR/a ${TMPDIR:-/tmp}/a":     "? /tmp/a",
		"show $(mktemp -d) $(mktemp -t a.XXX)": "/tmp/tmp.XXXXXXXXXX /tmp/a.XXX",
		"show $(mktemp -t a) $(mktemp /a/XXX)": "? ?",
	})
	at := start
	at.TempDir = "/t"
	wantShown(t, at, map[string]string{
		"show $TMPDIR/a ${TMPDIR:-/tmp}/a":            "/t/a /t/a",
		"unset TMPDIR; show $TMPDIR/a":                "?",
		"env -i sh -c 'show $TMPDIR ${TMPDIR:-/tmp}'": "? ?",
	})
}

func TestANumberIsKnownUnlessItMayBeMissing(t *testing.T) {
	wantShown(t, start, map[string]string{
		"show a.$$ $?/a ${#x} $((1 + 2)).a $RANDOM/a a.$(date +%s)": "a.N N/a N N.a N/a a.N",
		`show $! -j$(nproc) "$(wc -l <a)"`:                          "N -jN N",
		"a & show $!/a":                                             "N/a",
		`show $!/a $(nproc)/a ."$(wc -l <a)"env $EPOCHSECONDS/a`:    "? ? ? ?",
		`n="$(wc -l <a)"; show $n/a`:                                "?",
		"sh -c 'show $RANDOM/a'":                                    "?",
		"IFS=2; show $((121))":                                      "?",
	})
}

func TestABranchIsNoOptionUnlessTextFollowsThatCouldBe(t *testing.T) {
	for end, want := range map[string]bool{"": false, "..main": false, "--force": true} {
		line := "show $(git branch --show-current)" + end
		Same(t, line, last(line).Args()[0].MayBeOption(), want)
	}
}

func TestALoopIsReadOnceForEachItem(t *testing.T) {
	wantShown(t, start, map[string]string{
		"for x in a b; do show $x; done":                             "a; b",
		"for x in a *.md; do show $x; done":                          "a; *.md",
		"for x in {1..2}; do for y in a b; do show $x$y; done; done": "1a; 1b; 2a; 2b",
		"for x in a; do show $x; done; for x in b; do show $x; done": "a; b",
		"for x in $(seq 3); do show a.$x; done":                      "a.N",
		"for x in a b; do :; done; show $x":                          "?",
		"for x in a $y; do show $x; done":                            "?",
		"for x in a b; do read x; show $x; done":                     "?",
		"for x in a; do for x in b; do :; done; show $x; done":       "?",
		"for x in =ls; do show $x; done":                             "?",
		"for x; do show $x; done":                                    "?",
	})
}

func TestBraces(t *testing.T) {
	wantShown(t, start, map[string]string{
		"show {a,b}.{c,d}":        "a.c a.d b.c b.d",
		"show {a,{b,c}} {1..3}":   "a b c 1 2 3",
		"show a{,.bak} {*.go,b}":  "a a.bak *.go b",
		`show {a} "{a,b}"`:        "{a} {a,b}",
		"x=a; show {${x},b}":      "a b",
		"show {a,} {=ls,a}":       "? ?",
		"show {a..e..2} {-01..1}": "? ?",
		"x=a; show $x{b,c}":       "?",
		"show {Z..a} {1..100}":    "? ?",
		"sh -c 'show {a,b}'":      "?",
	})
}
