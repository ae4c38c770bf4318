package natsjournal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// denialCheckInterval is how often an unanswered request looks for a denial.
const denialCheckInterval = 20 * time.Millisecond

// deniedError says that the server refused to let the user publish to a subject.
type deniedError struct{ subject string }

func (e *deniedError) Error() string {
	return fmt.Sprintf("the NATS user may not publish to %s; add that subject to its permissions", e.subject)
}

func (e *deniedError) Unwrap() error { return nats.ErrPermissionViolation }

func isDenied(err error) bool {
	_, denied := errors.AsType[*deniedError](err)
	return denied
}

// apiSubject returns the subject of a JetStream API call on this stream.
func (s *Stream) apiSubject(call string) string { return "$JS.API." + call + "." + s.name }

// request calls send, which publishes to subject and waits for the answer.
//
// The server does not answer a publish that it denies. It reports the denial to the
// connection as a whole, whose error handler belongs to the caller of Open. So
// request watches the connection's last error, and ends the wait with a
// *deniedError when a new one names the subject.
func request[T any](ctx context.Context, nc *nats.Conn, subject string, timeout time.Duration, send func(context.Context) (T, error)) (T, error) {
	ctx, cancelTimeout := context.WithTimeout(ctx, timeout)
	defer cancelTimeout()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	earlier := nc.LastError()
	watch := time.AfterFunc(denialCheckInterval, func() {
		for ctx.Err() == nil {
			// Each denial is a new error value, even if its text is the same.
			if last := nc.LastError(); !errors.Is(last, earlier) && isViolation(last, "Publish to "+strconv.Quote(subject)) {
				cancel(&deniedError{subject})
			}
			select {
			case <-time.After(denialCheckInterval):
			case <-ctx.Done():
			}
		}
	})
	defer watch.Stop()

	answer, err := send(ctx)
	if err == nil {
		return answer, nil
	}
	if cause := context.Cause(ctx); isDenied(cause) {
		return answer, cause
	}
	// A denied subscription is reported only once, perhaps long before this request.
	inbox := cmp.Or(nc.Opts.InboxPrefix, "_INBOX")
	if errors.Is(err, context.DeadlineExceeded) && isViolation(nc.LastError(), `Subscription to "`+inbox+".") {
		return answer, fmt.Errorf("no answer came, and the NATS user may not subscribe to %s.>; add that subject to its permissions", inbox)
	}
	return answer, err
}

func isViolation(err error, text string) bool {
	return errors.Is(err, nats.ErrPermissionViolation) && strings.Contains(err.Error(), text)
}
