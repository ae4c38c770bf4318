// Package grantbook is one book of grants that many AI agents share. The human
// says "always allow" or "always deny" once, and every agent, waiting now or
// started later, is bound at once.
//
// A [Book] holds the grants. A [Policy] judges an agent's calls: by the danger
// floor and its static rules first, then by the book, and then by asking the
// human. [Guard] puts a Policy in front of any tool provider. [Policy.NewChild]
// narrows a Policy for another agent, and [Policy.SetRules] changes it live.
//
// A grant never overrules a deny rule or the floor. Grants are consulted only
// where the static rules would ask, so a static allow also beats a deny grant.
// This is consent, not containment: it judges what a call says, and does not
// see what a program then does.
//
// # Ordering
//
// Every method is safe for concurrent use. One goroutine owns a Book's grants,
// so all operations on it are linearizable: once a change has taken effect,
// every decision that starts afterwards sees it.
//
// One question at a time is with OnAsk for each Book, oldest first. It blocks
// nothing but the calls that wait behind it, and [Book.Answer] can answer any of
// those from the [Book.Inbox]. The first answer wins. A change to the book releases exactly the
// waiting calls that it decides, and only then are subscribers told.
//
// Subscribers hear changes in order. One that falls far behind delays nobody:
// its next [Event] is a Reset.
//
// # Failing closed
//
// A refusal is a Deny [Verdict] with a nil error. With an error the Verdict is
// zero, which allows nothing. Nothing that goes in or comes out shares memory
// with the book.
package grantbook
