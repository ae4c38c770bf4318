package grantbook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAPathThatMayBeAnywhereBlamesNoOneDeny(t *testing.T) {
	const anyDeny = "any deny of a path may apply"
	keys := Rule{Tool: "*", Decision: Deny, Under: "/srv/keys"}
	for source, p := range map[Source]*Policy{
		SourceRule:  Must(NewPolicy(testBook(t), project(keys))),
		SourceGrant: Must(NewPolicy(testBook(t, keys), project())),
	} {
		v := Must(p.Evaluate(t.Context(), bash(`cat "$f"`)))
		Same(t, "the sentence", v.String(), `Bash needs approval each time under the danger floor for "$f" in the command "cat $f": `+
			anyDeny+", because the path cannot be checked; give it without variables, substitutions or globs")
		Same(t, "the grant", v.GrantID, "")
		for _, line := range []string{`ls > "$f"`, `cd "$d" && cat a`} {
			WantText(t, Must(p.Evaluate(t.Context(), bash(line))).String(), anyDeny)
		}
		Same(t, "a danger names the deny", strings.Contains(Must(p.Evaluate(t.Context(), bash(`rm -rf "$f"`))).String(), keys.Under), false)
		WantText(t, Must(p.Evaluate(t.Context(), bash("grep -r a /srv"))).String(), `may be denied by the `+string(source)+` "deny any use of /srv/keys"`)
	}
}

func TestADoubtAboutWhatACommandDoesToAPathSaysSo(t *testing.T) {
	p := Must(NewPolicy(testBook(t), project(Rule{Tool: "*", Decision: Deny, Does: Edits, Under: "migrations"})))
	WantText(t, Must(p.Evaluate(t.Context(), bash("psql -f migrations/1.sql"))).String(), "migrations/1.sql", "not known what it does with it")
}

func TestGitsHistoryIsThatOfTheRealRepository(t *testing.T) {
	top := Must(filepath.EvalSymlinks(t.TempDir()))
	for _, dir := range []string{"home", "app/.git", "dotfiles/.git", "dotfiles/ssh", "dotfiles/sub"} {
		Check(t, os.MkdirAll(filepath.Join(top, dir), 0o700))
	}
	if err := os.Symlink(filepath.Join(top, "dotfiles/ssh"), filepath.Join(top, "home/.ssh")); err != nil {
		t.Skip(err)
	}
	for root, want := range map[string]Decision{"app": Allow, "dotfiles": Ask, "dotfiles/sub": Ask} {
		p := Must(NewPolicy(testBook(t), &PolicyOptions{
			Roots: map[string]string{"": filepath.Join(top, root)}, Home: filepath.Join(top, "home"),
			Rules: []Rule{{Tool: "*", Decision: Allow}, {Tool: "*", Decision: Deny, Under: "~/.ssh"}},
		}))
		Same(t, root, Must(p.Evaluate(t.Context(), bash(`git show "main:$f"`))).Decision, want)
	}
}
