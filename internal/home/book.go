package home

import (
	"context"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home/store"
)

// OpenBook opens only a book, for a command that manages grants. If the location has no
// name, it is the book in the folder that Find gives for dirName.
func OpenBook(ctx context.Context, dirName string, book store.Location, mode store.Mode) (*grantbook.Book, func(), error) {
	if book.Name != "" {
		return book.Open(ctx, mode)
	}
	dir, err := Find(dirName)
	if err == nil && mode == store.Create {
		err = dir.Create()
	}
	if err != nil {
		return nil, nil, err
	}
	book.Name = dir.Book()
	// Someone who has never used the folder has more likely forgotten --book.
	if mode != store.Create && dirName == "" && !Exists(book.Name) {
		return nil, nil, exit.BadInputf("there is no %s yet, which grantbook add or serve creates; "+
			"or name the book with --book FILE or --book nats://HOST:PORT/NAME", book.Name)
	}
	return book.Open(ctx, mode)
}
