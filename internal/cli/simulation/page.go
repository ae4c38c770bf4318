package simulation

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/fleet"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/web"
)

// OnPage runs a fleet whose questions the human answers on the page. The page is
// served on a free port of loopback until the last agent has finished.
func OnPage(ctx context.Context, cfg fleet.Config, linkOutput io.Writer) (fleet.Report, error) {
	page, err := web.New(cfg.Book, nil)
	if err != nil {
		return fleet.Report{}, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fleet.Report{}, err
	}
	pageCtx, stopPage := context.WithCancel(context.WithoutCancel(ctx))
	var serving sync.WaitGroup
	// If serving fails, the page says that it has lost its connection.
	serving.Go(func() { _ = daemon.ServePage(pageCtx, listener, page) })
	defer serving.Wait()
	defer stopPage()

	_, err = fmt.Fprintf(linkOutput, "Answer the fleet at http://%s/#token=%s\n", listener.Addr(), page.Token())
	if err != nil {
		return fleet.Report{}, err
	}
	// The page answers in any order, so the fleet's count of turns is not that of answers.
	var answers atomic.Int64
	cfg.Policy.OnDecision = func(o grantbook.Outcome) {
		if o.Verdict.Source == grantbook.SourceAnswer {
			answers.Add(1)
		}
		page.Record(o)
	}
	// The page answers through the book, which then withdraws the question from here.
	cfg.Human = func(ctx context.Context, _ grantbook.Question) (grantbook.Answer, error) {
		<-ctx.Done()
		return grantbook.Answer{}, ctx.Err()
	}
	report, err := fleet.Run(ctx, cfg)
	page.SetStatus(web.Status{Problem: "The simulated fleet has ended, and this page with it. See the terminal."})
	report.Prompts = int(answers.Load())
	return report, err
}
