package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/journal"
)

// bookFlags are the flags that say where the book is stored.
type bookFlags struct {
	location  string // The path of a journal file, or a NATS URL.
	credsFile string
	// dir, if it is not nil, is the folder whose book is used when there is no --book.
	dir *dirFlag
}

func declareBookFlags(flags *flag.FlagSet) *bookFlags {
	b := &bookFlags{}
	flags.StringVar(&b.location, "book", "", "the `BOOK`: a journal file, or nats://HOST:PORT/NAME (tls:// for TLS)")
	flags.StringVar(&b.credsFile, "creds", "", "a NATS credentials `FILE`")
	return b
}

// declareBookOrDirFlags is declareBookFlags for a command that falls back on the agents' book.
func declareBookOrDirFlags(flags *flag.FlagSet) *bookFlags {
	b := declareBookFlags(flags)
	b.dir = declareDirFlag(flags)
	return b
}

// given reports whether the user gave any of the flags.
func (b *bookFlags) given() bool { return b.location != "" || b.credsFile != "" }

func isURL(location string) bool { return strings.Contains(location, "://") }

// An openMode says whether a book is created if it is missing, and whether
// changes to it are saved.
type openMode int

const (
	createIfMissing openMode = iota
	mustExist
	readOnly // The book must exist, and changes to it stay in memory.
)

// openBook returns the book, and a function that closes it and its journal.
func (b *bookFlags) openBook(ctx context.Context, mode openMode) (*grantbook.Book, func(), error) {
	j, closeJournal, err := b.openJournal(ctx, mode)
	if err != nil {
		// A missing credentials file is bad input, and does not mean a missing book.
		bookIsMissing := errors.Is(err, fs.ErrNotExist) && !isBadInput(err)
		if bookIsMissing && mode != createIfMissing {
			return nil, nil, fmt.Errorf("%w; grantbook add creates a book", err)
		}
		return nil, nil, err
	}
	if mode == readOnly {
		j = &overlay{base: j}
	}
	book, err := grantbook.Open(ctx, j)
	if err != nil {
		closeJournal()
		return nil, nil, err
	}
	closeBook := func() {
		closeQuietly(book)
		closeJournal()
	}
	return book, closeBook, nil
}

// openJournal returns the book's journal, and a function that closes it.
func (b *bookFlags) openJournal(ctx context.Context, mode openMode) (grantbook.Journal, func(), error) {
	if isURL(b.location) {
		return b.openNATSJournal(ctx, mode)
	}
	if b.credsFile != "" {
		return nil, nil, badInputf("--creds is for a book on NATS")
	}
	path, err := b.journalPath(mode)
	if err != nil {
		return nil, nil, err
	}
	file, err := journal.Open(path, &journal.Options{MustExist: mode != createIfMissing})
	if err != nil {
		return nil, nil, err
	}
	return file, func() { closeQuietly(file) }, nil
}

// journalPath returns the path of a book that is not on NATS.
func (b *bookFlags) journalPath(mode openMode) (string, error) {
	const advice = "name the book with --book FILE or --book nats://HOST:PORT/NAME"
	switch {
	case b.location != "":
		return b.location, nil
	case b.dir == nil:
		return "", badInputf(advice)
	case mode == createIfMissing:
		dir, err := b.dir.create()
		return dir.Book(), err
	}
	dir, err := b.dir.path()
	if err != nil {
		return "", err
	}
	path := home.Folder(dir).Book()
	// Someone who has never used the folder has more likely forgotten --book.
	if !b.dir.given() && !home.Exists(path) {
		return "", badInputf("there is no %s yet, which grantbook add or serve creates; or %s", path, advice)
	}
	return path, nil
}
