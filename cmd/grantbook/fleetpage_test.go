package main

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/cli/simulation"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

func TestTheFleetIsAnsweredOnThePage(t *testing.T) {
	calls := file(t, "calls.jsonl", `{"tool": "Bash", "arguments": {"command": "go test ./..."}}`)
	var out strings.Builder
	errs, errsWriter := io.Pipe()
	status := make(chan int, 1)
	go func() {
		args := []string{"fleet", "--human", "web", "--agents", "20", "--calls", calls, "--json"}
		status <- run(t.Context(), args, console{strings.NewReader(""), &out, errsWriter})
	}()

	line := Must(bufio.NewReader(errs).ReadString('\n'))
	Check(t, errs.Close())
	WantText(t, line, "Answer the fleet at http://127.0.0.1:")
	link := strings.TrimSpace(line[strings.Index(line, "http"):])
	var page servertest.Page
	page.URL, page.Token, _ = strings.Cut(link, "#token=")

	// Two of the agents start late, and find the grant.
	page.Answer(t, page.WaitFor(t, 18)[0], grantbook.DenyOnce, "")
	page.Answer(t, page.WaitFor(t, 17)[0], grantbook.AlwaysAllow, "")
	Same(t, "status", <-status, 0)

	var report simulation.Result
	Check(t, json.Unmarshal([]byte(out.String()), &report))
	Same(t, "allowed, denied and prompts", []int{report.Allowed, report.Denied, report.Prompts}, []int{19, 1, 2})
	Same(t, "prompts with private books", report.PrivatePrompts, nil)
}
