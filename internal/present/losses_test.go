package present

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestLosses(t *testing.T) {
	root := RealTempDir(t)
	Check(t, os.Mkdir(filepath.Join(root, "sub"), 0o700))
	Check(t, os.WriteFile(filepath.Join(root, "sub", "old.go"), []byte("package old\n"), 0o600))
	write := func(tool, dir, path, arguments string) grantbook.Question {
		return grantbook.Question{Call: grantbook.Call{Tool: tool, Dir: dir, Arguments: []byte(arguments)}, About: grantbook.Description{Subject: path}}
	}
	patch := func(headers string) grantbook.Question {
		return grantbook.Question{About: grantbook.Description{IsPatch: true, Subject: headers}}
	}
	replaces := Loss{"Replaces", "all of sub/old.go, which now has 12 bytes"}
	for name, c := range map[string]struct {
		question grantbook.Question
		want     []Loss
	}{
		"a new file":         {write("Write", "", "new.go", `{"content": "x"}`), []Loss{}},
		"an existing file":   {write("Write", "", root+"/sub/old.go", `{"content": "x"}`), []Loss{replaces}},
		"emptying one":       {write("write_file", "", "sub/old.go", `{"content": ""}`), []Loss{replaces}},
		"from a folder":      {write("Write", "sub", "old.go", `{"content": "x"}`), []Loss{{"Replaces", "all of old.go, which now has 12 bytes"}}},
		"appending":          {write("append_file", "", "sub/old.go", `{"content": "x"}`), []Loss{}},
		"a patch that edits": {patch("Update File: sub/old.go\nAdd File: new.go"), []Loss{}},
		"adding over a file": {patch("Add File: sub/old.go"), []Loss{replaces}},
		"deleting":           {patch("Delete File: a\x1b.go"), []Loss{{"Deletes", `"a\x1b.go"`}}},
		"moving over a file": {patch("Update File: a.go\nMove to: sub/old.go"), []Loss{{"Moves", "a.go to sub/old.go"}, replaces}},
	} {
		c.question.Root = root
		Same(t, name, Losses(&c.question), c.want)
	}
}
