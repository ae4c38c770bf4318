package natsjournal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

var (
	errReplaced = errors.New("it no longer holds the records that were read from it; it was recreated, or the server lost them")
	errNoQuorum = errors.New("cut off from the majority of its replicas")
)

// pageBytes is about how much one Read returns, so that opening a book does not hold
// its whole history in memory.
const pageBytes = 1 << 20

// Read returns the records after the numbered one, or about the first MiB of them.
// It asks the stream's leader where they end. If there are none, that is its only request.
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
	records, err = s.readPage(ctx, after+1, head.number)
	return head, records, err
}

// batch collects consecutive records, up to the size of about one page.
type batch struct {
	records    [][]byte
	next, last uint64 // These number the records that are still wanted.
	size       int
}

func (b *batch) add(record []byte) {
	b.records = append(b.records, record)
	b.next++
	b.size += len(record)
}

// readPage reads the records from first to last, or as many as fill a page.
func (s *Stream) readPage(ctx context.Context, first, last uint64) ([][]byte, error) {
	b := &batch{next: first, last: last}
	if last >= first+fewRecords {
		s.consume(ctx, b)
	}
	if len(b.records) > 0 {
		return b.records, nil
	}
	for b.size < pageBytes && b.next <= last {
		msg, err := s.getRecord(ctx, b.next)
		if err != nil {
			return nil, err
		}
		b.add(msg.Data)
	}
	return b.records, nil
}

// fetchHead asks the server for the stream's last record. It fails if the answer
// could be out of date, or if the stream has lost records or could lose them.
func (s *Stream) fetchHead(ctx context.Context) (recordID, error) {
	stream, err := s.fetchStream(ctx, requestTimeout)
	if err != nil {
		return recordID{}, err
	}
	info := stream.CachedInfo()
	if err := s.checkConfig(info.Config); err != nil {
		return recordID{}, err
	}
	state := info.State
	switch {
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
	call := "STREAM.MSG.GET"
	if s.stream.CachedInfo().Config.AllowDirect {
		call = "DIRECT.GET" // The client library chooses the same way.
	}
	msg, err := request(ctx, s.js.Conn(), s.apiSubject(call), requestTimeout, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return s.stream.GetMsg(ctx, number)
	})
	if err != nil {
		return nil, fmt.Errorf("record %d: %w", number, err)
	}
	return msg, nil
}
