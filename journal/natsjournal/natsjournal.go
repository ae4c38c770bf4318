package natsjournal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/grantbook/grantbook"
)

// A book that is cut off from the server finds out within checkInterval +
// requestTimeout. If the stream's leader is cut off from its replicas, the book
// finds out within checkInterval + peerTimeout.
const (
	checkInterval  = time.Second
	requestTimeout = 2 * time.Second
	peerTimeout    = 3 * time.Second
	writeTimeout   = 10 * time.Second
)

// Options configures [Open].
type Options struct {
	// MustExist makes a missing stream an error that wraps [fs.ErrNotExist]. The
	// default is to create it.
	MustExist bool
	// Replicas is for a stream that Open creates. The default is 3 where
	// JetStream is clustered, and 1 on a single server or a leaf node with a
	// JetStream of its own.
	Replicas int
}

// Stream is a [grantbook.Journal] in a JetStream stream.
type Stream struct {
	js            jetstream.JetStream
	stream        jetstream.Stream
	name, subject string
	subscription  *nats.Subscription // It receives a message for each stored record.
	closed        chan struct{}
	close         func()

	mu sync.Mutex
	// nextStore is closed, and replaced, whenever the stream stores a record.
	nextStore chan struct{}
	// storeSinceRead is what nextStore was when the last successful Read started.
	// Once it is closed, there may be a record which that Read did not see.
	storeSinceRead chan struct{}
	// lastSeen is the newest record that any successful Read found in the stream.
	lastSeen recordID
	// idleConsumer is the consumer of the last batch, or nil. A Read takes it away
	// while it uses it.
	idleConsumer     *consumer
	consumerDeniedAt time.Time
}

// recordID identifies a record. The number alone is not enough, because a stream
// that is deleted and created again uses the same numbers.
type recordID struct {
	number   uint64
	storedAt time.Time
}

var _ grantbook.Journal = (*Stream)(nil)

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,128}$`)

// Open opens the book with a name, which is the stream "grantbook_NAME" on the
// subject "grantbook.NAME". A name has only letters, digits, "_" and "-"; the
// error for any other wraps [fs.ErrInvalid]. Options may be nil.
func Open(ctx context.Context, nc *nats.Conn, name string, opts *Options) (*Stream, error) {
	if !validName.MatchString(name) {
		return nil, fmt.Errorf(`%w: the book's name is %q; use up to 128 letters, digits, "_" and "-"`, fs.ErrInvalid, name)
	}
	if nc == nil {
		return nil, errors.New("the NATS connection is nil")
	}
	if opts == nil {
		opts = &Options{}
	}
	js, err := jetstream.New(nc)
	if err != nil {
		return nil, err
	}
	s := &Stream{js: js, name: "grantbook_" + name, subject: "grantbook." + name, closed: make(chan struct{}), nextStore: make(chan struct{})}
	s.stream, err = s.findOrCreate(ctx, opts)
	if err != nil {
		return nil, s.wrapError(err)
	}
	if err := s.checkConfig(s.stream.CachedInfo().Config); err != nil {
		return nil, s.wrapError(err)
	}
	s.awaitQuorum(ctx)
	s.subscription, err = nc.Subscribe(s.storedSubject(), func(*nats.Msg) { s.notifyStored() })
	if err != nil {
		return nil, s.wrapError(err)
	}
	s.close = sync.OnceFunc(func() {
		close(s.closed)
		_ = s.subscription.Unsubscribe() // This fails only if the connection is closed, which also ends the subscription.
	})
	return s, nil
}

// storedSubject is the subject on which the stream announces each stored record.
func (s *Stream) storedSubject() string { return s.subject + ".stored" }

// Close makes later calls fail, and ends any Wait. It leaves the connection
// open. Close the books on it first.
func (s *Stream) Close() error {
	s.close()
	return nil
}

func (s *Stream) wrapError(err error) error { return fmt.Errorf("NATS stream %s: %w", s.name, err) }

// checkUsable returns an error if the journal is closed, the connection is down
// or the context has ended. No request should be sent then.
func (s *Stream) checkUsable(ctx context.Context) error {
	select {
	case <-s.closed:
		return s.wrapError(fs.ErrClosed)
	default:
	}
	if nc := s.js.Conn(); !nc.IsConnected() {
		return s.wrapError(fmt.Errorf("cut off from the server (the connection is %v)", nc.Status()))
	}
	return ctx.Err()
}

// Append publishes a record, and returns once the stream has acknowledged it.
// A record can be no larger than a message, which is 1 MiB by default.
func (s *Stream) Append(ctx context.Context, record []byte) error {
	if err := s.checkUsable(ctx); err != nil {
		return err
	}
	_, err := request(ctx, s.js.Conn(), s.subject, writeTimeout, func(ctx context.Context) (*jetstream.PubAck, error) {
		return s.js.Publish(ctx, s.subject, record, jetstream.WithExpectStream(s.name))
	})
	var refusal *jetstream.APIError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, nats.ErrMaxPayload):
		return s.wrapError(fmt.Errorf("a change of %d bytes is larger than the server's max_payload of %d; add fewer grants at a time",
			len(record), s.js.Conn().MaxPayload()))
	case isDenied(err), errors.Is(err, jetstream.ErrNoStreamResponse), errors.Is(err, nats.ErrReconnectBufExceeded), errors.As(err, &refusal):
		return s.wrapError(fmt.Errorf("nothing was saved: %w", err))
	}
	return s.wrapError(fmt.Errorf("%w: %s", grantbook.ErrUnknownOutcome, err.Error()))
}

// notifyStored wakes every Wait.
func (s *Stream) notifyStored() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.nextStore)
	s.nextStore = make(chan struct{})
}

// Wait returns when the stream has stored a record since the last Read, and
// otherwise after a second, so that the next Read checks the connection.
func (s *Stream) Wait(ctx context.Context, after uint64) error {
	s.mu.Lock()
	stored, more := s.storeSinceRead, s.storeSinceRead == nil || s.lastSeen.number > after
	s.mu.Unlock()
	if more {
		return s.checkUsable(ctx)
	}
	select {
	case <-stored:
	case <-time.After(checkInterval):
	case <-s.closed:
		return s.wrapError(fs.ErrClosed)
	case <-ctx.Done():
	}
	return ctx.Err()
}
