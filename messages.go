package grantbook

import "context"

// A request is what crosses the channel to the actor. Every reply channel has
// one slot, so the actor never waits for a caller, and every request that the
// actor takes is answered, so a caller never reports "cancelled" for work that
// was done.
type request interface{ isRequest() }

type (
	// A decideRequest asks for the grants' ruling on a call, at once, on the
	// inquiry's reply channel. It is one pointer, so sending it allocates nothing.
	decideRequest struct{ *inquiry }

	// An explainRequest is a decideRequest that also fills in each action's finding.
	explainRequest struct {
		*inquiry
		findings []finding
	}

	// A waitRequest is a decideRequest that may wait. The reply, whenever it
	// comes, is a verdict or the turn.
	waitRequest struct{ place }

	// A leaveRequest says that a waiter has gone. It has no reply.
	leaveRequest struct{ *waiter }

	// An openRequest comes from the holder of the turn, just before it asks.
	openRequest struct {
		*inquiry
		findings []finding
		withdraw context.CancelCauseFunc
	}

	// An answerRequest comes from the holder of the turn, after it has asked.
	answerRequest struct {
		keep   []*entry
		silent bool // OnAsk gave no answer
		reply  chan<- answerReply
	}

	// An editRequest adds or revokes, or with vetOnly just says whether it could.
	editRequest struct {
		edit
		vetOnly bool
		reply   chan<- error
	}

	// A replayRequest brings what was read from the journal, and why no more
	// could be. It has no reply: whatever is sent after it sees its effect.
	replayRequest struct {
		edits []edit
		fault error
	}

	// A listRequest asks where the feed stands, and perhaps for the grants too.
	listRequest struct {
		withGrants bool
		reply      chan<- listReply
	}

	// A pendingRequest asks for the open question and the calls that wait.
	pendingRequest struct{ reply chan<- pendingReply }

	// A timerRequest wakes the actor when a grant is due to expire.
	timerRequest struct{}

	// A closeRequest ends the actor.
	closeRequest struct{}
)

type (
	answerReply struct {
		ruling    // on the call, judged again; with turn set, ask again
		withdrawn bool
		notKept   error
	}

	listReply struct {
		entries []*entry
		tail    *slot
		fault   error
	}

	pendingReply []pendingCall

	pendingCall struct {
		*waiter
		findings []finding
	}
)

func (decideRequest) isRequest()  {}
func (explainRequest) isRequest() {}
func (waitRequest) isRequest()    {}
func (leaveRequest) isRequest()   {}
func (openRequest) isRequest()    {}
func (answerRequest) isRequest()  {}
func (editRequest) isRequest()    {}
func (replayRequest) isRequest()  {}
func (listRequest) isRequest()    {}
func (pendingRequest) isRequest() {}
func (timerRequest) isRequest()   {}
func (closeRequest) isRequest()   {}

// send hands a request to the actor. The inbox has no buffer, so a request is
// either taken or refused with ErrClosed, and never stranded.
func (b *Book) send(m request) error {
	select {
	case b.inbox <- m: // the actor is idle as a rule, and this form is the cheaper
		return nil
	default:
	}
	select {
	case b.inbox <- m:
		return nil
	case <-b.closed:
		return ErrClosed
	}
}

// rule sends a request about q that is answered at once.
func (b *Book) rule(m request, q *inquiry) ruling {
	if err := b.send(m); err != nil {
		return ruling{err: err}
	}
	return <-q.reply
}

// roundTrip sends the request that build makes, and waits for its reply.
func roundTrip[R any](b *Book, build func(reply chan<- R) request) (result R, err error) {
	reply := make(chan R, 1)
	if err := b.send(build(reply)); err != nil {
		return result, err
	}
	return <-reply, nil
}

func (b *Book) view(withGrants bool) (listReply, error) {
	return roundTrip(b, func(reply chan<- listReply) request { return listRequest{withGrants, reply} })
}

func (b *Book) submit(e edit, vetOnly bool) error {
	refusal, err := roundTrip(b, func(reply chan<- error) request { return editRequest{e, vetOnly, reply} })
	if err != nil {
		return err
	}
	return refusal
}
