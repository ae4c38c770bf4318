// Package paging lets a book read a long journal a page at a time, so that
// opening it does not hold its whole history in memory.
//
// The request travels in the context of Journal.Read, and not in a further
// method. The Journal interface can never grow, and a program that embeds one of
// our journals to override Read would be bypassed by a method that it does not
// know. A journal that ignores the request simply returns everything at once.
package paging

import "context"

// PageBytes is about how much of the journal one page holds. A page has at
// least one record, however large.
const PageBytes = 1 << 20

// Page is a book's offer to take only the first of the records that it asks for.
type Page struct {
	// More is set by a journal that stopped before its end.
	More bool
}

type key struct{}

// Offer returns a context with which a journal may return one page.
func Offer(ctx context.Context) (context.Context, *Page) {
	page := &Page{}
	return context.WithValue(ctx, key{}, page), page
}

// From returns the offer in a context, or nil if the caller needs every record.
func From(ctx context.Context) *Page {
	page, _ := ctx.Value(key{}).(*Page)
	return page
}
