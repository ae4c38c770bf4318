package fleet

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

var threeFiles = []grantbook.Call{
	{Tool: "write", Arguments: []byte(`{"path":"/w/src/a.go"}`)},
	{Tool: "write", Arguments: []byte(`{"path":"/w/src/b.go"}`)},
	{Tool: "write", Arguments: []byte(`{"path":"/w/docs/a.md"}`)},
}

func TestAThousandAgentsInTwoFoldersAskTwice(t *testing.T) {
	var provided, done atomic.Int64
	cfg := Config{
		Agents: 1000, Calls: threeFiles,
		Provider: func(context.Context, grantbook.Call) error { provided.Add(1); return nil },
		Progress: func(n, _ int) { done.Store(int64(n)) },
	}
	r := Must(Run(t.Context(), cfg))
	Same(t, "prompts, calls, allowed, denied", []int{r.Prompts, r.Calls, r.Allowed, r.Denied}, []int{2, 3000, 3000, 0})
	// The 100 late agents never wait for the first answer, nor hear of it.
	Same(t, "unblocked and told", []int{r.Unblock.Count, r.Fanout.Count}, []int{1900, 1900})
	Same(t, "with a private book each", Must(PrivatePrompts(t.Context(), cfg)), 2000)
	Same(t, "provided and done", []int64{provided.Load(), done.Load()}, []int64{3000, 3000})
}

func TestEachScriptedHuman(t *testing.T) {
	for action, want := range map[grantbook.Action][]int{
		grantbook.AllowOnce:  {90, 90, 90, 0},
		grantbook.DenyOnce:   {90, 0, 90, 0},
		grantbook.AlwaysDeny: {3, 0, 87, 87},
	} {
		r := Must(Run(t.Context(), Config{Agents: 30, Calls: threeFiles, Human: Script(action)}))
		Same(t, string(action)+": prompts, allowed, unblocked, told", []int{r.Prompts, r.Allowed, r.Unblock.Count, r.Fanout.Count}, want)
	}
}

func TestAFleetThatNeverAsks(t *testing.T) {
	policy := &grantbook.PolicyOptions{Rules: []grantbook.Rule{{Tool: "*", Decision: grantbook.Allow}}}
	r := Must(Run(t.Context(), Config{Agents: 20, Calls: threeFiles, Policy: policy}))
	Same(t, "the report", r, Report{Agents: 20, Calls: 60, Allowed: 60, Elapsed: r.Elapsed})
}

func TestARunEndsCleanly(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Run(ctx, Config{Agents: 200, Calls: threeFiles, Human: func(context.Context, grantbook.Question) (grantbook.Answer, error) {
		cancel()
		return grantbook.Answer{Action: grantbook.AlwaysAllow}, nil
	}})
	WantErr(t, err, context.Canceled)

	broken := errors.New("the provider broke")
	_, err = Run(t.Context(), Config{Agents: 200, Calls: threeFiles, Provider: func(context.Context, grantbook.Call) error { return broken }})
	WantErr(t, err, broken)
	_, err = Run(t.Context(), Config{Agents: 20, Policy: &grantbook.PolicyOptions{Home: "relative"}})
	WantFailure(t, err, "is not absolute")
	_, err = Run(t.Context(), Config{})
	WantFailure(t, err, "at least 1 agent")
}

func TestSummarize(t *testing.T) {
	const us = time.Microsecond
	var samples []time.Duration
	for i := 200; i > 20; i-- {
		samples = append(samples, time.Duration(i)*us)
	}
	Same(t, "the summary", summarize(samples), Latency{
		Count: 180, P50: 110 * us, P99: 199 * us, Max: 200 * us,
		Histogram: []Bucket{{30 * us, 10}, {100 * us, 70}, {300 * us, 100}},
	})
}
