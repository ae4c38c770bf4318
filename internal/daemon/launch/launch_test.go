//go:build unix

package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// TestMain keeps a Start that runs this program as a server from running the tests again.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "--"+Flag) {
		fmt.Println("a second server was started")
		return
	}
	m.Run()
}

func TestAStartWaitsForAServerToPutItsLockBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := home.Folder(t.TempDir())
		Check(t, dir.MovePage(4000)) // The folder has had a server.
		started := make(chan error, 1)
		go func() { started <- Start(t.Context(), dir) }()
		time.Sleep(time.Second) // A server looks at its folder this often.
		listener := Must(hooksocket.Listen(t.Context(), string(dir)))
		Check(t, errors.Join(<-started, listener.Close()))
	})
}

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
