package natsjournal

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/natstest"
)

// restricted is a server on which one user has the permissions that the docs list.
type restricted struct {
	adminURL string
	user     *nats.Conn
	denials  atomic.Int32
}

// startRestricted starts such a server, less the subjects that contain without.
func startRestricted(t *testing.T, without string) *restricted {
	documented := &server.Options{}
	Check(t, documented.ProcessConfigString(fromDocs(t, "permissions")))
	permissions := documented.Users[0].Permissions
	for _, p := range []*server.SubjectPermission{permissions.Publish, permissions.Subscribe} {
		p.Allow = slices.DeleteFunc(p.Allow, func(subject string) bool { return without != "" && strings.Contains(subject, without) })
	}
	s := natstest.Start(t, func(o *server.Options) {
		o.Users = []*server.User{{Username: "admin", Password: "a"}, {Username: "book", Password: "b", Permissions: permissions}}
	})
	r := &restricted{adminURL: "nats://admin:a@" + s.Addr().String(), user: natstest.Connect(t, "nats://book:b@"+s.Addr().String())}
	r.user.SetErrorHandler(func(*nats.Conn, *nats.Subscription, error) { r.denials.Add(1) })
	return r
}

// appendPages appends a few pages of records, and returns their number.
func appendPages(t *testing.T, s *Stream) int {
	const count = 200
	for range count {
		Check(t, s.Append(t.Context(), make([]byte, pageBytes/50)))
	}
	return count
}

func readPages(t *testing.T, s *Stream) (records, pages int) {
	for ; ; pages++ {
		page := Must(s.Read(t.Context(), uint64(records)))
		if len(page) == 0 {
			return records, pages
		}
		records += len(page)
	}
}

func TestAReadThatFindsNothingIsOneRequest(t *testing.T) {
	t.Parallel()
	s := open(t, natstest.Start(t, nil).ClientURL())
	Check(t, s.Append(t.Context(), []byte("1")))
	Must(s.Read(t.Context(), 0))
	before := s.js.Conn().Stats().OutMsgs
	Same(t, "records", len(Must(s.Read(t.Context(), 1))), 0)
	Same(t, "requests", s.js.Conn().Stats().OutMsgs-before, 1)
}

func TestTheDocumentedPermissionsAreEnough(t *testing.T) {
	t.Parallel()
	r := startRestricted(t, "")
	s := Must(Open(t.Context(), r.user, "team", nil))
	stored := s.nextStore
	count := appendPages(t, s)
	<-stored
	records, pages := readPages(t, s)
	Same(t, "records", records, count)
	Check(t, s.Append(t.Context(), []byte("1")))
	Same(t, "new records", len(Must(s.Read(t.Context(), uint64(count)))), 1)
	Check(t, r.user.LastError())

	consumers := Must(s.fetchStream(t.Context(), time.Minute)).CachedInfo().State.Consumers
	if pages < 4 || consumers != 1 {
		t.Errorf("%d pages were read through %d consumers, want several through one", pages, consumers)
	}
}

func TestReadDoesWithoutAConsumerThatIsDenied(t *testing.T) {
	SkipUnlessLong(t, "reads many pages")
	t.Parallel()
	for _, without := range []string{"CONSUMER.CREATE", "CONSUMER.MSG.NEXT"} {
		r := startRestricted(t, without)
		s := Must(Open(t.Context(), r.user, "team", nil))
		count := appendPages(t, s)
		records, pages := readPages(t, s)
		Same(t, "records", records, count)
		Same(t, "there are several pages", pages >= 4, true)
		Same(t, "the denial was seen, and not a timeout", s.consumerDeniedAt.IsZero(), false)
		Eventually(t, "the error handler", func() bool { return r.denials.Load() > 0 })
		Same(t, "denials", r.denials.Load(), 1)
	}
}

func TestADeniedRequestNamesItsSubject(t *testing.T) {
	t.Parallel()
	for without, subject := range map[string]string{
		"STREAM.INFO":    "$JS.API.STREAM.INFO.grantbook_team",
		"STREAM.CREATE":  "$JS.API.STREAM.CREATE.grantbook_team",
		"STREAM.MSG.GET": "$JS.API.STREAM.MSG.GET.grantbook_team",
		"grantbook.team": "grantbook.team",
	} {
		r := startRestricted(t, without)
		use := func() error {
			s, err := Open(t.Context(), r.user, "team", nil)
			if err != nil {
				return err
			}
			if err := s.Append(t.Context(), []byte("1")); err != nil {
				return err
			}
			_, err = s.Read(t.Context(), 0)
			return err
		}
		for range 2 { // The second denial has the same text as the first.
			err := use()
			WantFailure(t, err, "may not publish to "+subject+";")
			WantErr(t, err, nats.ErrPermissionViolation)
			Same(t, "the outcome is unknown", errors.Is(err, grantbook.ErrUnknownOutcome), false)
		}
	}
}

func TestAnEarlierDenialIsNotBlamedForATimeout(t *testing.T) {
	t.Parallel()
	r := startRestricted(t, "")
	Check(t, r.user.Publish("other", nil))
	Check(t, r.user.Flush())
	_, err := request(t.Context(), r.user, "other", 3*denialCheckInterval, func(ctx context.Context) (int, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	})
	WantErr(t, err, context.DeadlineExceeded)
}

func TestADeniedInboxIsNamed(t *testing.T) {
	t.Parallel()
	r := startRestricted(t, "_INBOX")
	_, _ = r.user.Request("grantbook.team", nil, time.Millisecond) // This subscribes to the inbox.
	Check(t, r.user.Flush())
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := Open(ctx, r.user, "team", nil)
	WantFailure(t, err, "may not subscribe to _INBOX.>")
}

func TestAUserThatMayNotCreateOpensAnExistingBook(t *testing.T) {
	t.Parallel()
	r := startRestricted(t, "STREAM.CREATE")
	open(t, r.adminURL)
	Check(t, Must(Open(t.Context(), r.user, "team", nil)).Append(t.Context(), []byte("1")))
	Check(t, r.user.LastError())
}

func TestARecordOfTheLargestSizeAmongManyIsRead(t *testing.T) {
	t.Parallel()
	s := open(t, natstest.Start(t, nil).ClientURL())
	const count, headers = 3 * fewRecords, 64
	for i := range count {
		size := 1
		if i == fewRecords {
			size = int(s.js.Conn().MaxPayload()) - headers
		}
		Check(t, s.Append(t.Context(), make([]byte, size)))
	}
	records, _ := readPages(t, s)
	Same(t, "records", records, count)
}
