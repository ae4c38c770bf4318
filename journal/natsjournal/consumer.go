package natsjournal

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// Up to fewRecords records are faster to get one by one than through a consumer.
	fewRecords = 16
	// consumerTimeout bounds the creation of a consumer, and each pull from it.
	consumerTimeout = time.Second
	// consumerLifetime is how long the server keeps a consumer that is not used.
	consumerLifetime = 5 * time.Second
	// deniedRetryInterval is how long to do without consumers once the user was
	// denied one. Every denial is logged by the server and by the client.
	deniedRetryInterval = time.Minute
)

// consumer is a temporary JetStream consumer, which reads many records at once.
type consumer struct {
	name     string
	next     uint64 // It delivers this record next.
	lastUsed time.Time
}

// consume adds records to the empty batch through a consumer. If it adds none, the
// caller gets them one by one, which reports any real fault.
func (s *Stream) consume(ctx context.Context, b *batch) {
	s.mu.Lock()
	c, deniedAt := s.idleConsumer, s.consumerDeniedAt
	s.idleConsumer = nil
	s.mu.Unlock()
	if time.Since(deniedAt) < deniedRetryInterval {
		return
	}

	var err error
	if c == nil || c.next != b.next || time.Since(c.lastUsed) > consumerLifetime/2 {
		c, err = s.createConsumer(ctx, b.next)
	}
	if err == nil {
		err = s.pull(ctx, c, b)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if isDenied(err) {
		s.consumerDeniedAt = time.Now()
	}
	if err == nil {
		// Keep it for the next page, since an account may allow only a few consumers.
		c.next, c.lastUsed = b.next, time.Now()
		s.idleConsumer = c
	}
}

func (s *Stream) createConsumer(ctx context.Context, first uint64) (*consumer, error) {
	name := rand.Text()
	subject := s.apiSubject("CONSUMER.CREATE") + "." + name
	return request(ctx, s.js.Conn(), subject, consumerTimeout, func(ctx context.Context) (*consumer, error) {
		_, err := s.stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Name: name, DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: first,
			AckPolicy: jetstream.AckNonePolicy, InactiveThreshold: consumerLifetime, Replicas: 1, MemoryStorage: true,
		})
		return &consumer{name: name, next: first}, err
	})
}

// pull adds up to a page of records to the batch. It sends the pull request
// itself, because the client library's Fetch can limit the number of messages or
// their bytes, but not both.
func (s *Stream) pull(ctx context.Context, c *consumer, b *batch) error {
	// The server ends a pull with this status before it would exceed max_bytes.
	const statusConflict = "409"
	nc := s.js.Conn()
	replies, err := nc.SubscribeSync(nc.NewInbox())
	if err != nil {
		return err
	}
	defer func() { _ = replies.Unsubscribe() }() // This fails only if the connection is closed.

	const maxRecords = 4096
	count := min(b.last-b.next+1, maxRecords)
	body := fmt.Appendf(nil, `{"batch":%d,"max_bytes":%d,"expires":%d}`, count, pageBytes, consumerTimeout)
	subject := s.apiSubject("CONSUMER.MSG.NEXT") + "." + c.name

	_, err = request(ctx, nc, subject, consumerTimeout, func(ctx context.Context) (struct{}, error) {
		var none struct{}
		if err := nc.PublishRequest(subject, replies.Subject, body); err != nil {
			return none, err
		}
		for received := range count {
			msg, err := replies.NextMsgWithContext(ctx)
			if err != nil {
				return none, err
			}
			if msg.Header.Get("Status") == statusConflict && msg.Reply == "" && received > 0 {
				break
			}
			metadata, err := msg.Metadata()
			if err != nil || metadata.Sequence.Stream != b.next {
				// This includes a record that is larger than max_bytes by itself.
				return none, fmt.Errorf("the consumer did not deliver record %d", b.next)
			}
			b.add(msg.Data)
		}
		return none, nil
	})
	return err
}
