package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/journal/natsjournal"
)

// openNATS returns a journal on a NATS server, and a function that closes
// it and the connection.
func (l Location) openNATS(ctx context.Context, mode Mode) (grantbook.Journal, func(), error) {
	server, bookName, err := parseNATSURL(l.Name)
	if err != nil {
		return nil, nil, err
	}
	conn, err := connectNATS(server, l.CredsFile)
	if err != nil {
		return nil, nil, err
	}
	j, err := natsjournal.Open(ctx, conn, bookName, &natsjournal.Options{MustExist: mode != Create})
	if err != nil {
		conn.Close()
		if errors.Is(err, fs.ErrInvalid) {
			return nil, nil, exit.BadInput(err)
		}
		return nil, nil, err
	}
	closeJournal := func() {
		_ = j.Close()
		conn.Close()
	}
	return j, closeJournal, nil
}

// parseNATSURL splits a book's URL into the server's URL and the book's name.
func parseNATSURL(location string) (server *url.URL, bookName string, err error) {
	// The URL may hold a password, so the error does not repeat it.
	errInvalid := exit.BadInputf("the book's URL is not valid; write nats://HOST:PORT/NAME")
	server, err = url.Parse(location)
	if err != nil {
		return nil, "", errInvalid
	}
	bookName = strings.Trim(server.Path, "/")
	knownScheme := server.Scheme == "nats" || server.Scheme == "tls"
	if !knownScheme || server.Hostname() == "" || bookName == "" || server.RawQuery != "" {
		return nil, "", errInvalid
	}
	server.Path, server.RawPath = "", ""
	return server, bookName, nil
}

func connectNATS(server *url.URL, credsFile string) (*nats.Conn, error) {
	options := []nats.Option{
		nats.Name("grantbook"),
		nats.MaxReconnects(-1), // Never stop trying to reconnect.
		nats.ReconnectWait(250 * time.Millisecond),
		nats.ReconnectBufSize(-1), // While disconnected, fail a write instead of sending it later.
		nats.PingInterval(2 * time.Second),
	}
	if credsFile != "" {
		// Report an unreadable file as bad input, and not as a failure to connect.
		file, err := os.Open(credsFile)
		if err != nil {
			return nil, exit.BadInput(err)
		}
		_ = file.Close() // Nothing was read.
		options = append(options, nats.UserCredentials(credsFile))
	}
	// The client splits a URL at commas, even in a password, so the credentials go apart from it.
	if password, hasPassword := server.User.Password(); hasPassword {
		options = append(options, nats.UserInfo(server.User.Username(), password))
	} else if server.User != nil {
		options = append(options, nats.Token(server.User.Username()))
	}
	conn, err := nats.Connect(server.Scheme+"://"+server.Host, options...)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w", server.Host, err)
	}
	return conn, nil
}
