package natsjournal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// fewRecords is how many are faster to get one by one than through a consumer.
const fewRecords = 16

var (
	errReplaced = errors.New("it no longer holds the records that were read from it; it was recreated, or the server lost them")
	errNoQuorum = errors.New("cut off from the majority of its replicas")
)

// Read returns the records after the numbered one, up to the head that the
// stream's leader reports.
func (s *Stream) Read(ctx context.Context, after uint64) ([][]byte, error) {
	if err := s.usable(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	bell, last := s.bell, s.last
	s.mu.Unlock()
	head, records, err := s.read(ctx, after, last)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, s.fail(fmt.Errorf("cut off from the server (no answer within %v)", requestTimeout))
	case err != nil:
		return nil, s.fail(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.quiet = bell; head.number > s.last.number {
		s.last = head
	}
	return records, nil
}

func (s *Stream) read(ctx context.Context, after uint64, last stamp) (head stamp, records [][]byte, err error) {
	if head, err = s.head(ctx); err != nil {
		return head, nil, err
	}
	if head.number < max(after, last.number) {
		return head, nil, errReplaced
	}
	if last.number > 0 {
		stored := head.stored
		if head.number > last.number {
			msg, err := s.get(ctx, last.number)
			if err != nil {
				return head, nil, err
			}
			stored = msg.Time
		}
		if !stored.Equal(last.stored) {
			return head, nil, errReplaced
		}
	}
	if head.number-after > fewRecords {
		records = s.consume(ctx, after, head.number)
	}
	for n := after + uint64(len(records)) + 1; n <= head.number; n++ {
		msg, err := s.get(ctx, n)
		if err != nil {
			return head, nil, err
		}
		records = append(records, msg.Data)
	}
	return head, records, nil
}

// head returns the last record's stamp, if the stream can vouch for it.
func (s *Stream) head(ctx context.Context) (stamp, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := s.js.Stream(ctx, s.name) // a handle of its own, since Info writes to the shared one
	if err != nil {
		return stamp{}, err
	}
	info := stream.CachedInfo()
	c, state := info.Config, info.State
	switch {
	case !slices.Equal(c.Subjects, []string{s.subject}), c.Retention != jetstream.LimitsPolicy, c.Storage != jetstream.FileStorage,
		c.MaxAge > 0, c.MaxMsgsPerSubject > 0, c.Discard == jetstream.DiscardOld && (c.MaxMsgs > 0 || c.MaxBytes > 0):
		return stamp{}, fmt.Errorf("it could drop records; it must keep the subject %s alone, on file, with limits retention and nothing that discards", s.subject)
	case !hasQuorum(info):
		return stamp{}, errNoQuorum
	case state.Msgs != state.LastSeq:
		return stamp{}, fmt.Errorf("it has a gap: %d of its %d records were deleted", state.LastSeq-state.Msgs, state.LastSeq)
	}
	return stamp{state.LastSeq, state.LastTime}, nil
}

// awaitQuorum gives a stream that was just created a moment to hear from its
// replicas. Whatever is wrong after that is for Read to report.
func (s *Stream) awaitQuorum(ctx context.Context) {
	for start := time.Now(); time.Since(start) < peerTimeout; time.Sleep(20 * time.Millisecond) {
		if _, err := s.head(ctx); !errors.Is(err, errNoQuorum) {
			return
		}
	}
}

// hasQuorum reports whether info comes from a leader that has lately heard from
// a majority. A server answers without either, and may then be behind.
func hasQuorum(info *jetstream.StreamInfo) bool {
	if info.Config.Replicas <= 1 {
		return true
	}
	if info.Cluster == nil || info.Cluster.Leader == "" {
		return false
	}
	heard := 1
	for _, peer := range info.Cluster.Replicas {
		if !peer.Offline && peer.Active < peerTimeout && (peer.Active > 0 || peer.Current) {
			heard++
		}
	}
	return heard > info.Config.Replicas/2
}

func (s *Stream) get(ctx context.Context, number uint64) (*jetstream.RawStreamMsg, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	msg, err := s.stream.GetMsg(ctx, number)
	if err != nil {
		return nil, fmt.Errorf("record %d: %w", number, err)
	}
	return msg, nil
}

// consume reads many records at once. It returns as many as it got in
// sequence, and leaves the rest, and the naming of any fault, to get.
func (s *Stream) consume(ctx context.Context, after, head uint64) (records [][]byte) {
	setup, cancel := context.WithTimeout(ctx, requestTimeout/2)
	defer cancel()
	consumer, err := s.stream.CreateConsumer(setup, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: after + 1, AckPolicy: jetstream.AckNonePolicy,
		InactiveThreshold: 5 * time.Second, Replicas: 1, MemoryStorage: true,
	})
	if err != nil {
		return nil
	}
	const batchSize = 4096
	for next := after + 1; next <= head && ctx.Err() == nil; {
		batch, err := consumer.Fetch(int(min(head-next+1, batchSize)), jetstream.FetchMaxWait(requestTimeout/2))
		if err != nil {
			break
		}
		first := next
		for msg := range batch.Messages() {
			if meta, err := msg.Metadata(); err != nil || meta.Sequence.Stream != next {
				return records
			}
			records, next = append(records, msg.Data()), next+1
		}
		if next == first {
			break
		}
	}
	return records
}
