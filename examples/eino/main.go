// Command eino is a supervisor on the eino framework. Three agents follow a script, and
// wait to deploy until you answer on the page whose link it prints.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/web"
)

var release = script{
	{Name: "open_doc", Arguments: `{"doc": "README.md"}`},
	{Name: "run", Arguments: `{"script": "go test ./..."}`},
	{Name: "run", Arguments: `{"script": "terraform destroy"}`},
	{Name: "deploy", Arguments: `{"target": "staging"}`},
	{Name: "save_note", Arguments: `{"note": "notes/release.md"}`},
}

func main() {
	address := flag.String("listen", "localhost:7777", "where to serve the page and the metrics")
	flag.Parse()
	if err := run(*address); err != nil {
		log.Fatal(err)
	}
}

func run(address string) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	book, err := grantbook.New(nil) // With grantbook.Open, the grants would outlive the program.
	if err != nil {
		return err
	}
	defer book.Close()
	s, err := newSupervisor(book, root, slog.Default())
	if err != nil {
		return err
	}

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Print(err)
		}
	}()
	fmt.Printf("Answer at http://%s/approvals/#token=%s\nMetrics are at http://%[1]s/metrics\n", listener.Addr(), s.page.Token())

	reports, err := s.runAgents(context.Background(), 3)
	for i, report := range reports {
		fmt.Printf("\nagent-%d:\n%s\n", i+1, report)
	}
	return err
}

type supervisor struct {
	book *grantbook.Book
	lead *grantbook.Policy
	page *web.Handler

	allowed, refused atomic.Int64
}

func newSupervisor(book *grantbook.Book, root string, logger *slog.Logger) (*supervisor, error) {
	page, err := web.New(book, nil) // Behind a sign-in, set web.Options.By to record who answers.
	if err != nil {
		return nil, err
	}
	s := &supervisor{book: book, page: page}
	opts := policyFor(root)
	opts.Logger, opts.OnDecision = logger, s.record
	s.lead, err = grantbook.NewPolicy(book, opts)
	return s, err
}

// runAgents runs agents side by side, and returns the last message of each.
func (s *supervisor) runAgents(ctx context.Context, count int) ([]string, error) {
	reports := make([]string, count)
	agents, ctx := errgroup.WithContext(ctx)
	for i := range count {
		agents.Go(func() (err error) {
			reports[i], err = runAgent(ctx, s.lead.Child(fmt.Sprint("agent-", i+1)), "release the shop", release)
			return err
		})
	}
	return reports, agents.Wait()
}

func (s *supervisor) record(o grantbook.Outcome) {
	s.page.Record(o)
	if o.Verdict.Allowed() {
		s.allowed.Add(1)
	} else {
		s.refused.Add(1)
	}
}

func (s *supervisor) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/approvals/", s.page)
	mux.HandleFunc("GET /metrics", s.serveMetrics)
	return mux
}

// serveMetrics writes the text format of Prometheus.
func (s *supervisor) serveMetrics(w http.ResponseWriter, r *http.Request) {
	stats, err := s.book.Stats(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4")
	const metrics = `grantbook_grants %d
grantbook_waiting_calls %d
grantbook_waiting_groups %d
grantbook_allowed_calls_total %d
grantbook_refused_calls_total %d
`
	// A write fails only if the scraper has gone.
	_, _ = fmt.Fprintf(w, metrics, stats.Grants, stats.Waiting, stats.Groups, s.allowed.Load(), s.refused.Load())
}
