package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/grantbook/grantbook"
)

// revokeCommand is "grantbook revoke".
type revokeCommand struct {
	bookFlags *bookFlags
}

func setupRevoke(flags *flag.FlagSet) runFunc {
	cmd := &revokeCommand{bookFlags: declareBookOrDirFlags(flags)}
	return cmd.run
}

func (cmd *revokeCommand) run(ctx context.Context, _ console, ids []string) error {
	if len(ids) == 0 {
		return badInputf("name the grants to revoke; grantbook list shows their IDs")
	}
	book, closeBook, err := cmd.bookFlags.openBook(ctx, mustExist)
	if err != nil {
		return err
	}
	defer closeBook()
	err = book.Revoke(ctx, ids...)
	if errors.Is(err, grantbook.ErrUnknownGrant) {
		return fmt.Errorf("%w, so nothing was revoked; grantbook list shows the IDs", err)
	}
	return err
}
