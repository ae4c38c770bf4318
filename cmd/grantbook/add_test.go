package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAddWarnsOfAProjectThatNoRealAgentHas(t *testing.T) {
	shop := filepath.Join(homeWithoutSettings(t), "shop")
	Check(t, os.MkdirAll(filepath.Join(shop, ".git", "objects"), 0o700))
	Check(t, os.WriteFile(filepath.Join(shop, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	Check(t, os.Mkdir(filepath.Join(shop, "api"), 0o700))
	t.Chdir(shop)
	warnings := func(flags ...string) string {
		var out, errs strings.Builder
		args := append([]string{"add", "--tool", "Bash", "--decision", "deny"}, flags...)
		Same(t, "the status", run(t.Context(), args, console{strings.NewReader(""), &out, &errs}), 0)
		Same(t, "the IDs", len(strings.Fields(out.String())), 1)
		return errs.String()
	}

	for _, project := range []string{".", "api", shop + "/", filepath.Join(shop, "api")} {
		WantText(t, warnings("--project", project), "no real agent", "write "+strconv.Quote(shop))
	}
	WantText(t, warnings("--project", "shop"), "no real agent", "the whole path")
	Same(t, "for the checkout", warnings("--project", shop), "")
	Same(t, "for every project", warnings(), "")
	Same(t, "in another book", warnings("--project", "shop", "--book", "other.jsonl"), "")
}
