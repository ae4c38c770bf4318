// Package journaltest is the conformance test that every Journal must pass.
package journaltest

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// Journal is a journal that its opener closes.
type Journal interface {
	grantbook.Journal
	io.Closer
}

// Run runs the tests. newLog makes an empty log, and returns a function that
// opens one more handle on it.
func Run(t *testing.T, newLog func(t *testing.T) (open func() Journal)) {
	for name, test := range map[string]func(*testing.T, func() Journal){
		"records come back as they went in":    testRoundTrip,
		"a long log comes in pages":            testPaging,
		"writers agree on one order":           testOneOrder,
		"Wait hears another handle":            testWait,
		"an ended context or handle is obeyed": testCancelAndClose,
		"books share grants and questions":     testSharedBooks,
	} {
		t.Run(name, func(t *testing.T) {
			open := newLog(t)
			test(t, func() Journal {
				j := open()
				t.Cleanup(func() { Check(t, j.Close()) })
				return j
			})
		})
	}
}

// OpenBook opens a book that closes with the test.
func OpenBook(t testing.TB, j grantbook.Journal) *grantbook.Book {
	t.Helper()
	book, err := grantbook.Open(t.Context(), j)
	Check(t, err)
	t.Cleanup(func() { Check(t, book.Close()) })
	return book
}

// Rule returns a rule that allows every call of a tool.
func Rule(tool string) grantbook.Rule { return grantbook.Rule{Tool: tool, Decision: grantbook.Allow} }

// pageBytes is about how much of a log our journals return from one Read.
const pageBytes = 1 << 20

// read returns all the records after the numbered one, and checks the size of each page.
func read(t *testing.T, j Journal, after uint64) (texts []string) {
	t.Helper()
	for {
		records, err := j.Read(t.Context(), after+uint64(len(texts)))
		Check(t, err)
		if len(records) == 0 {
			return texts
		}
		size := 0
		for _, record := range records {
			texts = append(texts, string(record))
			size += len(record)
		}
		if size > 2*pageBytes {
			t.Fatalf("a page has %d bytes", size)
		}
	}
}

func testRoundTrip(t *testing.T, open func() Journal) {
	writer, reader := open(), open()
	Same(t, "an empty log", read(t, reader, 0), nil)
	records := []string{`{"a": "é"}`, "two\nlines\x00\xff", "{\n}", " 7 ", `"}`}
	for i, record := range records {
		Check(t, writer.Append(t.Context(), []byte(record)))
		Same(t, "just after its acknowledgement", read(t, reader, uint64(i)), []string{record})
	}
	Same(t, "from the middle", read(t, reader, 2), records[2:])
	Same(t, "on a new handle", read(t, open(), 0), records)
	_, err := reader.Read(t.Context(), uint64(len(records))+1)
	WantFailure(t, err)
}

func testPaging(t *testing.T, open func() Journal) {
	// The sizes vary widely, so that a page cannot be measured in records.
	const large = pageBytes * 2 / 3
	var want []string
	writer := open()
	for i, size := range slices.Concat(slices.Repeat([]int{1}, 40), slices.Repeat([]int{large}, 6), slices.Repeat([]int{50_000}, 40)) {
		want = append(want, fmt.Sprintf(`"%d%s"`, i, strings.Repeat("a", size)))
		Check(t, writer.Append(t.Context(), []byte(want[i])))
	}
	reader := open()
	for _, after := range []int{0, 3, 42, len(want) - 1, len(want)} {
		got := read(t, reader, uint64(after))
		Same(t, fmt.Sprint("the pages after record ", after, " are right"), slices.Equal(got, want[after:]), true)
	}
}

func testOneOrder(t *testing.T, open func() Journal) {
	const writers, each = 6, 15
	handles := []Journal{open(), open(), open()}
	var work sync.WaitGroup
	for w := range writers {
		work.Go(func() {
			for i := range each {
				if err := handles[w%len(handles)].Append(t.Context(), fmt.Appendf(nil, "[%d,%d]", w, i)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	work.Wait()
	all := read(t, open(), 0)
	var next [writers]int
	for _, record := range all {
		var w, i int
		Must(fmt.Sscanf(record, "[%d,%d]", &w, &i))
		Same(t, "a writer's next record", i, next[w])
		next[w]++
	}
	Same(t, "records", len(all), writers*each)
	for _, j := range handles {
		Same(t, "the order", read(t, j, 0), all)
	}
}

func testWait(t *testing.T, open func() Journal) {
	writer, reader := open(), open()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	read(t, reader, 0)
	appended := make(chan error, 1)
	go func() { appended <- writer.Append(ctx, []byte("1")) }()
	for wakes := 0; len(read(t, reader, 0)) == 0; wakes++ {
		Check(t, reader.Wait(ctx, 0))
		if wakes > 100 {
			t.Fatal("Wait does not wait")
		}
	}
	Check(t, <-appended)
	Check(t, reader.Wait(ctx, 0)) // There is already a record, so this returns at once.
}

func testCancelAndClose(t *testing.T, open func() Journal) {
	j := open()
	read(t, j, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	WantErr(t, j.Wait(ctx, 0), context.Canceled)
	WantErr(t, j.Append(ctx, []byte("1")), context.Canceled)
	Check(t, j.Close())
	WantFailure(t, j.Append(t.Context(), []byte("1")), "closed")
	WantFailure(t, j.Wait(t.Context(), 0), "closed")
	Same(t, "records", read(t, open(), 0), nil)
}

func testSharedBooks(t *testing.T, open func() Journal) {
	here, there, ctx := OpenBook(t, open()), OpenBook(t, open()), t.Context()
	asked, cause := make(chan struct{}), make(chan error, 1)
	policy := Must(grantbook.NewPolicy(here, &grantbook.PolicyOptions{
		OnAsk: func(ctx context.Context, _ grantbook.Question) (grantbook.Answer, error) {
			close(asked)
			<-ctx.Done()
			cause <- context.Cause(ctx)
			return grantbook.Answer{}, ctx.Err()
		},
	}))
	verdict := make(chan grantbook.Verdict, 1)
	go func() { verdict <- Must(policy.Decide(ctx, grantbook.Call{Tool: "a"})) }()
	<-asked
	grants := Must(there.Add(ctx, Rule("a"), Rule("b")))
	Same(t, "the grant that released it", (<-verdict).GrantID, grants[0].ID)
	WantErr(t, <-cause, grantbook.ErrSettled)

	Check(t, here.Revoke(ctx, grants[0].ID))
	WantErr(t, there.Revoke(ctx, grants[1].ID, grants[0].ID), grantbook.ErrUnknownGrant)
	for _, book := range []*grantbook.Book{here, there, OpenBook(t, open())} {
		Same(t, "the list", Must(book.List(ctx)), grants[1:])
	}
}
