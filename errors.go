package grantbook

import (
	"errors"

	"github.com/grantbook/grantbook/internal/state"
)

var (
	// ErrClosed reports that the Book has been closed.
	ErrClosed = state.ErrClosed

	// ErrNestedAsk reports that a call made from inside OnAsk, with its context,
	// would have to wait for the very question that is open.
	ErrNestedAsk = errors.New("a call made while asking the human cannot ask the human too")

	// ErrSettled is the cause with which the context of OnAsk is cancelled when
	// the book comes to decide the open question, or [Book.Answer] answers it.
	ErrSettled = state.ErrSettled

	// ErrUnknownGrant reports an ID that is not in the book.
	ErrUnknownGrant = state.ErrUnknownGrant

	// ErrUnknownQuestion reports an ID that names no waiting call. The call has been
	// settled or has gone, or its question has changed and has a new ID.
	ErrUnknownQuestion = state.ErrUnknownQuestion

	// ErrUnknownOutcome reports a change that may or may not be in the journal.
	// If it is, it takes effect when the journal can next be read.
	ErrUnknownOutcome = errors.New("the change may or may not have been saved")
)
