package home

import (
	"context"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/home/store"
)

// OpenBook opens only a book, for a command that manages grants. If the location has no
// name, it is the book in the folder that Find gives for dirName. Until something creates
// that one, it is empty, as it is for a hook.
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
	if mode == store.Create || Exists(dir.Book()) {
		book.Name = dir.Book()
	}
	return book.Open(ctx, mode)
}
