package natsjournal

import (
	"net"
	"sync/atomic"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// proxy relays connections to a server of the test's own. A connection that
// carries anything while it is cut stays open, and drops all bytes for good.
type proxy struct {
	net.Listener
	cut atomic.Bool
}

func newProxy(t *testing.T, target string) *proxy {
	p := &proxy{Listener: Must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() { Check(t, p.Close()) })
	go func() {
		for {
			client, err := p.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			dead := new(atomic.Bool)
			go p.relay(client, server, dead)
			go p.relay(server, client, dead)
		}
	}()
	return p
}

func (p *proxy) relay(from, to net.Conn, dead *atomic.Bool) {
	defer func() { _, _ = from.Close(), to.Close() }()
	buf := make([]byte, 32<<10)
	for {
		n, err := from.Read(buf)
		if p.cut.Load() {
			dead.Store(true)
		}
		if err == nil && !dead.Load() {
			_, err = to.Write(buf[:n])
		}
		if err != nil {
			return
		}
	}
}
