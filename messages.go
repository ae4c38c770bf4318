package grantbook

import (
	"context"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/state"
)

// A request is what crosses the channel to the actor.
//
// The channel has no buffer, so a request is either taken or not sent at all.
// Every reply channel has room for one value, so the actor never waits for a
// caller. A caller whose request was taken always waits for the reply, so it
// never reports "cancelled" for work that was done.
type request interface{ isRequest() }

// These requests take a call to its verdict, in this order. Most calls need only
// the first.
type (
	// A decideRequest asks what the grants make of a call, and is answered at once.
	decideRequest struct {
		reply chan state.Reply
		// results receives the result of each action.
		results []judge.ActionResult
		call    judge.ParsedCall
	}

	// A waitRequest queues a call that needs the human. The reply comes on the
	// waiter's channel, perhaps much later. It is a verdict, or the turn to ask.
	waitRequest struct {
		waiter *state.Waiter
		keys   state.SearchKeys
	}

	// An openQuestionRequest comes from the call that has the turn, just before
	// it asks the human. The actor calls withdraw if the book settles the question.
	openQuestionRequest struct {
		waiter   *state.Waiter
		withdraw context.CancelCauseFunc
		reply    chan<- state.TurnReply
	}

	// A closeQuestionRequest comes from the same call, with the human's answer.
	closeQuestionRequest struct {
		waiter *state.Waiter
		keep   []*match.Rule // the grants that "always" adds
		silent bool          // the human gave no answer
		reply  chan<- state.TurnReply
	}

	// A leaveRequest says that a call has stopped waiting. It has no reply.
	leaveRequest struct{ waiter *state.Waiter }

	// A hideRequest says the same of a call that keeps the turn for now.
	hideRequest struct{ waiter *state.Waiter }
)

// These requests are the steps of Book.Answer.
type (
	// A claimRequest reserves the call whose question has an ID, while the answer is saved.
	claimRequest struct {
		id    string
		reply chan<- state.ClaimReply
	}

	// A settleRequest ends the claim, and gives the call its answer.
	settleRequest struct {
		waiter *state.Waiter
		answer *state.Answer
		reply  chan<- error
	}

	// An unclaimRequest ends the claim, and leaves the call waiting. It has no reply.
	unclaimRequest struct{ waiter *state.Waiter }
)

// These requests change the book.
type (
	// A changeRequest adds or revokes grants in a book that has no journal.
	changeRequest struct {
		change state.Change
		reply  chan<- error
	}

	// A checkRequest asks whether a change could be made, before it is written to
	// the journal.
	checkRequest struct {
		change state.Change
		reply  chan<- error
	}

	// A replayRequest brings what was read from the journal.
	replayRequest struct {
		reading state.Reading
		reply   chan<- struct{}
	}

	// A setRulesRequest replaces a policy's static rules. The actor does it, so that
	// the waiting calls change over in the same step.
	setRulesRequest struct {
		policy *judge.Static
		rules  *judge.RuleSet
		reply  chan<- struct{}
	}

	// A setPlanModeRequest switches a policy's plan mode, in the same way.
	setPlanModeRequest struct {
		policy *judge.Static
		on     bool
		reply  chan<- struct{}
	}

	// An alarmRequest wakes the actor at the state's next deadline.
	alarmRequest struct{}

	// A closeRequest ends the actor.
	closeRequest struct{}
)

// These requests only look.
type (
	// A listRequest asks for the grants, and for the point in the feed that follows them.
	listRequest struct{ reply chan<- state.Snapshot }

	// A pendingRequest asks for the calls that wait.
	pendingRequest struct{ reply chan<- []state.Question }

	// An inboxRequest asks for their groups.
	inboxRequest struct{ reply chan<- state.InboxSnapshot }

	// A statsRequest asks how many there are of each.
	statsRequest struct{ reply chan<- state.Stats }
)

func (*decideRequest) isRequest()       {}
func (waitRequest) isRequest()          {}
func (openQuestionRequest) isRequest()  {}
func (closeQuestionRequest) isRequest() {}
func (leaveRequest) isRequest()         {}
func (hideRequest) isRequest()          {}
func (claimRequest) isRequest()         {}
func (settleRequest) isRequest()        {}
func (unclaimRequest) isRequest()       {}
func (setRulesRequest) isRequest()      {}
func (setPlanModeRequest) isRequest()   {}
func (changeRequest) isRequest()        {}
func (checkRequest) isRequest()         {}
func (replayRequest) isRequest()        {}
func (alarmRequest) isRequest()         {}
func (closeRequest) isRequest()         {}
func (listRequest) isRequest()          {}
func (pendingRequest) isRequest()       {}
func (statsRequest) isRequest()         {}
func (inboxRequest) isRequest()         {}

// send hands a request to the actor. It fails if the book closes or ctx ends first.
func (b *Book) send(ctx context.Context, r request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// The actor is usually idle, and a select with one case is much the cheaper.
	if b.trySend(r) {
		return nil
	}
	select {
	case b.requests <- r:
		return nil
	case <-b.closed:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// trySend hands a request to the actor if that is idle.
func (b *Book) trySend(r request) bool {
	select {
	case b.requests <- r:
		return true
	default:
		return false
	}
}

// post sends a request that has no reply, and that a closed book has no use for.
func (b *Book) post(r request) { _ = b.send(context.Background(), r) }

// roundTrip sends a request, and waits for the reply on its channel.
func roundTrip[R any](ctx context.Context, b *Book, r request, reply <-chan R) (R, error) {
	if err := b.send(ctx, r); err != nil {
		var none R
		return none, err
	}
	return <-reply, nil
}

func (b *Book) snapshot(ctx context.Context) (state.Snapshot, error) {
	reply := make(chan state.Snapshot, 1)
	return roundTrip(ctx, b, listRequest{reply}, reply)
}

// awaitClaim waits until an answer from the inbox has been saved, or has failed.
func (b *Book) awaitClaim(ctx context.Context, ended <-chan struct{}) error {
	select {
	case <-ended:
		return nil
	case <-b.closed:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *Book) applyChange(ctx context.Context, c state.Change) error {
	reply := make(chan error, 1)
	if err := b.send(ctx, changeRequest{c, reply}); err != nil {
		return err
	}
	return <-reply
}

func (b *Book) checkChange(ctx context.Context, c state.Change) error {
	reply := make(chan error, 1)
	if err := b.send(ctx, checkRequest{c, reply}); err != nil {
		return err
	}
	return <-reply
}
