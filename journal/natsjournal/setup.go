package natsjournal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const clusterReplicas = 3

// The client library has no names for these errors of the server.
var (
	errNotClustered     = &jetstream.APIError{ErrorCode: 10074}
	errMaxBytesRequired = &jetstream.APIError{ErrorCode: 10113}
)

// fetchStream asks the server about the stream. It returns a new handle, because
// Info would write to the one that goroutines share.
func (s *Stream) fetchStream(ctx context.Context, timeout time.Duration) (jetstream.Stream, error) {
	return request(ctx, s.js.Conn(), s.apiSubject("STREAM.INFO"), timeout, func(ctx context.Context) (jetstream.Stream, error) {
		return s.js.Stream(ctx, s.name)
	})
}

func (s *Stream) findOrCreate(ctx context.Context, opts *Options) (jetstream.Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	stream, err := s.fetchStream(ctx, writeTimeout)
	switch {
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled):
		return nil, fmt.Errorf("JetStream does not answer; start the server with -js: %w", err)
	case !errors.Is(err, jetstream.ErrStreamNotFound):
		return stream, err
	case opts.MustExist:
		return nil, fmt.Errorf("there is no such book: %w", fs.ErrNotExist)
	}

	replicas := opts.Replicas
	if replicas == 0 && s.js.Conn().ConnectedClusterName() != "" {
		replicas = clusterReplicas
	}
	stream, err = s.create(ctx, replicas)
	// A leaf node or a single server can have a cluster name too. Settle for one
	// replica only if JetStream itself says that it is not clustered. A cluster that
	// is merely short of servers gives another error.
	if opts.Replicas == 0 && errors.Is(err, errNotClustered) {
		stream, err = s.create(ctx, 1)
	}
	switch {
	case errors.Is(err, jetstream.ErrStreamNameAlreadyInUse): // Another process created it first.
		return s.fetchStream(ctx, writeTimeout)
	case errors.Is(err, errMaxBytesRequired):
		// The limit reserves the account's storage, and a full book refuses even a
		// revoke, so it is not ours to guess.
		return nil, fmt.Errorf(`the account requires a size limit; create the stream yourself, with the subject %s, `+
			`file storage, "discard": "new" and a "max_bytes" of your choice: %w`, s.subject, err)
	}
	return stream, err
}

func (s *Stream) create(ctx context.Context, replicas int) (jetstream.Stream, error) {
	return request(ctx, s.js.Conn(), s.apiSubject("STREAM.CREATE"), writeTimeout, func(ctx context.Context) (jetstream.Stream, error) {
		return s.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: s.name, Subjects: []string{s.subject}, Description: "a grantbook journal",
			Storage: jetstream.FileStorage, Replicas: replicas, Discard: jetstream.DiscardNew,
			DenyDelete: true, DenyPurge: true,
			RePublish: &jetstream.RePublish{Source: s.subject, Destination: s.storedSubject(), HeadersOnly: true},
		})
	})
}

// checkConfig refuses a stream that could lose a record after acknowledging it.
func (s *Stream) checkConfig(c jetstream.StreamConfig) error {
	if c.PersistMode == jetstream.AsyncPersistMode {
		return errors.New(`it has "persist_mode": "async", so it acknowledges a change before it stores it; use a stream with the default mode`)
	}
	discards := c.MaxAge > 0 || c.MaxMsgsPerSubject > 0 || c.Discard == jetstream.DiscardOld && (c.MaxMsgs > 0 || c.MaxBytes > 0)
	if discards || !slices.Equal(c.Subjects, []string{s.subject}) || c.Retention != jetstream.LimitsPolicy || c.Storage != jetstream.FileStorage {
		return fmt.Errorf("it could drop records; it must keep the subject %s alone, on file, with limits retention and nothing that discards", s.subject)
	}
	return nil
}
