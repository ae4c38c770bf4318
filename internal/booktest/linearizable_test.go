package booktest

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

// step is one operation on a book, with what it returned.
type step struct {
	op       string // add, revoke, list or decide
	rule     Rule
	ids      []string // that were added, revoked or listed
	unknown  bool
	decision Decision
}

// bookModel is the sequential book: a list of grants, each on one directory.
var bookModel = porcupine.Model{
	Init: func() any { return []Grant(nil) },
	Step: func(before, input, _ any) (bool, any) {
		grants, s := before.([]Grant), input.(step)
		switch s.op {
		case "add":
			return true, append(slices.Clip(grants), Grant{Rule: s.rule, ID: s.ids[0]})
		case "revoke":
			left := slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return g.ID == s.ids[0] })
			return s.unknown == (len(left) == len(grants)), left
		case "list":
			return slices.Equal(idsOf(grants), s.ids), grants
		}
		want := Ask
		for _, g := range grants {
			if g.Under == s.rule.Under && want != Deny {
				want = g.Decision
			}
		}
		return s.decision == want, grants
	},
	Equal: func(a, b any) bool { return slices.Equal(idsOf(a.([]Grant)), idsOf(b.([]Grant))) },
}

func idsOf(grants []Grant) (ids []string) {
	for _, g := range grants {
		ids = append(ids, g.ID)
	}
	return ids
}

func record(t *testing.T, b *Book, seed uint64) (history []porcupine.Operation) {
	var clock atomic.Int64
	var mu sync.Mutex
	var clients sync.WaitGroup
	for client := range 4 {
		clients.Go(func() {
			g, ctx := generate.New(seed<<8|uint64(client)), t.Context()
			known := []string{"none"}
			// Checking a history can take time exponential in its length, so there are many short ones.
			for range 10 {
				s := step{op: g.Pick("add|revoke|revoke|list|decide|decide"), rule: under(Decision(g.Pick("allow|deny")), g.Pick("/a|/b"))}
				start := clock.Add(1)
				switch s.op {
				case "add":
					s.ids = idsOf(Must(b.Add(ctx, s.rule)))
				case "revoke":
					s.ids = []string{known[g.IntN(len(known))]}
					s.unknown = errors.Is(b.Revoke(ctx, s.ids...), ErrUnknownGrant)
				case "list":
					if s.ids = idsOf(Must(b.List(ctx))); len(s.ids) > 0 {
						known = s.ids
					}
				case "decide":
					s.decision = Must(b.Decide(ctx, write(s.rule.Under))).Decision
				}
				op := porcupine.Operation{ClientId: client, Input: s, Call: start, Return: clock.Add(1)}
				mu.Lock()
				history = append(history, op)
				mu.Unlock()
			}
		})
	}
	clients.Wait()
	return history
}

func TestHistoriesAreLinearizable(t *testing.T) {
	books := map[string]func() *Book{
		"in memory":    func() *Book { return newBook(t) },
		"on a journal": func() *Book { return openBook(t, NewMemoryJournal()) },
	}
	for _, name := range slices.Sorted(maps.Keys(books)) {
		for seed := range uint64(75) {
			if !porcupine.CheckOperations(bookModel, record(t, books[name](), seed)) {
				t.Errorf("%s, seed %d: the history is not linearizable", name, seed)
			}
		}
	}
}

func TestTheCheckCatchesAStaleRead(t *testing.T) {
	rule := under(Allow, "/a")
	history := func(decideStarts int64) []porcupine.Operation {
		return []porcupine.Operation{
			{Input: step{op: "add", rule: rule, ids: []string{"x"}}, Call: 1, Return: 2},
			{Input: step{op: "revoke", ids: []string{"x"}}, Call: 3, Return: 5},
			{Input: step{op: "decide", rule: rule, decision: Allow}, Call: decideStarts, Return: 7, ClientId: 1},
		}
	}
	Same(t, "an allow during the revoke", porcupine.CheckOperations(bookModel, history(4)), true)
	Same(t, "an allow after the revoke", porcupine.CheckOperations(bookModel, history(6)), false)
}
