//go:build unix

package home_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestCreateClosesTheFolderToOthers(t *testing.T) {
	top := t.TempDir()
	Check(t, os.Mkdir(top+"/open", 0o755))
	for _, dir := range []string{top + "/open", top + "/new/nested"} {
		Check(t, home.Folder(dir).Create())
		Same(t, dir, Must(os.Stat(dir)).Mode().Perm(), 0o700)
	}
}

func TestCreateLeavesSharedFoldersAlone(t *testing.T) {
	top := t.TempDir()
	t.Setenv("HOME", top+"/users/me")
	for dir, mode := range map[string]fs.FileMode{"/tmp": 0o777 | fs.ModeSticky, "/users": 0o755, "/users/me": 0o755} {
		Check(t, os.MkdirAll(top+dir, 0o755))
		Check(t, os.Chmod(top+dir, mode))
		WantFailure(t, home.Folder(top+dir).Create(), "a folder of its own")
		Same(t, dir, Must(os.Stat(top+dir)).Mode(), mode|fs.ModeDir)
	}
}

func TestTheDefaultPolicyIsWrittenOnce(t *testing.T) {
	dir := home.Folder(t.TempDir())
	Same(t, "whether it wrote", Must(dir.WriteDefaultPolicy()), true)
	Same(t, "the file", Must(home.ReadPolicyFile(dir.Policy())).Text, Must(os.ReadFile("policy.jsonc")))
	Check(t, os.WriteFile(dir.Policy(), []byte("\n{oops"), 0o600))
	Same(t, "whether it wrote again", Must(dir.WriteDefaultPolicy()), false)
	_, err := Must(home.ReadPolicyFile(dir.Policy())).Parse()
	WantFailure(t, err, "policy.jsonc:2")
}

func TestAPipeIsNoPolicy(t *testing.T) {
	dir := home.Folder(t.TempDir())
	Check(t, syscall.Mkfifo(dir.Policy(), 0o600))
	_, err := home.ReadPolicyFile(dir.Policy())
	WantFailure(t, err, "not a regular file")
}

func TestTheDefaultPolicy(t *testing.T) {
	opts := Must(Must(home.ReadPolicyFile("policy.jsonc")).Parse())
	for _, rule := range opts.Rules {
		if rule.Decision == grantbook.Allow {
			t.Errorf("%v would beat the human's never", rule)
		}
	}
	opts.Home, opts.Roots = "/home/u", map[string]string{"": "/home/u/shop"}
	book := Must(grantbook.New(&grantbook.Options{Grants: []grantbook.Grant{{Rule: grantbook.Rule{Tool: "*", Decision: grantbook.Allow}}}}))
	defer func() { Check(t, book.Close()) }()
	policy := Must(grantbook.NewPolicy(book, opts))
	for want, paths := range map[grantbook.Decision][]string{
		grantbook.Deny:  {"~/.ssh/config", "/home/u/.aws/credentials", "~/.gnupg", "~/.kube/config", "~/.codex/auth.json"},
		grantbook.Ask:   {".env", "api/.env.production", "certs/server.pem", "tls.key", "/backup/id_rsa"},
		grantbook.Allow: {"main.go", "env.go", "keys.go", "id_rsa.pub"},
	} {
		for _, path := range paths {
			for tool, arguments := range map[string]map[string]string{"Read": {"file_path": path}, "Bash": {"command": "cat " + path}} {
				v := Must(policy.Evaluate(t.Context(), grantbook.Call{Tool: tool, Arguments: Must(json.Marshal(arguments))}))
				Same(t, tool+" "+path, v.Decision, want)
			}
		}
	}
}

func TestTheDefaultPolicyDeniesTheCatalogsCredentials(t *testing.T) {
	var denied []string
	for _, rule := range Must(Must(home.ReadPolicyFile("policy.jsonc")).Parse()).Rules {
		Same(t, rule.String(), rule, grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Under: rule.Under, Note: rule.Note})
		denied = append(denied, strings.TrimPrefix(rule.Under, "~/"))
	}
	Same(t, "the denied paths", denied, strings.Fields(catalog.CredentialPaths))
}

func TestOnlyAnUneditedEarlierDefaultIsReplaced(t *testing.T) {
	earlier, today := string(Must(os.ReadFile("testdata/earlier-policy.jsonc"))), string(Must(os.ReadFile("policy.jsonc")))
	edited := earlier + "// mine\n"
	for name, tc := range map[string]struct {
		text, want string
		isLink     bool
	}{
		"as written":           {earlier, today, false},
		"other line endings":   {strings.ReplaceAll(earlier, "\n", "\r\n"), today, false},
		"behind a link":        {earlier, today, true},
		"today's":              {today, today, false},
		"edited":               {edited, edited, false},
		"edited behind a link": {edited, edited, true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := home.Folder(t.TempDir())
			file := dir.Policy()
			if tc.isLink {
				file = t.TempDir() + "/dotfile"
				Check(t, os.Symlink(file, dir.Policy()))
			}
			Check(t, os.WriteFile(file, []byte(tc.text), 0o600))
			Check(t, os.Chmod(file, 0o640))
			inForce := func(opts home.Options) string {
				opened := Must(dir.Open(t.Context(), opts))
				defer opened.Close()
				Same(t, "the policy on a reload", Must(opened.PolicyFile.Reread()).Text, opened.PolicyFile.Text)
				return string(opened.PolicyFile.Text)
			}
			Same(t, "the policy in force", inForce(home.Options{}), tc.want)
			Same(t, "the policy that the user names", inForce(home.Options{PolicyFile: file}), tc.text)

			Same(t, "whether it is replaced", Must(dir.ReplaceEarlierDefault()), tc.text != tc.want)
			Same(t, "the file", string(Must(os.ReadFile(file))), tc.want)
			Same(t, "its mode", Must(os.Stat(file)).Mode(), 0o640)
			Same(t, "whether it is a link", Must(os.Lstat(dir.Policy())).Mode().Type() == fs.ModeSymlink, tc.isLink)
		})
	}
}
