//go:build unix

package team_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/team"
	. "github.com/grantbook/grantbook/internal/testutil"
)

const denyCurl = `{"tool": "*", "decision": "deny", "command": "curl"}`

var curlIsDenied = []grantbook.Rule{{Tool: "*", Decision: grantbook.Deny, Command: "curl"}}

// emptyProject returns a project that has the team's folder, and no file in it.
func emptyProject(t *testing.T) string {
	project := RealTempDir(t)
	Check(t, os.Mkdir(filepath.Dir(team.Path(project)), 0o700))
	return project
}

func projectWith(t *testing.T, text string) string {
	project := emptyProject(t)
	Check(t, os.WriteFile(team.Path(project), []byte(text), 0o600))
	return project
}

func TestOnlyDeniesAndAsksHaveASay(t *testing.T) {
	for name, text := range map[string]string{
		"a list":          `[` + denyCurl + `]`,
		"as saved":        "\ufeff// Ours.\r\n[\r\n" + denyCurl + ",\r\n]\r\n",
		"with an allow":   `[{"tool": "*", "decision": "ALLOW"}, ` + denyCurl + `]`,
		"with settings":   `{"floor": false, "resolve-symlinks": false, "home": "/x", "roots": {"": "/x"}, "project": "x", "rules": [` + denyCurl + `]}`,
		"another project": `[{"tool": "*", "decision": "deny", "command": "curl", "project": "/elsewhere"}]`,
	} {
		Same(t, name, Must(team.NewCache("").Rules(projectWith(t, text))), curlIsDenied)
	}
	asks := Must(team.NewCache("").Rules(projectWith(t, `[{"tool": "Bash", "decision": "ask"}]`)))
	Same(t, "an ask", asks, []grantbook.Rule{{Tool: "Bash", Decision: grantbook.Ask}})
}

func TestNoRules(t *testing.T) {
	withAFile := RealTempDir(t)
	Check(t, os.WriteFile(withAFile+"/.grantbook", nil, 0o600))
	t.Chdir(projectWith(t, denyCurl))
	for _, project := range []string{RealTempDir(t), emptyProject(t), withAFile, projectWith(t, "\ufeff[] // None."), ".", ""} {
		Same(t, project, Must(team.NewCache("").Rules(project)), nil)
	}
}

func TestABadFileIsAnError(t *testing.T) {
	for want, text := range map[string]string{
		`:2: rule 1: `:             "[\n" + `{"tool": "*", "decision": "deny", "undr": "x"}]`,
		"is not closed":            `[` + denyCurl,
		"is empty":                 "",
		`write "[]"`:               "\ufeff// Our rules.",
		"is larger than 1 MiB":     denyCurl + strings.Repeat(" ", 1<<20),
		"has 1001 rules":           strings.Repeat(denyCurl, 1001),
		`may not have "protected"`: `{"protected": ["secrets"]}`,
		`may not have "params"`:    `{"params": {"Bash": {"command": []}}}`,
	} {
		project := projectWith(t, text)
		_, err := team.NewCache("").Rules(project)
		WantFailure(t, err, team.Path(project), want)
	}
}

func TestASpecialFileIsAnError(t *testing.T) {
	pipe := RealTempDir(t) + "/pipe"
	Check(t, syscall.Mkfifo(pipe, 0o600))
	for _, create := range []func(path string) error{
		func(path string) error { return syscall.Mkfifo(path, 0o600) },
		func(path string) error { return os.Mkdir(path, 0o700) },
		func(path string) error { return os.Symlink(pipe, path) },
		func(path string) error { return os.Symlink("/dev/zero", path) },
		func(path string) error { return os.Symlink("nowhere", path) },
		func(path string) error { return os.Symlink(path, path) },
	} {
		project := emptyProject(t)
		Check(t, create(team.Path(project)))
		_, err := team.NewCache("").Rules(project)
		WantFailure(t, err, team.Path(project))
	}
}

func TestALinkIsFollowedButNeverQuoted(t *testing.T) {
	target := team.Path(projectWith(t, denyCurl))
	linkedFile, linkedFolder := emptyProject(t), RealTempDir(t)
	Check(t, os.Symlink(target, team.Path(linkedFile)))
	Check(t, os.Symlink(filepath.Dir(target), linkedFolder+"/.grantbook"))
	cache := team.NewCache("")
	for _, project := range []string{linkedFile, linkedFolder} {
		for _, private := range []string{"hunter2", `{"hunter2": 1}`, `{"home": "hunter2"}`, `{"tool": "*", "decision": "hunter2"}`} {
			Check(t, os.WriteFile(target, []byte(private), 0o600))
			_, err := cache.Rules(project)
			WantFailure(t, err, team.Path(project)+":1: a link")
			Same(t, "whether the error quotes "+private, strings.Contains(err.Error(), "hunter2"), false)
		}
		Check(t, os.WriteFile(target, []byte(denyCurl), 0o600))
		Same(t, "the rules", Must(cache.Rules(project)), curlIsDenied)
	}
}

func TestAnEditIsSeenAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		project, cache := projectWith(t, denyCurl), team.NewCache("")
		saved := Must(os.Stat(team.Path(project))).ModTime()
		for _, program := range []string{"curl", "wget", "ncat", "curl"} {
			Check(t, os.WriteFile(team.Path(project), []byte(strings.Replace(denyCurl, "curl", program, 1)), 0o600))
			Check(t, os.Chtimes(team.Path(project), saved, saved))
			Same(t, "after an edit that keeps the size and the time", Must(cache.Rules(project))[0].Command, program)
		}
		for range 3 {
			time.Sleep(time.Minute)
			Same(t, "later", Must(cache.Rules(project)), curlIsDenied)
		}
		Check(t, os.WriteFile(team.Path(project), []byte("["), 0o600))
		_, err := cache.Rules(project)
		WantFailure(t, err, "is not closed")
		Check(t, os.Remove(team.Path(project)))
		Same(t, "with the file gone", Must(cache.Rules(project)), nil)
	})
}

func TestTheUsersOwnPolicyIsNoTeams(t *testing.T) {
	home, other, dotfiles := projectWith(t, "broken"), projectWith(t, "broken"), projectWith(t, "broken")
	t.Setenv("HOME", home)
	link := RealTempDir(t) + "/policy.jsonc"
	Check(t, os.Symlink(team.Path(dotfiles), link))
	for project, ownPolicy := range map[string]string{home: "", other: team.Path(other), dotfiles: link} {
		Same(t, "the rules", Must(team.NewCache(ownPolicy).Rules(project)), nil)
		Same(t, "Has", team.NewCache(ownPolicy).Has(project), false)
	}
}

func TestUnaccepted(t *testing.T) {
	project := projectWith(t, denyCurl+`
		{"tool": "*", "decision": "allow", "command": "held", "note": "reworded"}
		{"tool": "*", "decision": "allow", "command": "held-for-now"}
		{"tool": "*", "decision": "allow", "command": "held-elsewhere", "project": "/elsewhere"}
		{"tool": "*", "decision": "allow", "command": "held-elsewhere"}
		{"tool": "*", "decision": "allow", "command": "expired", "expires": "2001-01-01T00:00:00Z"}`)
	allow := func(command, project string) grantbook.Rule {
		return grantbook.Rule{Tool: "*", Decision: grantbook.Allow, Command: command, Project: project}
	}
	grants := []grantbook.Grant{{Rule: allow("held", project)}, {Rule: allow("held-elsewhere", "/elsewhere")}, {Rule: allow("held-for-now", project)}}
	grants[2].Expires = time.Now().Add(time.Hour)
	want := []grantbook.Rule{allow("held-for-now", project), allow("held-elsewhere", project)}
	Same(t, "the allows", Must(team.NewCache("").Unaccepted(project, grants)), want)
}
