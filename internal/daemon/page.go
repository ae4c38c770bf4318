package daemon

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"
)

// ServePage serves the page until ctx ends.
func ServePage(ctx context.Context, listener net.Listener, page http.Handler) error {
	server := &http.Server{
		Handler:           page,
		ReadHeaderTimeout: time.Minute,
		IdleTimeout:       time.Minute,
		// The server's own messages would quote a stranger's bytes on the terminal.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// The reply to the last answer may still be on its way, so it gets a moment.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// Site is where the page can be reached.
type Site struct {
	// URL is the page's address, without the token.
	URL string
	// Hosts are the names that a browser may use for it, besides loopback.
	Hosts      []string
	IsLoopback bool
}

// SiteOf returns the site of a listener that was asked for with the given host, which
// may be a name, an address or empty.
func SiteOf(host string, bound *net.TCPAddr) (Site, error) {
	site := Site{IsLoopback: bound.IP.IsLoopback()}
	if bound.IP.IsUnspecified() {
		hosts, err := hostsOfThisMachine()
		if err != nil {
			return Site{}, err
		}
		site.Hosts, host = hosts, "127.0.0.1"
	} else {
		site.Hosts = []string{host, bound.IP.String()}
	}
	address := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(bound.Port)), Path: "/"}
	site.URL = address.String()
	return site, nil
}

func hostsOfThisMachine() ([]string, error) {
	name, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return nil, err
	}
	hosts := []string{name}
	for _, address := range addresses {
		if network, isIP := address.(*net.IPNet); isIP {
			hosts = append(hosts, network.IP.String())
		}
	}
	return hosts, nil
}
