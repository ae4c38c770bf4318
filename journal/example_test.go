package journal_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/journal"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	session := func(ctx context.Context) error {
		file, err := journal.Open(filepath.Join(dir, "book.jsonl"), nil)
		if err != nil {
			return err
		}
		defer file.Close()
		book, err := grantbook.Open(ctx, file)
		if err != nil {
			return err
		}
		defer book.Close()

		grants, err := book.List(ctx)
		if err != nil {
			return err
		}
		fmt.Println("starting with", grants)
		_, err = book.Add(ctx, grantbook.Rule{Tool: "fs_write", Decision: grantbook.Allow, Under: "/srv/scratch"})
		return err
	}
	for range 2 {
		if err := session(context.Background()); err != nil {
			panic(err)
		}
	}
	// Output:
	// starting with []
	// starting with [allow fs_write in /srv/scratch]
}
