package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestASecondRunAsksNothing(t *testing.T) {
	servers := map[string][]string{"built in": nil}
	if program := os.Getenv("GRANTBOOK_FS_SERVER"); program != "" {
		servers["given as a command"] = []string{program, "."}
	}
	for name, server := range servers {
		t.Run(name, func(t *testing.T) {
			cfg := config{agents: 20, dir: t.TempDir(), server: server}
			for _, questions := range []int{1, 0} {
				var screen strings.Builder
				Check(t, supervise(t.Context(), cfg, strings.NewReader("a\n"), &screen))
				Same(t, "questions", strings.Count(screen.String(), "wants to call"), questions)
				if questions > 0 {
					WantText(t, screen.String(), "allow editing through fs_write_file in this project (notes)")
				}
				WantText(t, screen.String(), "20 of 20 agents wrote")
				Same(t, "files", len(Must(filepath.Glob(filepath.Join(cfg.dir, "notes", "*", "hello.txt")))), 20)
			}
		})
	}
}
