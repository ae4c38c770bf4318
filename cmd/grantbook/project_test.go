package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestRootAndProjectOverrideThePolicyFile(t *testing.T) {
	policy := file(t, "policy.json", `{"project": "blog", "home": "/h", "roots": {"": "/old", "fs_": "/served"}}`)
	grants := file(t, "grants.json", `[{"tool": "*", "decision": "allow", "does": "read", "under": ".", "project": "shop"}]`)
	dir := t.TempDir()
	t.Chdir(dir)
	check := func(tool string, flags ...string) string {
		call := fmt.Sprintf(`{"tool": %q, "arguments": {"path": "a.go"}}`, tool)
		return invoke(t, 0, call, append([]string{"check", "--grants", grants}, flags...)...)
	}
	WantText(t, check("Read", "--policy", policy), "ASK", `"/old/a.go"`, "allow reading in this project (blog)")
	WantText(t, check("Read", "--policy", policy, "--project", "shop", "--root", "../x"),
		"ALLOW", filepath.ToSlash(filepath.Join(dir, "../x/a.go")), "allow reading in this project (shop)")
	WantText(t, check("Read", "--policy", policy, "--root=~/x"), `"/h/x/a.go"`)
	WantText(t, check("fs_read_file", "--policy", policy, "--root", "."), `"/served/a.go"`)
	WantText(t, check("Write", "--project", "shop", "--root", "."), "allow editing in this project (shop)")
	WantText(t, invoke(t, 2, "", "check", "--root", ""), "it is empty")
	WantText(t, invoke(t, 2, "", "check", "--project", ""), "it is empty")
}

func TestListPutsEachProjectUnderItsHeading(t *testing.T) {
	book := filepath.Join(t.TempDir(), "book")
	invoke(t, 0, `[
		{"tool": "*", "decision": "allow", "does": "read", "under": ".", "project": "shop", "agent": "agent-1"},
		{"tool": "*", "decision": "allow", "does": "edit", "under": ".", "project": "b\u001b"},
		{"tool": "*", "decision": "deny", "name": ".env"}]`, "add", "--book", book, "-")
	idAndTime := regexp.MustCompile(`(?m)^(ID +ADDED|\w{12}  \S+ \S+) +`)
	Same(t, "the list", idAndTime.ReplaceAllString(invoke(t, 0, "", "list", "--book", book), ""), `Every project:
ASKED BY  RULE
-         deny * on files named .env

Project "b\x1b":
ASKED BY  RULE
-         allow editing in this project ("b\x1b")

Project shop:
ASKED BY  RULE
agent-1   allow reading in this project (shop)
`)
}

func TestTheExamplePolicyDeniesSecretsAndNotTheirNeighbours(t *testing.T) {
	for command, want := range map[string]string{
		"cat api/.env":              "DENY",
		"cat .env.test.local":       "DENY",
		"cp certs/site.PEM /tmp":    "DENY",
		"cat deploy/id_ed25519":     "DENY",
		"cat .env.example":          "ASK",
		"cat deploy/id_ed25519.pub": "ASK",
		"jq .key package.json":      "ASK",
		"cd api; go test > t.log":   "ASK",
	} {
		call := fmt.Sprintf(`{"tool": "Bash", "arguments": {"command": %q}}`, command)
		WantText(t, invoke(t, 0, call, "check", "--policy", "../../examples/policy.jsonc", "--root", "/w/shop"), want+" Bash")
	}
}
