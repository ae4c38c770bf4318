package main

import (
	"context"
	"time"

	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/history/database"
	"github.com/grantbook/grantbook/internal/home"
)

// historyPatience is how long a server on a busy machine may take to write its latest decisions.
const historyPatience = 5 * time.Second

// readHistory returns a folder's history, with the decisions that its server has only just made.
func readHistory(ctx context.Context, dir home.Folder) database.Reader {
	ctx, cancel := context.WithTimeout(ctx, historyPatience)
	defer cancel()
	// With no server, or one that is stuck, the file is all there is.
	_, _ = hooksocket.Ask(ctx, string(dir), hooksocket.Request{Command: hooksocket.WriteHistory})
	return database.ReadOnly(dir)
}
