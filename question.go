package grantbook

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/state"
)

// Question is a call that needs the human. Its text comes from a model, so
// escape it before showing it.
type Question struct {
	// ID names the question to [Book.Answer]. It is random, so that an ID from before a
	// restart names nothing. A question that changes gets a new one.
	ID    string
	Since time.Time // when the call began to wait

	Agent   string
	Project string
	Root    string // the root for the call's tool, by its real name, if it has one
	Call    Call
	About   Description
	Verdict Verdict   // why it is asked, with Suggested and OnceOnly
	Parts   []Verdict // action by action, as from [Policy.Explain]
	// Calls is the size of its [Group] when it was asked or listed, itself included.
	Calls int

	// SuggestedDeny is what AlwaysDeny keeps unless the answer has rules of its
	// own. It is narrower than Verdict.Suggested.
	SuggestedDeny []Rule
	// SuggestedWider is a wider choice for the Rules of AlwaysAllow: any use of
	// the program, or the whole root. It is empty where none makes sense.
	SuggestedWider []Rule
}

// Action is what the human chose. The zero value refuses.
type Action string

// The human's choices.
const (
	AllowOnce   Action = "allow-once"
	DenyOnce    Action = "deny-once"
	AlwaysAllow Action = "always-allow" // on a OnceOnly question, the same as AllowOnce
	AlwaysDeny  Action = "always-deny"
)

// Answer is the human's reply to a [Question].
type Answer struct {
	Action Action
	// Rules is what "always" keeps; if it is empty, the suggestion. Action sets
	// their Decision, and AlwaysDeny drops their Env.
	Rules []Rule
	// For is how long "always" lasts; zero means until revoked.
	For time.Duration
	// Message is passed to the agent with a refusal, with any secret masked.
	Message string
	// By says who answered. It is kept with the grants, and reported with the decision.
	By string
}

// refuses reports whether the answer is a no of either kind.
func (a Answer) refuses() bool { return a.Action == DenyOnce || a.Action == AlwaysDeny }

// questionOf returns a question for the human. It shares no memory with the call.
func questionOf(asked state.Question) Question {
	w, suggestions := asked.Waiter, asked.Suggestions()
	q := Question{
		ID:             asked.ID,
		Since:          w.Since,
		Agent:          w.Agent,
		Project:        w.Call.Project,
		Call:           Call{Tool: w.Call.Tool, Arguments: bytes.Clone(w.Call.Arguments()), Dir: w.Call.Dir, ID: w.CallID, Label: w.Label},
		About:          Description(w.Call.Describe()),
		Verdict:        verdictOf(w.Call, judge.Strongest(asked.Results)),
		Parts:          verdictsByAction(w.Call, asked.Results),
		Calls:          asked.Calls,
		SuggestedDeny:  copyRules(suggestions.Deny),
		SuggestedWider: copyRules(suggestions.Wider),
	}
	q.Verdict.Suggested = copyRules(suggestions.Allow)
	if root := w.Call.Frame.Root; root != paths.Unrooted {
		q.Root = root.String()
	}
	return q
}

// Group is the waiting calls that one "always" would settle together: their suggestions
// are equal. A call that is once-only or has no suggestion shares a group only with
// identical calls of its project. A group is for display, and "once" settles one call.
type Group struct {
	Calls     int
	Questions []Question // the oldest, at most 20
}

// Inbox yields the groups of all waiting calls, oldest first, and again after they
// change. A slow reader skips to the latest, and delays nobody. It ends by yielding
// [ErrClosed] or the context's error.
func (b *Book) Inbox(ctx context.Context) iter.Seq2[[]Group, error] {
	return func(yield func([]Group, error) bool) {
		reply := make(chan state.InboxSnapshot, 1)
		for {
			snapshot, err := roundTrip(ctx, b, inboxRequest{reply}, reply)
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(groupsOf(snapshot), nil) {
				return
			}
			select {
			case <-snapshot.Changed:
			case <-ctx.Done():
			}
		}
	}
}

func groupsOf(snapshot state.InboxSnapshot) []Group {
	snapshot.Sort()
	groups := make([]Group, len(snapshot.Groups))
	for i, oldest := range snapshot.Groups {
		groups[i] = Group{Calls: oldest[0].Calls, Questions: questionsOf(oldest)}
	}
	return groups
}

func questionsOf(waiting []state.Question) []Question {
	questions := make([]Question, len(waiting))
	for i, q := range waiting {
		questions[i] = questionOf(q)
	}
	return questions
}

// Pending returns the question that is with OnAsk, and then all the others that wait,
// oldest first. For many calls, [Book.Inbox] is much cheaper.
func (b *Book) Pending(ctx context.Context) ([]Question, error) {
	reply := make(chan []state.Question, 1)
	waiting, err := roundTrip(ctx, b, pendingRequest{reply}, reply)
	if err != nil || len(waiting) == 0 {
		return nil, err
	}
	return questionsOf(waiting), nil
}

// Answer answers the waiting call whose [Question] has an ID, as OnAsk would have, and
// returns once that has taken effect. The first answer wins, and a later one gets
// [ErrUnknownQuestion]. An answer that is invalid or cannot be saved returns its error,
// and leaves the call waiting.
func (b *Book) Answer(ctx context.Context, id string, a Answer) error {
	q, err := b.claim(ctx, id)
	if err != nil {
		return err
	}
	isPrepared := false
	defer func() {
		// The claim must end even if the journal panics.
		if !isPrepared {
			b.post(unclaimRequest{q.Waiter})
		}
	}()
	answer, err := b.prepareAnswer(ctx, q, a)
	if err != nil {
		return err
	}
	isPrepared = true
	return b.settle(q.Waiter, answer)
}

// claim reserves a waiting call. If another answer has it, that may yet fail, so claim
// waits to see.
func (b *Book) claim(ctx context.Context, id string) (state.Question, error) {
	replies := make(chan state.ClaimReply, 1)
	for {
		reply, err := roundTrip(ctx, b, claimRequest{id, replies}, replies)
		if err != nil {
			return state.Question{}, err
		}
		if reply.Busy == nil {
			return reply.Question, reply.Err
		}
		if err := b.awaitClaim(ctx, reply.Busy); err != nil {
			return state.Question{}, err
		}
	}
}

// prepareAnswer validates an answer, and saves its grants if the book has a journal.
func (b *Book) prepareAnswer(ctx context.Context, q state.Question, a Answer) (*state.Answer, error) {
	grants, err := grantsToKeep(a, q.Waiter.Call, q.Waiter.Agent, q.Results, time.Now())
	if err != nil {
		return nil, err
	}
	answer := &state.Answer{Asked: judge.Strongest(q.Results), Refuses: a.refuses(), Message: a.Message, By: a.By, Grants: grants}
	if b.journal != nil && len(grants) > 0 {
		if err := b.saveAnswer(ctx, grants); err != nil {
			return nil, notSaved(err)
		}
		answer.Saved = true
	}
	return answer, nil
}

// settle ends a claim with its answer. The caller's context has no say any more.
func (b *Book) settle(w *state.Waiter, answer *state.Answer) error {
	replies := make(chan error, 1)
	refused, err := roundTrip(context.Background(), b, settleRequest{w, answer, replies}, replies)
	err = cmp.Or(err, refused)
	if err != nil && answer.Saved {
		return fmt.Errorf("%w: the grants were written, but the call was not released: %w", ErrUnknownOutcome, err)
	}
	return err
}
