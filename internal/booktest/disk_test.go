package booktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/journal"
)

// A machine is a home with the project ~/app, and a temporary folder, on the real disk.
type machine struct {
	t          *testing.T
	home, temp string
	book       *Book
	options    PolicyOptions
}

// newMachine makes files in home. An entry is a file's name, or "link -> target".
func newMachine(t *testing.T, entries ...string) *machine {
	top := Must(filepath.EvalSymlinks(t.TempDir()))
	m := &machine{t: t, home: filepath.Join(top, "home"), temp: filepath.Join(top, "temp"), book: newBook(t)}
	Check(t, os.Mkdir(m.temp, 0o700))
	for _, entry := range append(entries, "app/README.md") {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(m.home, name)
		Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if isLink {
			Check(t, os.Symlink(filepath.Join(m.home, target), path))
		} else {
			Check(t, os.WriteFile(path, nil, 0o600))
		}
	}
	m.options = PolicyOptions{
		Roots: map[string]string{"": filepath.Join(m.home, "app")}, Home: m.home, Project: "app", Env: []string{"TMPDIR=" + m.temp},
	}
	return m
}

func (m *machine) verdict(line string) Verdict {
	return Must(Must(NewPolicy(m.book, &m.options)).Evaluate(m.t.Context(), bash(line)))
}

// always answers "always" to a shell line.
func (m *machine) always(line string) {
	Must(m.book.Add(m.t.Context(), m.verdict(line).Suggested...))
}

func (m *machine) want(want string, lines ...string) {
	m.t.Helper()
	for _, line := range lines {
		Same(m.t, line, outcome(m.verdict(line)), want)
	}
}

func denyUnder(dir string) Rule { return Rule{Tool: "*", Decision: Deny, Under: dir} }

func TestADenyHoldsWhereItsFolderLeads(t *testing.T) {
	for _, kind := range []string{"rule", "grant"} {
		t.Run(kind, func(t *testing.T) {
			m := newMachine(t, "app/dotfiles/private/letter", "private -> app/dotfiles/private")
			Must(m.book.Add(t.Context(), allowAll))
			if kind == "rule" {
				m.options.Rules = []Rule{denyUnder("~/private")}
			} else {
				Must(m.book.Add(t.Context(), denyUnder("~/private")))
			}
			m.want("deny", "cat dotfiles/private/letter", "cat dotfiles/*/letter", "cd dotfiles && cat private/letter")
			m.want("allow", "cat README.md")
		})
	}
}

func TestTheFloorHoldsWhereItsFilesLead(t *testing.T) {
	m := newMachine(t,
		"app/dotfiles/ssh/work", ".ssh/work -> app/dotfiles/ssh/work",
		"app/dotfiles/zshrc", ".zshrc -> app/dotfiles/zshrc",
		"app/state/book", ".books -> app/state")
	m.options.Rules, m.options.Protected = []Rule{allowAll}, []string{filepath.Join(m.home, ".books")}
	m.want("ask", "cat dotfiles/ssh/work")
	m.want("once", "echo x >> dotfiles/zshrc")
	m.want("deny", "rm state/book")
	m.want("allow", "cat dotfiles/zshrc")
}

func TestAGlobIsTheFilesThatItMatches(t *testing.T) {
	m := newMachine(t, "app/a.log", "app/config/prod.env", "app/out/key -> private/key", "private/key")
	m.options.Rules = []Rule{allowAll, denyUnder("~/private")}
	m.want("allow", "cat *.log", "rm *.log", `for f in *.log; do wc -l "$f"; done`)
	m.want("ask", "cat config/*", `for f in config/*; do cat "$f"; done`)
	m.want("deny", "cat out/*", "cat ~/priv*/key", "cat ~/[[!p]rivate/key")
}

func TestDotsAreResolvedThroughLinks(t *testing.T) {
	m := newMachine(t, "private/inner/a", "private/key", "app/way -> private/inner", "app/src/a")
	m.options.Rules = []Rule{allowAll, denyUnder("~/private/key")}
	m.want("deny", "cat way/../key")
	m.want("allow", "cat src/../README.md")
}

func TestDotsInASearchPatternStartFromTheSearchedFolder(t *testing.T) {
	m := newMachine(t, "private/inner/a", "other/a", "app/way -> private/inner", "app/src/a")
	m.options.Rules = []Rule{allowAll, denyUnder("~/private")}
	policy := Must(NewPolicy(m.book, &m.options))
	for arguments, want := range map[string]string{
		`{"pattern": "../other/*.py"}`:                    "allow",
		`{"pattern": "../private/*", "path": "src"}`:      "allow",
		`{"pattern": "../private/*"}`:                     "deny",
		`{"pattern": "../../private/*", "path": "src"}`:   "deny",
		`{"pattern": "../private/*", "path": "../other"}`: "deny",
		`{"pattern": "../priv*/*", "path": "../other"}`:   "deny",
		`{"pattern": "way/../*"}`:                         "deny",
		`{"pattern": "../a/*", "path": ["src", "."]}`:     "deny",
	} {
		verdict := Must(policy.Evaluate(t.Context(), Call{Tool: "Glob", Arguments: []byte(arguments)}))
		Same(t, arguments, outcome(verdict), want)
	}
}

func TestAFieldOfYqIsAFileOnlyIfOneHasItsName(t *testing.T) {
	m := newMachine(t, "app/a.yaml", "app/api/.env")
	m.options.Rules = []Rule{{Tool: "*", Decision: Deny, Name: ".env*"}}
	m.always("cat a.yaml")
	m.want("allow", "yq .env a.yaml", "yq '.spec.containers[0].env' a.yaml", "cat a.yaml | yq e .environment")
	m.want("deny", "cd api && yq .env", "yq .a api/.env", "cd /nowhere && yq .env")
}

func TestFoundNamesLieInTheSearchedFolder(t *testing.T) {
	m := newMachine(t, "app/src/a.go", "app/config/.env", "app/linked/b.go -> private/key", "private/key")
	m.options.Rules = []Rule{denyUnder("~/private")}
	m.always("cat README.md")
	m.want("allow", "find src -name '*.go' | xargs cat", "find config -name '*.go' -exec cat {} +")
	m.want("ask", "find config -type f -exec cat {} +")
	if v := m.verdict("find linked -name '*.go' | xargs cat"); v.Allowed() {
		t.Error("a found link that leaves the project was read")
	}
}

func TestARecursiveReadMeetsWhatLiesBelow(t *testing.T) {
	m := newMachine(t, "notes/private/key", ".config/gh/hosts.yml")
	m.options.Rules = []Rule{allowAll, denyUnder("~/notes/private")}
	m.want("once", "grep -r x ~/notes")
	m.want("ask", "grep -r x ~/.config")
	m.want("allow", "grep -r x .", "ls ~/notes", "grep -r x ~/.cargo")
}

func TestAlwaysCoversAnotherRepositoryButNotItsNeighbours(t *testing.T) {
	m := newMachine(t, "work/lib/.git/HEAD", "work/lib/src/a.go", "work/lib/docs/b.md", "work/other/c")
	m.always("cat ~/work/lib/src/a.go")
	m.always("cd ~/work/lib/src && go test")
	m.want("allow", "cat ~/work/lib/docs/b.md", "cd ~/work/lib && go test ./...")
	m.want("ask", "cat ~/work/other/c", "touch ~/work/lib/a", "cd ~/work/other && go test")
}

func TestAlwaysNeverCoversAHomeThatIsARepository(t *testing.T) {
	m := newMachine(t, ".git/HEAD", "notes/a", "letters/b")
	m.always("cat ~/notes/a")
	m.want("ask", "cat ~/letters/b")
}

func TestAlwaysCoversInstalledPackagesOnlyForReading(t *testing.T) {
	m := newMachine(t)
	m.always("cat ~/.agents/skills/review/SKILL.md")
	m.always("touch ~/go/pkg/mod/a/b")
	m.want("allow", "cat ~/.agents/skills/merge/SKILL.md")
	m.want("ask", "cat ~/.agents/notes", "touch ~/go/pkg/mod/c/d")
}

func TestTMPDIRIsKnownOnlyWhereItIsSet(t *testing.T) {
	m := newMachine(t)
	m.options.Rules = []Rule{denyUnder("~/private")}
	m.always(`echo a > "$TMPDIR/one/a.log"`)
	m.want("allow", `echo b > "$TMPDIR/b.log"`, `echo b > "$TMPDIR/$$.log"`)
	m.options.Env = []string{}
	m.want("once", `echo b > "$TMPDIR/b.log"`)
}

func TestAnAgentsMovedFolderIsOnTheFloor(t *testing.T) {
	m := newMachine(t)
	m.options.Rules = []Rule{allowAll}
	m.want("allow", "touch ~/moved/config.toml")
	m.options.Env = []string{"CODEX_HOME=" + filepath.Join(m.home, "moved")}
	m.want("once", "touch ~/moved/config.toml")
}

func TestASearchThatFollowsLinksReadsWhereTheyLead(t *testing.T) {
	m := newMachine(t, "letters/a", "app/docs/mine -> letters", "private/key", "app/keys/all -> private", "app/src/b -> app/README.md")
	m.options.Rules = []Rule{denyUnder("~/private")}
	m.always("cat README.md")
	m.want("allow", "grep -r x .", "rg x", "grep -R x src")
	m.want("ask", "grep -R x docs", "rg -L x docs", "diff -r docs src")
	m.want("deny", "grep -R x keys", "rg --follow x")
}

func TestNoPolicyLetsACallTouchItsBooksJournal(t *testing.T) {
	m := newMachine(t)
	file := Must(journal.Open(filepath.Join(m.home, "app", "book.jsonl"), nil))
	t.Cleanup(func() { Check(t, file.Close()) })
	m.book, m.options.Rules = openBook(t, file), []Rule{allowAll}
	m.want("deny", "echo x >> book.jsonl", "mv a book.jsonl")
	m.want("allow", "grep -r x .", "cp a .")
}
