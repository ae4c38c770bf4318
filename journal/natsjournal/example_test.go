package natsjournal_test

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/journal/natsjournal"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func Example() {
	// A server in this process stands in for yours.
	store := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(store)
	s := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: store, NoSigs: true}))
	s.Start()
	defer s.Shutdown()
	s.ReadyForConnections(time.Minute)

	ctx := context.Background()
	nc := must(nats.Connect(s.ClientURL(), nats.MaxReconnects(-1), nats.ReconnectBufSize(-1), nats.PingInterval(2*time.Second)))
	defer nc.Close()
	stream := must(natsjournal.Open(ctx, nc, "team", nil))
	defer stream.Close()
	book := must(grantbook.Open(ctx, stream))
	defer book.Close()

	fmt.Println(must(book.Add(ctx, grantbook.Rule{Tool: "fetch", Decision: grantbook.Allow, Host: "example.org"})))
	// Output: [allow fetch on the host example.org]
}
