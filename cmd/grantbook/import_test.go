package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// importWith runs import, and returns its status, its grants and its report.
func importWith(t *testing.T, input string, args ...string) (int, []grantbook.Grant, string) {
	var out, report strings.Builder
	status := run(t.Context(), append([]string{"import"}, args...), console{strings.NewReader(input), &out, &report})
	return status, Must(grantbook.ReadGrants(strings.NewReader(out.String()))), report.String()
}

func TestImportStatusAndReport(t *testing.T) {
	for _, c := range []struct {
		permissions    string
		status, grants int
		report         string
	}{
		{`"allow": ["Bash(ls *)"], "deny": ["Bash(rm *)"]`, 0, 2, "Carried over 2 of 2 rules.\n"},
		{`"allow": ["Bash(ls *)", "Bash(git * main)"]`, 0, 1, "left out: allow Bash(git * main): "},
		{`"deny": ["Bash(git * main)"]`, 0, 1, "wider: deny Bash(git * main): "},
		{`"allow": ["Bash(ls *)"], "deny": ["mcp__*__drop"]`, 1, 1, "lost: deny mcp__*__drop: "},
		{`"ask": [{"tool": "Bash"}]`, 1, 0, `lost: ask {"tool": "Bash"}: `},
		{`"allow": ["\u001b[2J"]`, 0, 0, `left out: allow \x1b[2J: `},
		{`"defaultMode": "plan"`, 0, 0, "left out: defaultMode: "},
		{`"deny": "Bash"`, 2, 0, `standard input:1: "deny" is not a list`},
	} {
		status, grants, report := importWith(t, `{"permissions": {`+c.permissions+`}}`, "-")
		Same(t, c.permissions+": status", status, c.status)
		Same(t, c.permissions+": grants", len(grants), c.grants)
		WantText(t, report, c.report)
	}
}

func TestImportMeasuresPathsFromWhereTheFileIs(t *testing.T) {
	home := homeWithoutSettings(t)
	t.Chdir(home)
	const settings = `{"permissions": {"deny": ["Read(/keys/**)"]}}`
	for _, path := range []string{".claude/settings.json", "shop/.claude/settings.json", "shop/api/.claude/settings.local.json", "copy.json", "shop/.git/HEAD"} {
		Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		Check(t, os.WriteFile(path, []byte(settings), 0o600))
	}
	Check(t, os.Symlink("shop", "link"))
	shop := filepath.Join(home, "shop")

	for _, c := range []struct {
		args, under []string
		project     string
	}{
		{[]string{".claude/settings.json"}, []string{home + "/.claude/keys"}, ""},
		{[]string{"shop/.claude/settings.json"}, []string{"keys"}, ""},
		{[]string{"--project", "link", "shop/api/.claude/settings.local.json"}, []string{"api/keys"}, shop},
		{[]string{"--project", "shop/api", "copy.json"}, []string{"api/keys", home + "/keys"}, shop},
	} {
		status, grants, report := importWith(t, "", c.args...)
		Same(t, "status", status, 0)
		var under []string
		for _, grant := range grants {
			under = append(under, grant.Under)
			Same(t, "project", grant.Project, c.project)
		}
		Same(t, strings.Join(c.args, " "), under, c.under)
		Same(t, "suggests --project", strings.Contains(report, "add --project"), c.args[0] == "shop/.claude/settings.json")
	}
}

func TestImportRefusesBadUse(t *testing.T) {
	path := file(t, "settings.json", "{}")
	WantText(t, invoke(t, 2, "", "import"), "name a settings file")
	WantText(t, invoke(t, 2, "", "import", "no-such-file"), "no-such-file")
	WantText(t, invoke(t, 2, "", "import", "--project", "no-such-folder", path), "--project", "no-such-folder")
	WantText(t, invoke(t, 2, "", "import", "--project", path, path), "is not a folder")
}
