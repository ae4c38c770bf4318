// Package store opens a book by the name that a user gives it: a file or a NATS URL.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/journal"
)

// Location says where a book is stored.
type Location struct {
	// Name is the path of a journal file, or a NATS URL. If it is empty, the book is in memory.
	Name string
	// CredsFile is the path of NATS credentials, or empty.
	CredsFile string
}

// Mode says whether a book is created if it is missing, and whether changes to it are saved.
type Mode int

// The modes.
const (
	ReadOnly Mode = iota // The book must exist, and changes to it stay in memory.
	MustExist
	Create
)

// Open returns the book, and a function that closes it and its journal. Closing reports
// no error, because every write has been acknowledged by then.
func (l Location) Open(ctx context.Context, mode Mode) (*grantbook.Book, func(), error) {
	if l == (Location{}) {
		book, err := grantbook.New(nil)
		return book, func() { _ = book.Close() }, err
	}
	openJournal := l.openFile
	if isURL(l.Name) {
		openJournal = l.openNATS
	}
	j, closeJournal, err := openJournal(ctx, mode)
	if errors.Is(err, fs.ErrNotExist) && mode != Create {
		err = fmt.Errorf("%w; grantbook add creates a book", err)
	}
	if err != nil {
		return nil, nil, err
	}
	if mode == ReadOnly {
		j = &overlay{base: j}
	}
	book, err := grantbook.Open(ctx, j)
	if err != nil {
		closeJournal()
		return nil, nil, err
	}
	closeBook := func() {
		_ = book.Close()
		closeJournal()
	}
	return book, closeBook, nil
}

// openFile returns a journal in a file, and a function that closes it.
func (l Location) openFile(_ context.Context, mode Mode) (grantbook.Journal, func(), error) {
	if l.CredsFile != "" {
		return nil, nil, exit.BadInputf("--creds is for a book on NATS")
	}
	file, err := journal.Open(l.Name, &journal.Options{MustExist: mode != Create})
	return file, func() { _ = file.Close() }, err
}

// Files returns the paths of the files that give access to the book.
func (l Location) Files() []string {
	switch {
	case l.CredsFile != "":
		return []string{l.CredsFile}
	case l.Name == "" || isURL(l.Name):
		return nil
	}
	return []string{l.Name}
}

func isURL(name string) bool { return strings.Contains(name, "://") }
