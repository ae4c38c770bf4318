//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAnIDsPrefixNamesOneGrant(t *testing.T) {
	book := func() []grantbook.Grant { return []grantbook.Grant{{ID: "xyz"}, {ID: "abd"}, {ID: "abc"}} }
	Same(t, "the grants", Must(byPrefixes(book(), []string{"abc", "x", "xy"})), []grantbook.Grant{{ID: "xyz"}, {ID: "abc"}})
	for prefix, want := range map[string]string{"ab": "more than one ID, such as abc and abd", "bc": "no grant has", "z": "no grant has", "": "no grant has"} {
		_, err := byPrefixes(book(), []string{"x", prefix})
		WantFailure(t, err, want, "nothing was revoked")
	}
}

func TestTheRemedyForAnOrphanWorks(t *testing.T) {
	top := RealTempDir(t)
	shop := Repository(t, top+"/shop")
	Git(t, shop, "init", "--separate-git-dir", top+"/shop.git")
	Git(t, shop, "worktree", "add", "--detach", top+"/tree")
	Git(t, top, "clone", "--bare", "shop", shop+"/bare.git")
	Git(t, shop+"/bare.git", "worktree", "add", "--detach", top+"/bare-tree")
	dir := home.Folder(top + "/my folder")
	book, closeBook, err := home.OpenBook(t.Context(), string(dir), store.Location{}, store.Create)
	Check(t, err)
	defer closeBook()
	orphaned := []string{"shop", ".", shop + "/", top + "/tree", top + "/shop.git", top + "/it's renamed"}
	for i, project := range append([]string{"", shop + "/bare.git", shop}, orphaned...) {
		Must(book.Add(t.Context(), grantbook.Rule{Tool: string(rune('a' + i)), Decision: grantbook.Deny, Project: project}))
	}

	orphans := dir.Orphans(Must(book.List(t.Context())))
	Same(t, "the number of orphans", len(orphans), len(orphaned))
	for _, orphan := range orphans {
		commands := regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(orphan.Remedy, -1)
		cmd := exec.Command("sh", "-c", commands[0][1]+" && "+commands[1][1]+" --yes")
		cmd.Dir, cmd.Env = shop, append(os.Environ(), exitsAtOnce)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", orphan.Remedy, err, output)
		}
	}
	Check(t, book.Sync(t.Context()))
	counts := map[string]int{}
	for _, grant := range Must(book.List(t.Context())) {
		counts[grant.Project]++
	}
	Same(t, "the grants of each project", counts, map[string]int{"": 1, shop + "/bare.git": 1, shop: 1 + len(orphaned)})
}

func TestASearchFindsNoWordInRandomLetters(t *testing.T) {
	grant := grantbook.Grant{ID: "bhsohgorps4o", Agent: "codex 267cdbe2", Rule: grantbook.Rule{Tool: "Bash", Decision: grantbook.Deny, Command: "curl"}}
	for phrase, want := range map[string]bool{
		"go": false, "db": false, "bh": false,
		"cur": true, "bhsohgorps4o": true, "bhsohg": true, "codex": true, "codex 267": true, "267cdbe2": true,
	} {
		Same(t, phrase, hasPhrase(grant, phrase), want)
	}
}
