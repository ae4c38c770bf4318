package history_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// allowed returns the outcome that a policy reports for a call.
func allowed(tool, arguments string) (outcome grantbook.Outcome) {
	book := Must(grantbook.New(nil))
	defer func() { _ = book.Close() }() // It has no journal, so this cannot fail.
	Must(book.Add(context.Background(), grantbook.Rule{Tool: "*", Decision: grantbook.Allow}))
	policy := Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{Agent: "claude 1", OnDecision: func(o grantbook.Outcome) { outcome = o }}))
	Must(policy.Decide(context.Background(), grantbook.Call{Tool: tool, Arguments: []byte(arguments), Dir: "/w"}))
	return outcome
}

func TestALineSaysWhatWasDecidedWithoutAFilesText(t *testing.T) {
	withdrawn := grantbook.Outcome{Call: grantbook.Call{Tool: "a"}, Err: context.Canceled}
	for want, outcome := range map[string]grantbook.Outcome{
		`"subject":"ls \u001b[2J","decision":"allow","source":"grant"`: allowed("Bash", `{"command":"ls \u001b[2J"}`),
		`"dir":"/w","tool":"Write","subject":"/w/a"`:                   allowed("Write", `{"content":"secret","file_path":"/w/a"}`),
		`"subject":"Add File: a\nDelete File: b"`:                      allowed("apply_patch", `{"command":"*** Begin Patch\n*** Add File: a\n+secret\n*** Delete File: b"}`),
		`"decision":"deny","error":"withdra`:                           withdrawn,
	} {
		log := history.Log{Path: filepath.Join(t.TempDir(), "log"), Limit: history.DefaultLimit}
		Check(t, log.Record(outcome))
		line := string(Must(os.ReadFile(log.Path)))
		WantText(t, line, want)
		Same(t, "whether it has the file's text", strings.Contains(line, "secret"), false)
	}
}

func TestManyWritersKeepItBoundedAndWhole(t *testing.T) {
	const writers, limit = 8, 10_000
	log := history.Log{Path: filepath.Join(t.TempDir(), "log"), Limit: limit}
	huge := allowed("Bash", `{"command":"`+strings.Repeat("a", limit)+`"}`)
	var group errgroup.Group
	for range writers {
		group.Go(func() (err error) {
			for i := 0; i < 100 && err == nil; i++ {
				err = log.Record(huge)
			}
			return err
		})
	}
	Check(t, group.Wait())
	// While one writer moves a full file aside the others go on, so its size is
	// exact only once they have finished.
	for range 100 {
		Check(t, log.Record(huge))
	}
	older := Must(os.ReadFile(log.Path + ".1"))
	Same(t, "whether the older file is about the limit", limit <= len(older) && len(older) < limit+1000, true)
	for line := range bytes.Lines(older) {
		Same(t, "whether a line is JSON", json.Valid(line), true)
	}
}
