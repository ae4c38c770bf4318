package daemon

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"syscall"
	"time"

	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
)

// DefaultListen is loopback, on the port that the page had last.
const DefaultListen = "127.0.0.1:0"

// An address is where the page is to listen. Port 0 stands for the folder's.
type address struct {
	host string
	port int
}

func parseAddress(text string) (a address, err error) {
	var port string
	if a.host, port, err = net.SplitHostPort(text); err == nil {
		a.port, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return a, exit.BadInputf("--listen: %w; write HOST:PORT, such as 127.0.0.1:7788", err)
	}
	return a, nil
}

func (a address) listenOn(port int) (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort(a.host, strconv.Itoa(port)))
}

// listen opens the page's port. If that is not the folder's, the folder's tokens end.
func (a address) listen(dir home.Folder) (listener net.Listener, err error) {
	if usual := dir.Port(); usual != 0 && (a.port == 0 || a.port == usual) {
		if listener, err = a.listenPatiently(usual); err == nil {
			return listener, nil
		}
		if errors.Is(err, syscall.EADDRINUSE) { // Whoever holds the port may have been sent a token.
			if err := dir.SignOut(); err != nil {
				return nil, err
			}
		}
	}
	if a.port == 0 {
		listener, err = a.listenOnNewPort()
	} else {
		listener, err = a.listenOn(a.port)
	}
	if err != nil {
		return nil, err
	}
	if err := dir.MovePage(listener.Addr().(*net.TCPAddr).Port); err != nil {
		_ = listener.Close() // The other error says more.
		return nil, err
	}
	return listener, nil
}

// listenPatiently allows for a server that was just killed, which may lose its lock before its port.
func (a address) listenPatiently(port int) (listener net.Listener, err error) {
	for range 10 {
		if listener, err = a.listenOn(port); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return listener, err
}

// listenOnNewPort stays below the ports that the system gives to outgoing connections, one of
// which could otherwise hold the page's port tomorrow.
func (a address) listenOnNewPort() (listener net.Listener, err error) {
	const first, end = 20_000, 32_768
	for range 100 {
		if listener, err = a.listenOn(first + rand.N(end-first)); err == nil {
			break
		}
	}
	return listener, err
}
