package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/journal"
	"github.com/grantbook/grantbook/journal/natsjournal"
)

// bookFlags say where the book is.
type bookFlags struct{ place, creds string }

func declareBook(flags *flag.FlagSet) *bookFlags {
	b := &bookFlags{}
	flags.StringVar(&b.place, "book", "", "the `BOOK`: a journal file, or nats://HOST:PORT/NAME (tls:// for TLS)")
	flags.StringVar(&b.creds, "creds", "", "a NATS credentials `FILE`")
	return b
}

func isNATS(place string) bool { return strings.Contains(place, "://") }

// open opens the book. The function that it returns closes it, and all below it.
func (b *bookFlags) open(ctx context.Context, mustExist bool) (*grantbook.Book, func(), error) {
	return b.openThrough(ctx, mustExist, func(j grantbook.Journal) grantbook.Journal { return j })
}

func (b *bookFlags) openThrough(ctx context.Context, mustExist bool, wrap func(grantbook.Journal) grantbook.Journal) (*grantbook.Book, func(), error) {
	j, closeJournal, err := b.journal(ctx, mustExist)
	if mustExist && errors.Is(err, fs.ErrNotExist) && !errors.As(err, new(badInput)) {
		return nil, nil, fmt.Errorf("%w; grantbook add creates a book", err)
	} else if err != nil {
		return nil, nil, err
	}
	book, err := grantbook.Open(ctx, wrap(j))
	if err != nil {
		closeJournal()
		return nil, nil, err
	}
	return book, func() { closeQuietly(book); closeJournal() }, nil
}

func (b *bookFlags) journal(ctx context.Context, mustExist bool) (grantbook.Journal, func(), error) {
	switch {
	case b.place == "":
		return nil, nil, badInputf("name the book with --book FILE or --book nats://HOST:PORT/NAME")
	case isNATS(b.place):
		return b.stream(ctx, mustExist)
	case b.creds != "":
		return nil, nil, badInputf("--creds is for a book on NATS")
	}
	file, err := journal.Open(b.place, &journal.Options{MustExist: mustExist})
	if err != nil {
		return nil, nil, err
	}
	return file, func() { closeQuietly(file) }, nil
}

func (b *bookFlags) stream(ctx context.Context, mustExist bool) (grantbook.Journal, func(), error) {
	server, err := url.Parse(b.place)
	// The URL may hold a password, so no error repeats it.
	if err != nil || server.Scheme != "nats" && server.Scheme != "tls" || server.Hostname() == "" ||
		strings.Trim(server.Path, "/") == "" || server.RawQuery != "" {
		return nil, nil, badInputf("the book's URL is not valid; write nats://HOST:PORT/NAME")
	}
	name := strings.Trim(server.Path, "/")
	server.Path, server.RawPath = "", ""
	options := []nats.Option{
		nats.Name("grantbook"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.ReconnectBufSize(-1), nats.PingInterval(2 * time.Second),
	}
	if b.creds != "" {
		in, err := console{}.open(b.creds)
		if err != nil {
			return nil, nil, err
		}
		closeQuietly(in)
		options = append(options, nats.UserCredentials(b.creds))
	}
	nc, err := nats.Connect(server.String(), options...)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot connect to NATS at %s: %w", server.Host, err)
	}
	stream, err := natsjournal.Open(ctx, nc, name, &natsjournal.Options{MustExist: mustExist})
	if err != nil {
		if nc.Close(); errors.Is(err, fs.ErrInvalid) {
			err = badInput{err}
		}
		return nil, nil, err
	}
	return stream, func() { closeQuietly(stream); nc.Close() }, nil
}
