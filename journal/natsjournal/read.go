package natsjournal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Up to fewRecords records are faster to get one by one than through a consumer.
const fewRecords = 16

var (
	errReplaced = errors.New("it no longer holds the records that were read from it; it was recreated, or the server lost them")
	errNoQuorum = errors.New("cut off from the majority of its replicas")
)

// Read returns the records after the numbered one, up to the head that the
// stream's leader reports.
func (s *Stream) Read(ctx context.Context, after uint64) ([][]byte, error) {
	if err := s.checkUsable(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	nextStore, last := s.nextStore, s.lastSeen
	s.mu.Unlock()
	head, records, err := s.read(ctx, after, last)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, s.wrapError(fmt.Errorf("cut off from the server (no answer within %v)", requestTimeout))
	case err != nil:
		return nil, s.wrapError(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.storeSinceRead = nextStore
	if head.number > s.lastSeen.number {
		s.lastSeen = head
	}
	return records, nil
}

func (s *Stream) read(ctx context.Context, after uint64, last recordID) (head recordID, records [][]byte, err error) {
	head, err = s.fetchHead(ctx)
	if err != nil {
		return head, nil, err
	}
	if head.number < max(after, last.number) {
		return head, nil, errReplaced
	}
	if last.number > 0 {
		stored := head.storedAt
		if head.number > last.number {
			msg, err := s.getRecord(ctx, last.number)
			if err != nil {
				return head, nil, err
			}
			stored = msg.Time
		}
		if !stored.Equal(last.storedAt) {
			return head, nil, errReplaced
		}
	}
	if head.number-after > fewRecords {
		records = s.consume(ctx, after, head.number)
	}
	for n := after + uint64(len(records)) + 1; n <= head.number; n++ {
		msg, err := s.getRecord(ctx, n)
		if err != nil {
			return head, nil, err
		}
		records = append(records, msg.Data)
	}
	return head, records, nil
}

// fetchHead asks the server for the stream's last record. It fails if the answer
// could be out of date, or if the stream has lost records or could lose them.
func (s *Stream) fetchHead(ctx context.Context) (recordID, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// Get a new handle, because Info would write to the one that goroutines share.
	stream, err := s.js.Stream(ctx, s.name)
	if err != nil {
		return recordID{}, err
	}
	info := stream.CachedInfo()
	c, state := info.Config, info.State
	switch {
	case !slices.Equal(c.Subjects, []string{s.subject}), c.Retention != jetstream.LimitsPolicy, c.Storage != jetstream.FileStorage,
		c.MaxAge > 0, c.MaxMsgsPerSubject > 0, c.Discard == jetstream.DiscardOld && (c.MaxMsgs > 0 || c.MaxBytes > 0):
		return recordID{}, fmt.Errorf("it could drop records; it must keep the subject %s alone, on file, with limits retention and nothing that discards", s.subject)
	case !hasQuorum(info):
		return recordID{}, errNoQuorum
	case state.Msgs != state.LastSeq:
		return recordID{}, fmt.Errorf("it has a gap: %d of its %d records were deleted", state.LastSeq-state.Msgs, state.LastSeq)
	}
	return recordID{state.LastSeq, state.LastTime}, nil
}

// awaitQuorum gives a stream that was just created a moment to hear from its
// replicas. Whatever is wrong after that is for Read to report.
func (s *Stream) awaitQuorum(ctx context.Context) {
	for start := time.Now(); time.Since(start) < peerTimeout; time.Sleep(20 * time.Millisecond) {
		if _, err := s.fetchHead(ctx); !errors.Is(err, errNoQuorum) {
			return
		}
	}
}

// hasQuorum reports whether info comes from a leader that has lately heard from
// a majority. A server also answers when it has no leader or no majority, and
// its answer may then be out of date.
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

func (s *Stream) getRecord(ctx context.Context, number uint64) (*jetstream.RawStreamMsg, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	msg, err := s.stream.GetMsg(ctx, number)
	if err != nil {
		return nil, fmt.Errorf("record %d: %w", number, err)
	}
	return msg, nil
}

// consume reads many records at once. It stops at the first problem and returns
// what it has. The caller gets the rest one by one, which reports any real fault.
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
