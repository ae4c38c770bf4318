package hookclient

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// goneCheckInterval is how often a waiting hook checks that its agent is still there.
const goneCheckInterval = 250 * time.Millisecond

var errAgentGone = errors.New("the agent stopped waiting for its hook")

// cancelWhenAgentGoes returns a context that ends when nobody will read the reply, so
// that the question leaves the inbox. An agent does not always send a signal: it may be
// killed, which closes the hook's output, or it may end only the shell that started the
// hook, which gives the hook a new parent.
func cancelWhenAgentGoes(ctx context.Context, out io.Writer) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	parent := os.Getppid()
	file, isFile := out.(*os.File)
	go func() {
		ticker := time.NewTicker(goneCheckInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			if os.Getppid() != parent || isFile && hasNoReader(file) {
				cancel(errAgentGone)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
