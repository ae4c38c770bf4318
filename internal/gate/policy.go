package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// A generation is the Policy for one set of settings. Its rules can change,
// but any other change needs a new generation.
type generation struct {
	// settings is the policy without its rules. As text, it shares no memory with the caller.
	settings string
	project  string
	roots    map[string]string
	parent   *grantbook.Policy
	// inForce ends when the generation is replaced. Its waiting calls then start over.
	inForce context.Context
	retire  context.CancelFunc
}

var errPolicyReplaced = errors.New("the policy's settings changed, so the call is judged again")

// SetPolicy puts a policy's rules and settings in force, also for the calls that are
// waiting. With an error, nothing has changed.
func (g *Gate) SetPolicy(policy *grantbook.PolicyOptions) error {
	g.changing.Lock()
	defer g.changing.Unlock()
	opts := *policy
	opts.Rules, opts.OnAsk, opts.Inbox, opts.OnDecision, opts.Logger, opts.OnGrant = nil, nil, false, nil, nil, nil
	settings := fmt.Sprintf("%#v", opts)
	old := g.current.Load()
	if old != nil && old.settings == settings {
		return old.parent.SetRules(policy.Rules...)
	}

	opts.Rules = policy.Rules
	// Each call brings its own project and root. With none here, the rules' relative
	// paths are measured from that root alone.
	opts.Project, opts.Roots = "", nil
	opts.Protected = slices.Concat(policy.Protected, g.options.Protected, thisProgram())
	opts.OnAsk, opts.Inbox, opts.OnDecision, opts.Logger = g.human.OnAsk, g.human.Inbox, g.human.OnDecision, g.human.Logger
	parent, err := grantbook.NewPolicy(g.book, &opts)
	if err == nil && g.inPlanMode {
		err = parent.SetPlanMode(true)
	}
	if err != nil {
		return err
	}
	next := &generation{settings: settings, project: policy.Project, roots: maps.Clone(policy.Roots), parent: parent}
	next.inForce, next.retire = context.WithCancel(context.Background())
	g.current.Store(next)
	if old != nil {
		old.retire()
	}
	return nil
}

// SetPlanMode switches plan mode for this policy and for any that replaces it.
func (g *Gate) SetPlanMode(on bool) error {
	g.changing.Lock()
	defer g.changing.Unlock()
	g.inPlanMode = on
	return g.current.Load().parent.SetPlanMode(on)
}

// thisProgram returns the path of the running program, if the system can tell. An agent
// that replaced it would decide its own calls.
func thisProgram() []string {
	path, err := os.Executable()
	if err != nil {
		return nil
	}
	return []string{path}
}

// prepare returns a payload's call, and its agent's policy in one checkout. A root that the
// policy gives to particular tools stays, because it says where their server measures paths from.
func (gen *generation) prepare(p *agent.Payload, worktree checkout.Checkout) (*grantbook.Policy, grantbook.Call, error) {
	roots := map[string]string{}
	maps.Copy(roots, gen.roots)
	roots[""] = worktree.Root
	project := cmp.Or(gen.project, worktree.Project)
	env := append([]string{}, p.Env...) // With nil, the server's own would count.
	policy, err := gen.parent.NewChild(&grantbook.ChildOptions{Agent: p.AgentName(), Roots: roots, Project: project, Env: env})
	return policy, grantbook.Call{Tool: p.Tool, Arguments: p.Arguments, Dir: p.CallDir()}, err
}
