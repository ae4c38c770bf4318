package grantbook

import (
	"errors"
	"fmt"

	"github.com/grantbook/grantbook/internal/safe"
)

var (
	// ErrClosed reports that the Book has been closed.
	ErrClosed = errors.New("the book is closed")

	// ErrNestedAsk reports that a call made from inside OnAsk, with its context,
	// would have to wait for the very question that is open.
	ErrNestedAsk = errors.New("a call made while asking the human cannot ask the human too")

	// ErrSettled is the cause with which the context of OnAsk is cancelled when
	// the book comes to decide the open question.
	ErrSettled = errors.New("a change to the book settled the question")

	// ErrUnknownGrant reports an ID that is not in the book.
	ErrUnknownGrant = errors.New("no such grant")

	// ErrUnknownOutcome reports a change that may or may not be in the journal.
	// If it is, it takes effect when the journal can next be read.
	ErrUnknownOutcome = errors.New("the change may or may not have been saved")
)

// RuleError says what is wrong with a rule or a grant.
type RuleError struct {
	Index int    // in the list, from 0; the message counts from 1
	Field string // the key, as in JSON
	Value string // what it held, if anything
	Hint  string // what is wrong, and what to write instead
}

// Error returns one line of escaped text.
func (e *RuleError) Error() string { return fmt.Sprintf("rule %d: %s", e.Index+1, e.sentence()) }

func (e *RuleError) sentence() string {
	text := safe.Text(e.Hint)
	if e.Value != "" {
		text = safe.Quote(safe.Clip(e.Value)) + " " + text
	}
	if e.Field != "" {
		text = safe.Word(safe.Clip(e.Field)) + " " + text
	}
	return text
}

// DeniedError is how [Guard] reports a refusal.
type DeniedError struct {
	Verdict Verdict
}

// Error returns the verdict's sentence.
func (e *DeniedError) Error() string { return e.Verdict.String() }
