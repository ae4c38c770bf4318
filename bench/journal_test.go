package bench

import (
	"bufio"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
	"github.com/grantbook/grantbook/internal/testutil/natstest"
	"github.com/grantbook/grantbook/journal"
	"github.com/grantbook/grantbook/journal/natsjournal"
)

// With one of these variables set, the test binary plays the other process of a benchmark.
const (
	followerVariable = "GRANTBOOK_BENCH_FOLLOWER"
	openerVariable   = "GRANTBOOK_BENCH_OPENER"
)

const remoteAgents = 100

func TestMain(main *testing.M) {
	if location := os.Getenv(followerVariable); location != "" {
		follow(location)
		return
	}
	if location := os.Getenv(openerVariable); location != "" {
		reportPeakMemory(location)
		return
	}
	main.Run()
}

// open opens the book in a file, or at a NATS URL.
func open(location string) (book *grantbook.Book, closeAll func()) {
	ctx := context.Background()
	if !strings.HasPrefix(location, "nats://") {
		file := m.Must(journal.Open(location, nil))
		book = m.Must(grantbook.Open(ctx, file))
		return book, func() { m.Check(book.Close()); m.Check(file.Close()) }
	}
	nc := m.Must(nats.Connect(location))
	book = m.Must(grantbook.Open(ctx, m.Must(natsjournal.Open(ctx, nc, "bench", nil))))
	return book, func() { m.Check(book.Close()); nc.Close() }
}

// follow is the other process. For each tool that it is told, it makes agents
// wait, says so, and then says when the last of them was allowed.
func follow(location string) {
	book, closeAll := open(location)
	defer closeAll()
	ctx := context.Background()
	asked := make(chan struct{}, 1)
	policy := m.Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		NoSymlinks: true,
		OnAsk: func(ctx context.Context, _ grantbook.Question) (grantbook.Answer, error) {
			asked <- struct{}{}
			<-ctx.Done()
			return grantbook.Answer{}, ctx.Err()
		},
	}))
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var agents sync.WaitGroup
		for range remoteAgents {
			agents.Go(func() { m.Must(policy.Decide(ctx, grantbook.Call{Tool: lines.Text()})) })
		}
		<-asked
		for len(m.Must(book.Pending(ctx))) < remoteAgents {
			time.Sleep(time.Millisecond)
		}
		fmt.Println("waiting")
		agents.Wait()
		fmt.Println(time.Now().UnixNano())
	}
}

func eachJournal(b *testing.B, syncAlways bool, run func(b *testing.B, location string)) {
	b.Run("file", func(b *testing.B) { run(b, filepath.Join(b.TempDir(), "book.jsonl")) })
	b.Run("nats", func(b *testing.B) {
		run(b, natstest.Start(b, func(o *server.Options) { o.SyncAlways = syncAlways }).ClientURL())
	})
}

// BenchmarkAcrossProcesses reports the time from the start of an Add here to
// the last of 100 agents in another process, beside the Add's own.
func BenchmarkAcrossProcesses(b *testing.B) {
	eachJournal(b, true, func(b *testing.B, location string) {
		book, closeAll := open(location)
		defer closeAll()
		cmd := exec.Command(os.Args[0])
		cmd.Env, cmd.Stderr = append(os.Environ(), followerVariable+"="+location), os.Stderr
		in, out := m.Must(cmd.StdinPipe()), bufio.NewScanner(m.Must(cmd.StdoutPipe()))
		m.Check(cmd.Start())
		var unblock, add []time.Duration
		for i := 0; b.Loop(); i++ {
			m.Must(fmt.Fprint(in, "tool", i, "\n"))
			out.Scan()
			time.Sleep(time.Duration(i*7%43) * time.Millisecond) // Vary the pause, so that the Add does not keep step with a poll.
			start := time.Now()
			m.Must(book.Add(b.Context(), grantbook.Rule{Tool: fmt.Sprint("tool", i), Decision: grantbook.Allow}))
			add = append(add, time.Since(start))
			out.Scan()
			unblock = append(unblock, time.Unix(0, m.Must(strconv.ParseInt(out.Text(), 10, 64))).Sub(start))
		}
		m.Check(in.Close())
		m.Check(cmd.Wait())
		b.ReportMetric(median(unblock), "ns/op")
		b.ReportMetric(float64(unblock[len(unblock)-1]), "max-ns")
		b.ReportMetric(median(add), "add-ns")
	})
}

// fill writes a record for each of n grants.
func fill(location string, n int) {
	records := make([][]byte, n)
	for i, rule := range m.Workload(m.Paths).Rules(n) {
		grant := grantbook.Grant{Rule: rule, ID: fmt.Sprintf("%012d", i), Agent: "agent-1", Added: time.Now()}
		records[i] = fmt.Appendf(nil, `{"v":1,"at":"2030-01-01T00:00:00Z","by":"user","add":[%s]}`, m.Must(grant.MarshalJSON()))
	}
	writeRecords(location, records)
}

// writeRecords writes a journal in format 1, without a sync for each record.
func writeRecords(location string, records [][]byte) {
	if !strings.HasPrefix(location, "nats://") {
		text, sum := []byte(`{"grantbook":"journal","format":1}`+"\n"), uint32(0)
		for i, record := range records {
			sum = crc32.Update(sum, crc32.IEEETable, record)
			text = fmt.Appendf(text, `{"n":%d,"sum":"%08x","record":%s}`+"\n", i+1, sum, record)
		}
		m.Check(os.WriteFile(location, text, 0o600))
		return
	}
	nc := m.Must(nats.Connect(location))
	defer nc.Close()
	m.Must(natsjournal.Open(context.Background(), nc, "bench", nil))
	js := m.Must(jetstream.New(nc))
	for i, record := range records {
		m.Must(js.PublishAsync("grantbook.bench", record))
		if i%1000 == 999 || i == len(records)-1 {
			<-js.PublishAsyncComplete()
		}
	}
}

func BenchmarkOpen100000(b *testing.B) {
	const grants = 100_000
	eachJournal(b, false, func(b *testing.B, location string) {
		fill(location, grants)
		for b.Loop() {
			book, closeAll := open(location)
			b.StopTimer()
			if n := len(m.Must(book.List(b.Context()))); n != grants {
				b.Fatalf("the book has %d grants", n)
			}
			closeAll()
			b.StartTimer()
		}
	})
}

func BenchmarkAddToFile(b *testing.B) {
	for _, records := range []int{100, 100_000} {
		b.Run(fmt.Sprint("records=", records), func(b *testing.B) {
			location := filepath.Join(b.TempDir(), "book.jsonl")
			fill(location, records)
			book, closeAll := open(location)
			defer closeAll()
			rule, _ := m.Paths(0)
			m.Must(book.Add(b.Context(), rule)) // The first Add also syncs what fill wrote.
			for b.Loop() {
				m.Must(book.Add(b.Context(), rule))
			}
		})
	}
}

// BenchmarkOpenDeadRecords reports the peak resident memory of a process that opens
// a book in which every grant was revoked again. The case with no records shows
// what the process needs anyway.
func BenchmarkOpenDeadRecords(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("the peak is read from /proc")
	}
	for _, count := range []int{0, 200_000} {
		b.Run(fmt.Sprint("records=", count), func(b *testing.B) {
			eachJournal(b, false, func(b *testing.B, location string) {
				writeRecords(location, deadRecords(count))
				var peakKiB int
				for b.Loop() {
					cmd := exec.Command(os.Args[0])
					cmd.Env, cmd.Stderr = append(os.Environ(), openerVariable+"="+location), os.Stderr
					peakKiB = max(peakKiB, m.Must(strconv.Atoi(string(m.Must(cmd.Output())))))
				}
				b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
			})
		})
	}
}

// deadRecords returns records that add a grant and revoke it, in turn.
func deadRecords(count int) [][]byte {
	const start = `{"v":1,"at":"2030-01-01T00:00:00Z","by":"user",`
	var records [][]byte
	for i := range count / 2 {
		rule, _ := m.Paths(i)
		grant := grantbook.Grant{Rule: rule, ID: fmt.Sprintf("%012d", i), Agent: "agent-1", Added: time.Now()}
		records = append(records,
			fmt.Appendf(nil, start+`"add":[%s]}`, m.Must(grant.MarshalJSON())),
			fmt.Appendf(nil, start+`"revoke":[%q]}`, grant.ID))
	}
	return records
}

// reportPeakMemory is the other process. It opens the book, and prints its own peak
// resident memory in KiB. The figure that a parent gets from wait4 would not do,
// because it includes the parent's memory at the time of the fork.
func reportPeakMemory(location string) {
	_, closeAll := open(location)
	defer closeAll()
	_, rest, _ := strings.Cut(string(m.Must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	fmt.Print(strings.Fields(rest)[0])
}
