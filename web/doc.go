// Package web is one page on which a human answers every agent of a book,
// tidies its grants, and searches its recent decisions.
//
// Make a [Handler] with [New], mount it at any path that ends in a slash, and
// give the human that address followed by "#token=" and [Handler.Token]. Give
// the policies Inbox, so that their calls wait for the page, and
// [Handler.Record] as their OnDecision.
//
// Whoever has the token can allow any call. Keep it from the agents: do not put
// it in a file, a log or their environment. The handler does no TLS, so serve it
// on loopback or behind a server that does.
//
// The page keeps the last 2,000 decisions that Record has heard, in memory, and counts
// each grant's use from the program's start.
//
// The routes and their JSON keys are listed in docs/reference/page-api.md.
package web

//go:generate go -C ../e2e test ./page -count=1 -run TestPictures -picture ../../docs/page.png
