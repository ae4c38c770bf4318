package natsjournal

import (
	"encoding/json"
	"errors"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/natstest"
)

// fromDocs returns the code block of the package's documentation that holds some text.
func fromDocs(t *testing.T, text string) string {
	t.Helper()
	file := Must(parser.ParseFile(token.NewFileSet(), "doc.go", nil, parser.ParseComments))
	for _, block := range new(comment.Parser).Parse(file.Doc.Text()).Content {
		if code, ok := block.(*comment.Code); ok && strings.Contains(code.Text, text) {
			return code.Text
		}
	}
	t.Fatalf("doc.go has no code block with %q", text)
	return ""
}

func replicas(s *Stream) int { return s.stream.CachedInfo().Config.Replicas }

func TestAServerThatIsNotClusteredGetsOneReplica(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t, natstest.AcceptLeaves)
	for name, s := range map[string]*natstest.Server{
		"a server with a cluster name": natstest.Start(t, func(o *server.Options) { o.Cluster.Name = "alone" }),
		"a leaf node":                  natstest.Leaf(t, hub, func(o *server.Options) { o.JetStreamDomain = "leaf" }),
	} {
		nc := natstest.Connect(t, s.ClientURL())
		Same(t, name+" has a cluster name", nc.ConnectedClusterName() != "", true)
		_, err := Open(t.Context(), nc, "team", &Options{Replicas: 3})
		WantErr(t, err, errNotClustered)

		stream := open(t, s.ClientURL())
		Same(t, "the replicas on "+name, replicas(stream), 1)
		Check(t, stream.Append(t.Context(), []byte("1")))
		Same(t, "records on "+name, len(Must(stream.Read(t.Context(), 0))), 1)
	}
}

func TestAClusterBehindALeafNodeGetsThreeReplicas(t *testing.T) {
	SkipUnlessLong(t, "waits for elections")
	t.Parallel()
	servers := natstest.Cluster(t, natstest.AcceptLeaves)
	leaf := natstest.Leaf(t, servers[0], func(o *server.Options) {
		o.JetStream = false
		o.JsAccDefaultDomain = map[string]string{server.DEFAULT_GLOBAL_ACCOUNT: ""}
	})
	nc := natstest.Connect(t, leaf.ClientURL())
	var stream *Stream
	Eventually(t, "the hub's JetStream to answer", func() bool {
		stream, _ = Open(t.Context(), nc, "team", nil)
		return stream != nil
	})
	Same(t, "the replicas through a leaf node without JetStream", replicas(stream), 3)
}

func TestAClusterThatIsShortOfServersDoesNotGetOneReplica(t *testing.T) {
	t.Parallel()
	servers := natstest.Cluster(t, func(o *server.Options) {
		if o.ServerName == "n2" {
			o.Tags.Add("!jetstream") // No stream is placed on a server with this tag.
		}
	})
	_, err := Open(t.Context(), natstest.Connect(t, servers[0].ClientURL()), "team", nil)
	WantFailure(t, err, "no suitable peers")
}

func TestAnAccountThatRequiresMaxBytes(t *testing.T) {
	t.Parallel()
	s := natstest.Start(t, nil)
	Check(t, s.GlobalAccount().UpdateJetStreamLimits(map[string]server.JetStreamAccountLimits{
		"": {MaxMemory: -1, MaxStore: -1, MaxStreams: -1, MaxConsumers: -1, MaxBytesRequired: true},
	}))
	nc := natstest.Connect(t, s.ClientURL())
	_, err := Open(t.Context(), nc, "team", nil)
	WantFailure(t, err, "create the stream yourself", "max_bytes")

	var config jetstream.StreamConfig
	Check(t, json.Unmarshal([]byte(fromDocs(t, `"max_bytes"`)), &config))
	config.MaxBytes = 1000
	Must(Must(jetstream.New(nc)).CreateStream(t.Context(), config))
	stream, record := open(t, s.ClientURL()), make([]byte, 600)
	Check(t, stream.Append(t.Context(), record))
	err = stream.Append(t.Context(), record)
	WantFailure(t, err, "nothing was saved", "maximum bytes")
	Same(t, "the outcome is unknown", errors.Is(err, grantbook.ErrUnknownOutcome), false)
	Same(t, "records", len(Must(stream.Read(t.Context(), 0))), 1)
}

func TestAStreamThatAcknowledgesBeforeItStoresIsRefused(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t, nil).ClientURL()
	running := open(t, url)
	Check(t, running.js.DeleteStream(t.Context(), running.name))
	Must(running.js.CreateStream(t.Context(), jetstream.StreamConfig{
		Name: running.name, Subjects: []string{running.subject}, PersistMode: jetstream.AsyncPersistMode,
	}))
	_, err := running.Read(t.Context(), 0)
	WantFailure(t, err, "persist_mode")
	_, err = Open(t.Context(), natstest.Connect(t, url), "team", nil)
	WantFailure(t, err, "persist_mode")
}
