// Package natstest starts real NATS servers in a test's process, on loopback.
package natstest

import (
	"fmt"
	"net"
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

// Start starts a server with JetStream, which stops with the test. Configure,
// if not nil, changes its options first.
func Start(t testing.TB, configure func(*server.Options)) *Server {
	s := &Server{t: t, opts: &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true,
	}}
	if configure != nil {
		configure(s.opts)
	}
	s.Resume()
	s.opts.Port = s.Addr().(*net.TCPAddr).Port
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

// Cluster starts three servers, and waits until they have a leader.
func Cluster(t testing.TB) (servers []*Server) {
	var ports [3]int
	var listeners []net.Listener
	routes := ""
	for i := range ports {
		listeners = append(listeners, Must(net.Listen("tcp", "127.0.0.1:0")))
		ports[i] = listeners[i].Addr().(*net.TCPAddr).Port
		routes += fmt.Sprintf(",nats://127.0.0.1:%d", ports[i])
	}
	for i, port := range ports {
		Check(t, listeners[i].Close())
		servers = append(servers, Start(t, func(o *server.Options) {
			o.ServerName, o.Routes = fmt.Sprint("n", i), server.RoutesFromStr(routes[1:])
			o.Cluster = server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port}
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

// Connect connects as the docs advise, until the test ends.
func Connect(t testing.TB, url string) *nats.Conn {
	nc := Must(nats.Connect(url, nats.MaxReconnects(-1), nats.ReconnectWait(50*time.Millisecond),
		nats.ReconnectBufSize(-1), nats.PingInterval(2*time.Second)))
	t.Cleanup(nc.Close)
	return nc
}
