// Package natstest starts real NATS servers in a test's process, on loopback.
package natstest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// Server is a server that can stop, and start again with its port and its store.
type Server struct {
	*server.Server
	t    testing.TB
	opts *server.Options
}

var portsTried atomic.Int32

// freePort returns a port that stays free until a server listens on it, and while that server is
// stopped. A port from listening on ":0" would not, since the system gives those to any new socket.
// So this one is below their range, and each test process starts at a place of its own.
func freePort(t testing.TB) int {
	const first, count = 10_000, 10_000
	for range count {
		port := first + (os.Getpid()*100+int(portsTried.Add(1)))%count
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			Check(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

// Start starts a server with JetStream, which stops with the test. Configure,
// if not nil, changes its options first.
func Start(t testing.TB, configure func(*server.Options)) *Server {
	s := &Server{t: t, opts: &server.Options{
		Host: "127.0.0.1", Port: freePort(t), JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true,
	}}
	if configure != nil {
		configure(s.opts)
	}
	s.Resume()
	t.Cleanup(s.Stop)
	return s
}

// Resume starts a stopped server.
func (s *Server) Resume() {
	s.Server = Must(server.NewServer(s.opts.Clone()))
	s.Start()
	if !s.ReadyForConnections(time.Minute) {
		s.t.Fatal("the NATS server did not start")
	}
}

// Stop stops the server, and waits until it has.
func (s *Server) Stop() {
	s.Shutdown()
	s.WaitForShutdown()
}

// Cluster starts three servers, and waits until they have a leader. Configure, if
// not nil, changes the options of each first.
func Cluster(t testing.TB, configure func(*server.Options)) (servers []*Server) {
	var ports [3]int
	routes := ""
	for i := range ports {
		ports[i] = freePort(t)
		routes += fmt.Sprintf(",nats://127.0.0.1:%d", ports[i])
	}
	for i, port := range ports {
		servers = append(servers, Start(t, func(o *server.Options) {
			o.ServerName, o.Routes = fmt.Sprint("n", i), server.RoutesFromStr(routes[1:])
			o.Cluster = server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port}
			if configure != nil {
				configure(o)
			}
		}))
	}
	Eventually(t, "a cluster leader", func() bool {
		for _, s := range servers {
			if s.JetStreamIsLeader() && len(s.JetStreamClusterPeers()) == len(servers) {
				return true
			}
		}
		return false
	})
	return servers
}

// AcceptLeaves configures a server to accept leaf nodes on loopback.
func AcceptLeaves(o *server.Options) {
	o.LeafNode.Host, o.LeafNode.Port = "127.0.0.1", server.RANDOM_PORT
}

// Leaf starts a leaf node of a hub that accepts leaves, and waits until it is
// connected. Configure changes its options first.
func Leaf(t testing.TB, hub *Server, configure func(*server.Options)) *Server {
	address := &url.URL{Scheme: "nats", Host: fmt.Sprint("127.0.0.1:", Must(hub.Varz(nil)).LeafNode.Port)}
	leaf := Start(t, func(o *server.Options) {
		o.ServerName = "leaf"
		o.LeafNode.Remotes = []*server.RemoteLeafOpts{{URLs: []*url.URL{address}}}
		configure(o)
	})
	Eventually(t, "the leaf node to connect", func() bool { return leaf.NumLeafNodes() > 0 && hub.NumLeafNodes() > 0 })
	return leaf
}

// Connect connects as the docs advise, until the test ends.
func Connect(t testing.TB, address string) *nats.Conn {
	nc := Must(nats.Connect(address, nats.MaxReconnects(-1), nats.ReconnectWait(50*time.Millisecond),
		nats.ReconnectBufSize(-1), nats.PingInterval(2*time.Second)))
	t.Cleanup(nc.Close)
	return nc
}
