package main

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/manual/reference"
	. "github.com/grantbook/grantbook/internal/testutil"
)

var update = flag.Bool("update", false, "write the generated pages of docs/reference")

func TestTheReferenceIsCurrent(t *testing.T) {
	root := newRoot(console{nil, io.Discard, io.Discard})
	for _, cmd := range append(root.Commands(), root) {
		loadHelp(cmd)
	}
	floor, err := reference.Floor(t.Context(), "../..")
	Check(t, err)
	for name, page := range map[string]string{"commands.md": reference.Commands(root), "floor.md": floor, "programs.md": reference.Programs()} {
		path := filepath.Join("../../docs/reference", name)
		if *update {
			Check(t, os.WriteFile(path, []byte(page), 0o644))
		}
		stored := strings.ReplaceAll(string(Must(os.ReadFile(path))), "\r\n", "\n")
		if diff := cmp.Diff(strings.Split(stored, "\n"), strings.Split(page, "\n")); diff != "" {
			t.Errorf("docs/reference/%s is stale; run \"go generate ./cmd/grantbook\" (-file +code):\n%s", name, diff)
		}
	}
}

func TestEachFileOfHelpIsShownByItsCommand(t *testing.T) {
	for _, entry := range Must(helpFiles.ReadDir("help")) {
		args := []string{strings.TrimSuffix(entry.Name(), ".txt"), "--help"}
		if args[0] == "grantbook" {
			args = args[1:]
		}
		lines := strings.FieldsFunc(string(Must(helpFiles.ReadFile("help/"+entry.Name()))), func(r rune) bool { return r == '\r' || r == '\n' })
		WantText(t, invoke(t, 0, "", args...), lines...)
	}
}

func TestTheHelpOfInstallNamesEachAgentsFile(t *testing.T) {
	help := invoke(t, 0, "", "install", "--help")
	for _, program := range agent.Programs() {
		WantText(t, help, program.Name, "~/"+program.Install.Folder+"/"+program.Install.File, program.Install.FolderVariable)
	}
}
