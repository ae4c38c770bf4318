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
	mode     Mode
	// inForce ends when the generation is replaced. Its waiting calls then start over.
	inForce context.Context
	retire  context.CancelFunc
}

var errSettingsChanged = errors.New("the settings changed, so the call is judged again")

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
	next := generation{settings: settings, project: policy.Project, roots: maps.Clone(policy.Roots), parent: parent}
	if old != nil {
		next.mode = old.mode
	}
	g.putInForce(next)
	return nil
}

// SetMode changes who asks the human, also for the calls that are waiting.
func (g *Gate) SetMode(mode Mode) {
	g.changing.Lock()
	defer g.changing.Unlock()
	if next := *g.current.Load(); next.mode != mode {
		next.mode = mode
		g.putInForce(next)
	}
}

func (g *Gate) putInForce(next generation) {
	next.inForce, next.retire = context.WithCancel(context.Background())
	if old := g.current.Swap(&next); old != nil {
		old.retire()
	}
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

func (gen *generation) projectOf(worktree checkout.Checkout) string {
	return cmp.Or(gen.project, worktree.Project)
}

// policyFor returns the policy of a payload's agent in one checkout. A root that the policy
// gives to particular tools stays, because it says where their server measures paths from.
func (g *Gate) policyFor(gen *generation, p *agent.Payload, worktree checkout.Checkout, onDecision func(grantbook.Outcome)) (_ *grantbook.Policy, err error) {
	child := &grantbook.ChildOptions{
		Agent: p.AgentName(), Roots: map[string]string{}, Project: gen.projectOf(worktree), OnDecision: onDecision,
		Env: append([]string{}, p.Env...), // With nil, the server's own would count.
	}
	maps.Copy(child.Roots, gen.roots)
	child.Roots[""] = worktree.Root
	if g.options.Teams == nil {
		return gen.parent.NewChild(child)
	}
	if child.Rules, err = g.options.Teams.Rules(worktree.Project); err != nil {
		return nil, err
	}
	parent, err := g.withVisitedTeam(gen.parent, p.WorkDir(), worktree)
	if err != nil {
		return nil, err
	}
	return parent.NewChild(child)
}

// withVisitedTeam adds the team's rules of the checkout in which a call runs, if that is of another
// project than the agent's own. An agent gains no grants there, but it keeps to that team's denies.
func (g *Gate) withVisitedTeam(policy *grantbook.Policy, workDir string, own checkout.Checkout) (*grantbook.Policy, error) {
	visited := own
	if workDir != own.Root {
		visited = checkout.Find(workDir)
	}
	if visited.Project == own.Project {
		return policy, nil
	}
	rules, err := g.options.Teams.Rules(visited.Project)
	if err != nil || len(rules) == 0 {
		return policy, err
	}
	return policy.NewChild(&grantbook.ChildOptions{Roots: map[string]string{"": visited.Root}, Project: visited.Project, Rules: rules})
}
