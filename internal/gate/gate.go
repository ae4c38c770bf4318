// Package gate judges the payloads of real agents. It finds each call's project and
// root, asks a policy, decides who is to ask the human, and makes sure that one call is
// not asked about twice. A server has one Gate for its lifetime.
package gate

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/team"
)

// Options are what a Gate adds to each policy.
type Options struct {
	// Protected are absolute paths that no call may touch.
	Protected []string
	// Teams, if set, gives each project the denies and asks in its repository.
	Teams *team.Cache
	// Sessions, if set, keeps each agent's project across a restart.
	Sessions Sessions
	// OpenCommand is what the human types to see the questions.
	OpenCommand string
	// Record, if set, hears how each run of a hook ended. It must not block.
	Record func(Record)
}

// Hook is one run of an agent's hook.
type Hook struct {
	Kind    agent.Kind `json:"agent"`
	Payload []byte     `json:"-"`
	// Fault says why the hook could not read a payload, if it could not.
	Fault string `json:"fault,omitempty"`
	// Env is the hook's agent.Environment.
	Env []string `json:"env,omitempty"`
	// Name is what a supervisor calls the agent, or empty.
	Name string `json:"name,omitempty"`
	// Wait is the longest that the call may wait for the human. Zero means no limit.
	Wait time.Duration `json:"wait,omitempty"`
	// IsUnwatched says that nobody will answer this call, whoever has the page open.
	IsUnwatched bool `json:"unwatched,omitempty"`
}

// Record is how a hook's run ended.
type Record struct {
	// Key is the same for the two events of one call.
	Key     string
	Outcome grantbook.Outcome
	// Reply is what the agent was told. With no opinion, its Reason says why.
	Reply agent.Reply
}

const (
	// sessionMemory is how long an idle agent keeps its project.
	sessionMemory = 30 * 24 * time.Hour
	// eventMemory is how long a call's first event waits for the second, which usually
	// comes within a second or not at all.
	eventMemory = 10 * time.Minute
)

// Gate judges payloads. Its methods may be called from any goroutine.
type Gate struct {
	book    *grantbook.Book
	options Options
	// human has the first policy's ways to ask and to tell the human, which all later ones keep.
	human grantbook.PolicyOptions

	changing   sync.Mutex // held by SetPolicy, SetPlanMode and SetMode
	inPlanMode bool
	current    atomic.Pointer[generation]

	// firstCheckouts has the checkout in which each agent made its first call.
	firstCheckouts *memory[session, firstCheckout]
	firstEvents    *memory[agent.Fingerprint, firstEvent]
	prompts        openPrompts
}

// New returns a Gate that judges by a policy and a book. Until SetMode, it asks about
// everything, and takes it that somebody is watching.
func New(book *grantbook.Book, policy *grantbook.PolicyOptions, options Options) (*Gate, error) {
	g := &Gate{
		book:           book,
		options:        options,
		human:          grantbook.PolicyOptions{OnAsk: policy.OnAsk, Inbox: policy.Inbox, OnDecision: policy.OnDecision, Logger: policy.Logger},
		firstCheckouts: newMemory[session, firstCheckout](sessionMemory),
		firstEvents:    newMemory[agent.Fingerprint, firstEvent](eventMemory),
	}
	if err := g.SetPolicy(policy); err != nil {
		return nil, err
	}
	return g, nil
}

// ErrHandedOver is the cause with which to end a call that another server will judge.
// It is then not recorded here.
var ErrHandedOver = errors.New("another server takes over")

// WaitedTooLong is the cause with which a call ends when its time has run out.
type WaitedTooLong time.Duration

func (w WaitedTooLong) Error() string {
	return fmt.Sprintf("nobody answered within %v", time.Duration(w))
}

// ReplyTo returns the reply to a call that an error has ended.
func ReplyTo(err error) agent.Reply {
	switch {
	case errors.Is(err, errAnsweredByAgent):
		return agent.Reply{Decision: agent.NoOpinion, Reason: err.Error()}
	case errors.As(err, new(WaitedTooLong)):
		return agent.Reply{Decision: agent.Deny, Reason: "grantbook: " + err.Error() +
			", so this call was not run; go on without it, or tell the human that it needs their approval and then try again"}
	}
	return agent.Refusal(err)
}

// Judge returns the reply to a hook, and may wait for the human. If ctx ends, the reply
// is a refusal that gives its cause.
func (g *Gate) Judge(ctx context.Context, hook Hook) agent.Reply {
	p, err := agent.Parse(hook.Kind, hook.Payload)
	if hook.Fault != "" {
		err = errors.New(hook.Fault)
	}
	p.Env, p.Name = hook.Env, hook.Name
	if p.Event == agent.PostToolBatch {
		g.prompts.closeAll(p)
		return agent.Reply{Decision: agent.NoOpinion}
	}
	if hook.Wait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, hook.Wait, WaitedTooLong(hook.Wait))
		defer cancel()
	}

	r := &request{gate: g, payload: p, isUnwatched: hook.IsUnwatched}
	r.outcome = grantbook.Outcome{Agent: p.AgentName(), Call: grantbook.Call{Tool: p.Tool, Dir: p.Dir}}
	var reply agent.Reply
	if err == nil {
		reply, err = r.run(ctx)
	}
	if err != nil {
		reply = ReplyTo(err)
		r.outcome.Verdict, r.outcome.Err = grantbook.Verdict{}, err
	}
	if g.options.Record != nil && !r.wasAnswered && !errors.Is(err, ErrHandedOver) {
		g.options.Record(Record{Key: r.first.key, Outcome: r.outcome, Reply: reply})
	}
	return reply
}

// Prepare returns the policy and the call by which Judge would judge a payload.
func (g *Gate) Prepare(p *agent.Payload) (*grantbook.Policy, grantbook.Call, error) {
	policy, err := g.policyFor(g.current.Load(), p, g.checkoutOf(p), nil)
	return policy, callOf(p), err
}

func callOf(p *agent.Payload) grantbook.Call {
	return grantbook.Call{Tool: p.Tool, Arguments: p.Arguments, Dir: p.CallDir()}
}
