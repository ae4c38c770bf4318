package shell_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// A project is a real folder in which lines are read.
type project struct{ root string }

func newProject(t testing.TB) project {
	if runtime.GOOS == "windows" {
		t.Skip("the names and links are those of POSIX")
	}
	root := filepath.Join(RealTempDir(t), "project")
	for _, name := range []string{
		".env", "a.txt", "b.txt", "C.md", "sub/a.txt", "sub/deep/d.txt", "spaced/z .env", "dashed/-n", "quoted/'q'", "my dir/a.txt",
		"../outside/inner/o.txt", "../outside/secret",
	} {
		path := filepath.Join(root, name)
		Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		Check(t, os.WriteFile(path, nil, 0o600))
	}
	Check(t, os.Symlink("../outside/inner", filepath.Join(root, "link")))
	return project{root}
}

func (p project) read(line string) *shell.Line {
	frame := &paths.Frame{Root: absolute(p.root), Home: absolute("/home/u")}
	return shell.ReadLine(line, shell.Start{Frame: frame, Links: new(paths.Resolver)})
}

// opened returns the files that a line may open, from the project. An unreadable one is "?".
func (p project) opened(line string) []string {
	var names []string
	for _, c := range p.read(line).Commands {
		for _, name := range c.Names {
			switch {
			case name.Kind == paths.Unreadable:
				names = append(names, "?")
			case name.Use&paths.Opened != 0 && name.Kind == paths.POSIX && !paths.IsFolder(name):
				names = append(names, Must(filepath.Rel(p.root, name.String())))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// wantOpened checks, for each line, all the files that it may open. Commas separate those.
func (p project) wantOpened(t *testing.T, lines map[string]string) {
	t.Helper()
	for line, want := range lines {
		Same(t, line, strings.Join(p.opened(line), ", "), want)
	}
}

func (p project) wantUnknownFile(t *testing.T, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if opened := p.opened(line); !slices.Contains(opened, "?") {
			t.Errorf("%s: all its files pass for known: %q", line, opened)
		}
	}
}

func TestGlobsAreLookedUp(t *testing.T) {
	p := newProject(t)
	p.wantOpened(t, map[string]string{
		"cat *.txt":           "a.txt, b.txt",
		"cat .e*":             ".env",
		"cat *.nothing":       "",
		"cat sub/**/*.t?t":    "sub/a.txt, sub/deep/d.txt",
		"cat l*/*":            "link/o.txt",
		"cat [ab].txt":        "a.txt, b.txt",
		"cat .[!E]nv":         ".env",
		"cat .[Z-f]nv":        ".env",
		"cd sub && cat *.txt": "sub/a.txt",
	})
	p.wantUnknownFile(t, "cat .*/secret", `cat .["!"e]nv`, "cat ***/secret", "x=']'; cat .en[v$x", "cd dashed && cat *")
}

func TestAMatchBehindALinkIsATouchOfItsOwn(t *testing.T) {
	p := newProject(t)
	for line, want := range map[string]string{"cat l*/*": "link/o.txt", "for d in l*; do touch $d/new; done": "link/new"} {
		var touched []string
		for _, touch := range p.read(line).Commands[0].Touches {
			touched = append(touched, Must(filepath.Rel(p.root, touch.Path.String())))
		}
		Same(t, line, touched, []string{".", want})
	}
}

func TestDotDotFollowsLinks(t *testing.T) {
	p := newProject(t)
	p.wantOpened(t, map[string]string{
		"cat sub/../a.txt":             "a.txt",
		"cat link/../secret":           "../outside/secret, secret",
		"cd sub && cd .. && cat a.txt": "a.txt",
	})
	p.wantUnknownFile(t, "cd link && cd .. && cat secret", "cd link/.. && cat secret")
}

func TestNamesInALoopOverAGlob(t *testing.T) {
	p := newProject(t)
	p.wantOpened(t, map[string]string{
		`for f in *.txt; do cat "$f"; done`:      "a.txt, b.txt",
		`for d in su*; do cat $d/a.txt; done`:    "sub/a.txt",
		`for f in spaced/*; do cat "$f"; done`:   "spaced/z .env",
		`for f in spaced/*; do cat $f; done`:     ".env, spaced/z, spaced/z .env",
		`for d in su*; do echo >"$d/.env"; done`: "su*/.env, sub/.env",
		`for f in *.md; do touch "$f.env"; done`: "*.md.env",
	})
	p.wantUnknownFile(t,
		`for f in spaced/*; do cat old/$f; done`,
		`for f in spaced/*; do (cd sub && cat $f); done`,
		`cd dashed && for f in *; do (cd .. && cat "$f"); done`,
	)
}

func TestNamesFromASearch(t *testing.T) {
	p := newProject(t)
	const inSub = "sub/a.txt, sub/deep/d.txt"
	p.wantOpened(t, map[string]string{
		"find sub | xargs cat":                                   inSub,
		"find sub -name 'd.*' | sort | head -n 3 | xargs cat":    "sub/deep/d.txt",
		"find sub -exec cat {} +":                                inSub,
		"cat $(find sub)":                                        inSub,
		`find sub | while IFS= read -r f; do head -1 "$f"; done`: inSub,
		"find .e* | xargs cat":                                   ".env",
		"find spaced -print0 | xargs -0 cat":                     "spaced/z .env",
		"find spaced | xargs cat":                                ".env, spaced/z, spaced/z .env",
		`for f in $(find spaced); do cat "$f"; done`:             ".env, spaced/z, spaced/z .env",
	})
	p.wantUnknownFile(t,
		"find -L sub | xargs cat",
		"find -L s* -exec cat {} +",
		"find **/o.txt | xargs cat",
		"find quoted | xargs cat",
		"find 'my dir' | xargs cat",
		"find sub |& xargs cat",
		"find sub -fprintf /dev/stdout .env | xargs cat",
		"find sub | sort --help | xargs cat",
		"find sub | tail -6c | xargs cat",
		"find sub | { head -c3; xargs cat; }",
		`find sub | { read f; cat "$f"; }`,
		`find sub | until read f; do cat "$f"; done`,
		`find sub | while read f; do cat "$f"; head -c3; done`,
		`find sub | while read f; do cat "$f"; exec <a.txt; done`,
		`find . | while read f; do cat "$f./a"; done`,
		`find sub | while read f; do (cd link && cat "$f"); done`,
		"find() { echo .env; }; find sub | xargs cat",
	)
}

func TestOutputIsKnownOnlyIfTheCommandWorks(t *testing.T) {
	p := newProject(t)
	p.wantUnknownFile(t, `cat "$(git rev-parse --show-toplevel)"/etc/passwd`, `cat "$(mktemp -d missing/XXX)"/etc/passwd`)
	Check(t, os.Mkdir(filepath.Join(p.root, ".git"), 0o700))
	line := p.read(`cd sub && show "$(git rev-parse --show-toplevel)"/a "$(mktemp -d deep/XXX)"/a`)
	Same(t, "arguments", shown(line), p.root+"/a deep/XXX/a")
}

func TestOnlyALineThatGoesUpIsReadAgain(t *testing.T) {
	p := newProject(t)
	for line, want := range map[string]bool{"go test ./...": true, "git diff a..b": true, "cat link/../secret": false, "make ..": false} {
		first, second := p.read(line), p.read(line)
		if isShared := first == second; isShared != want {
			t.Errorf("%s: shared is %t, want %t", line, isShared, want)
		}
	}
}
