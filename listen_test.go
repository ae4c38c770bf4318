package grantbook

import (
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAnOnGrantThatBlocksOrExitsDelaysNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		book := Must(New(nil))
		release := make(chan struct{})
		var quick, slow, exiting atomic.Int64
		var policies []*Policy
		for range 100 {
			for _, onGrant := range []func(Event){
				func(Event) { quick.Add(1) },
				func(Event) { slow.Add(1); <-release },
				func(Event) { exiting.Add(1); runtime.Goexit() },
			} {
				policies = append(policies, Must(NewPolicy(book, &PolicyOptions{OnGrant: onGrant})))
			}
		}
		for range 3 {
			Must(book.Add(t.Context(), Rule{Tool: "a", Decision: Allow}))
		}
		synctest.Wait()
		Same(t, "heard while some block", []int64{quick.Load(), slow.Load(), exiting.Load()}, []int64{300, 100, 100})
		close(release)
		for _, p := range policies {
			Check(t, p.Close())
		}
		Same(t, "heard in the end", []int64{quick.Load(), slow.Load(), exiting.Load()}, []int64{300, 300, 100})
		Check(t, book.Close())
	})
}

func TestOnGrantHearsAfterEveryEarlierListenerHasLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		book := Must(New(nil))
		for range 100 {
			heard := make(chan Event)
			p := Must(NewPolicy(book, &PolicyOptions{OnGrant: func(e Event) { heard <- e }}))
			added := Must(book.Add(t.Context(), Rule{Tool: "a", Decision: Allow}))
			Same(t, "the grant", (<-heard).Added[0].ID, added[0].ID)
			Check(t, p.Close())
		}
		Check(t, book.Close())
	})
}
