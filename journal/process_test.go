package journal

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/journaltest"
)

const writerVariable, batchSize = "GRANTBOOK_TEST_WRITER", 40

func TestMain(m *testing.M) {
	if path := os.Getenv(writerVariable); path != "" {
		writeUntilKilled(path)
	}
	os.Exit(m.Run())
}

// writeUntilKilled adds batches and revokes every other, and prints each change
// once it is acknowledged.
func writeUntilKilled(path string) {
	ctx := context.Background()
	book := Must(grantbook.Open(ctx, Must(Open(path, nil))))
	for i := range 10_000 {
		tool := fmt.Sprintf("p%d-%d", os.Getpid(), i)
		rules := make([]grantbook.Rule, batchSize)
		for j := range rules {
			rules[j] = journaltest.Rule(tool)
		}
		var ids []string
		for _, g := range Must(book.Add(ctx, rules...)) {
			ids = append(ids, g.ID)
		}
		if i%2 == 0 {
			fmt.Println("kept", tool)
		} else if book.Revoke(ctx, ids...) == nil {
			fmt.Println("revoked", tool)
		}
	}
	os.Exit(1)
}

func TestKilledWritersLoseNothingAndLeaveNoHalfBatch(t *testing.T) {
	path := tempPath(t)
	file := Must(Open(path, nil))
	t.Cleanup(func() { Check(t, file.Close()) })
	live := journaltest.OpenBook(t, file)
	var reported sync.Map
	var writers sync.WaitGroup
	for seed := range uint64(4) {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 4 {
				cmd := exec.Command(os.Args[0])
				cmd.Env, cmd.Stderr = append(os.Environ(), writerVariable+"="+path), os.Stderr
				lines := bufio.NewScanner(Must(cmd.StdoutPipe()))
				if err := cmd.Start(); err != nil {
					t.Error(err)
					return
				}
				for n := 0; lines.Scan(); n++ {
					what, tool, _ := strings.Cut(lines.Text(), " ")
					reported.Store(tool, what)
					if n == 1 {
						time.AfterFunc(time.Duration(random.IntN(10_000))*time.Microsecond, func() { _ = cmd.Process.Kill() })
					}
				}
				if err := cmd.Wait(); err == nil {
					t.Error("a writer ended by itself")
				}
			}
		})
	}
	writers.Wait()

	Must(live.Add(t.Context(), journaltest.Rule("last")))
	grants := Must(journaltest.OpenBook(t, Must(Open(path, nil))).List(t.Context()))
	Same(t, "the book that followed along", Must(live.List(t.Context())), grants)
	counts := map[string]int{}
	for _, g := range grants[:len(grants)-1] {
		counts[g.Tool]++
	}
	for tool, count := range counts {
		Same(t, "the size of batch "+tool, count, batchSize)
	}
	acknowledged := 0
	for tool, what := range reported.Range {
		acknowledged++
		Same(t, fmt.Sprint(tool, " was ", what, "; in the book"), counts[tool.(string)] > 0, what == "kept")
	}
	if acknowledged < 32 {
		t.Errorf("only %d changes were acknowledged", acknowledged)
	}
}
