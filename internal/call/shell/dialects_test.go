package shell_test

import (
	"slices"
	"testing"

	"github.com/grantbook/grantbook/internal/call/shell"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func wantReadable(t *testing.T, want bool, lines ...string) {
	t.Helper()
	for _, line := range lines {
		isUnreadable := slices.ContainsFunc(read(line).Commands, func(c *shell.Command) bool { return c.Kind == shell.Unreadable })
		Same(t, line+" is readable", !isUnreadable, want)
	}
}

func TestWhatAnotherShellReadsOtherwiseIsUnreadable(t *testing.T) {
	wantReadable(t, false, "{rm a}", "- rm a", "a >!b", "a 2>>! b", "cat a<1-2>b", "a $x[PATH=1]", "a {$,}x", "a =b", "sh -c 'a &>b c'")
	wantReadable(t, true, "{ rm a; }", "a > !b", "a >'!b'", "a <in >out", `a "$x[0-9]" ${x}[a-z]`, `a {\$,b}`)
}

func TestOptionsThatChangeHowWordsAreReadAreUnreadable(t *testing.T) {
	wantReadable(t, false,
		"set -o globdots", "set -euo extendedglob", "set -P", "set +B", "set -A x a", "set $x", "shopt -s dotglob", "setopt auto_cd",
		"bash -O dotglob -c a", "zsh -4 -c a", "GLOBIGNORE=a", "env BASHOPTS=dotglob bash -c a",
	)
	wantReadable(t, true, "set -euxo pipefail", "set +e", "set -- -P $x", "set", "shopt -s globstar nullglob", "bash -lc a -P", "bash --norc -eo pipefail -c a")
}

func TestHomeIsUnreadableOnceItIsChanged(t *testing.T) {
	wantReadable(t, false, "HOME=/a; cat ~/b", "unset HOME; rm $HOME/b", "HOME=/a cd", "env -i sh -c 'rm $HOME/b'", "HOME=/a sh -c 'a <~/b'")
	wantReadable(t, true, "HOME=/a go test", "HOME=$HOME/a go test", "env -i cat ~/b", "env -u A sh -c 'cat ~/b'")
}
