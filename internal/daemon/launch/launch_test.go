//go:build unix

package launch

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// handingOver returns a server that says "ask again" a number of times, and then gives its state.
func handingOver(t *testing.T, times int64) Server {
	dir := t.TempDir()
	listener := Must(hooksocket.Listen(t.Context(), dir))
	var asked atomic.Int64
	ended := make(chan error, 1)
	go func() {
		ended <- listener.Serve(t.Context(), func(context.Context, hooksocket.Request) hooksocket.Response {
			if asked.Add(1) <= times {
				return hooksocket.Response{AskAgain: true}
			}
			return hooksocket.Response{State: &hooksocket.State{}}
		})
	}()
	t.Cleanup(func() { Check(t, errors.Join(<-ended, listener.Close())) })
	return Server{Dir: home.Folder(dir)}
}

func TestARequestOutlastsASlowHandover(t *testing.T) {
	_, err := handingOver(t, 50).Tell(t.Context(), hooksocket.GetState)
	Check(t, err)
}

func TestAHandoverThatNeverEndsIsAnError(t *testing.T) {
	SkipUnlessLong(t, "waits until the request gives up")
	_, err := handingOver(t, 1_000_000).Tell(t.Context(), hooksocket.GetState)
	WantText(t, fmt.Sprint(err), "has not handed over")
}

func TestAServerThatEndsAtOnceIsStartedOnlyAFewTimes(t *testing.T) {
	starts := 0
	server := Server{Dir: home.Folder(t.TempDir()), Start: func(context.Context, home.Folder) error {
		starts++
		return nil
	}}
	_, err := server.Tell(t.Context(), hooksocket.GetState)
	WantText(t, fmt.Sprint(err), "ends as soon as it starts")
	Same(t, "starts", starts, maxStarts)
}
