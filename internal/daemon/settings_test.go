//go:build unix

package daemon_test

import (
	"os"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestEditsOfThePolicy(t *testing.T) {
	t.Parallel()
	const deniesMake = `[{"tool":"*","decision":"deny","command":"make"}]`
	for name, tc := range map[string]struct{ isLinked, renames bool }{
		"in place": {}, "by renaming": {renames: true}, "behind a link": {isLinked: true, renames: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := home.Folder(t.TempDir())
			path := dir.Policy()
			if tc.isLinked {
				path = t.TempDir() + "/dotfile"
				Check(t, os.Symlink(path, dir.Policy()))
			}
			save := func(text string) {
				if !tc.renames {
					Check(t, os.WriteFile(path, []byte(text), 0o600))
					return
				}
				Check(t, os.WriteFile(path+"~", []byte(text), 0o600))
				Check(t, os.Rename(path+"~", path))
			}
			save("[]")
			f := start(t, dir)
			WantText(t, <-f.hook(t.Context(), agent.Claude, "cat "+path), `"deny"`, "protected")
			waiting := f.hook(t.Context(), agent.Claude, "make")
			f.page.WaitFor(t, 1)
			save(deniesMake)
			WantText(t, <-waiting, `"deny"`)

			wantOldRules := func(problem string) {
				t.Helper()
				WantText(t, <-f.hook(t.Context(), agent.Claude, "make"), `"deny"`)
				f.waitForNotice(problem)
				WantText(t, f.page.Status(t).Problem, "the old rules still hold", problem)
			}
			save("[\n{\"tool\": \"*\", \"decision\": \"alow\"}]")
			wantOldRules("policy.jsonc:2")
			for _, blank := range []string{"", "\n", "\ufeff// The rules for every agent.\r\n"} {
				save(blank)
				WantText(t, <-f.hook(t.Context(), agent.Claude, "make"), `"deny"`)
			}
			wantOldRules("is empty")
			Check(t, os.Remove(path))
			wantOldRules("no such file")

			save(`{"rules":[{"tool":"Bash","decision":"allow"}],"protected":["/x"]}`)
			WantText(t, <-f.hook(t.Context(), agent.Claude, "make"), `"allow"`)
			f.waitForNotice("Reloaded")
			Same(t, "the problem", f.page.Status(t).Problem, "")
			WantText(t, <-f.hook(t.Context(), agent.Claude, "cat "+dir.Book()), `"deny"`, "protected")
		})
	}
}

func TestAPolicyBehindLinksThatChange(t *testing.T) {
	t.Parallel()
	dir, top := newFolder(t), RealTempDir(t)
	save := func(folder, note string) {
		Check(t, os.Mkdir(top+folder, 0o700))
		Check(t, os.WriteFile(top+folder+"/policy", []byte(`[{"tool":"*","decision":"deny","note":"`+note+`"}]`), 0o600))
	}
	save("/one", "the first")
	Check(t, os.Symlink("one", top+"/current"))
	Check(t, os.Symlink(top+"/current/policy", dir.Policy()))
	f := start(t, dir)

	Check(t, os.Rename(top+"/one", top+"/old"))
	save("/one", "a new folder")
	WantText(t, <-f.hook(t.Context(), agent.Claude, "ls"), "a new folder")

	save("/two", "another link")
	Check(t, os.Remove(top+"/current"))
	Check(t, os.Symlink("two", top+"/current"))
	WantText(t, <-f.hook(t.Context(), agent.Claude, "ls"), "another link")
}

func TestEditsOfTheSettings(t *testing.T) {
	t.Parallel()
	f := startWithDefaults(t)
	waiting := f.hook(t.Context(), agent.Claude, "make")
	f.page.WaitFor(t, 1)
	f.write(f.dir.ConfigFile(), `{"asks": "agent"}`)
	WantText(t, strings.Join(f.state().Problems, ""), "the old ones still hold", `write "ask"`)
	f.page.WaitFor(t, 1)
	f.write(f.dir.ConfigFile(), `{"ask": "agent"}`)
	Same(t, "problems", len(f.state().Problems), 0)
	Same(t, "the reply", <-waiting, "")
}

func TestAFolderOfTheLastReleaseGoesOnAskingAboutEverything(t *testing.T) {
	t.Parallel()
	dir := home.Folder(t.TempDir() + "/folder")
	Check(t, os.CopyFS(string(dir), os.DirFS("../../testdata/format2/folder")))
	for range 2 { // The first server replaces the log by which the folder is known.
		f := startWith(t, daemon.Config{Dir: dir})
		reply := f.hook(t.Context(), agent.Claude, "ninja")
		f.page.Answer(t, f.page.WaitFor(t, 1)[0], grantbook.AllowOnce, "")
		WantText(t, <-reply, `"allow"`)
		Eventually(t, "the import", func() bool { return !home.Exists(dir.Log()) })
		f.stop()
	}
}
