package gate

import (
	"context"
	"errors"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// A generation is the Policy for one set of a file's settings. Its rules can change,
// but any other change needs a new generation.
type generation struct {
	settings grantbook.PolicyOptions // the file's, without its rules
	parent   *grantbook.Policy
	// inForce ends when the generation is replaced. Its waiting calls then start over.
	inForce context.Context
	retire  context.CancelFunc
}

var errPolicyReplaced = errors.New("the policy's settings changed, so the call is judged again")

// SetPolicy puts a policy file's content in force, also for the calls that are waiting.
// With an error, nothing has changed.
func (g *Gate) SetPolicy(file *grantbook.PolicyOptions) error {
	g.changing.Lock()
	defer g.changing.Unlock()
	settings := *file
	settings.Rules = nil
	old := g.current.Load()
	if old != nil && reflect.DeepEqual(old.settings, settings) {
		return old.parent.SetRules(file.Rules...)
	}

	opts := *file
	// Each call brings its own project and root. With none here, the rules' relative
	// paths are measured from that root alone.
	opts.Project, opts.Roots = "", nil
	opts.Protected = slices.Concat(file.Protected, g.options.Protected, thisProgram())
	opts.Inbox, opts.OnAsk, opts.OnDecision = g.options.Inbox, g.options.OnAsk, g.options.OnDecision
	parent, err := grantbook.NewPolicy(g.book, &opts)
	if err != nil {
		return err
	}
	inForce, retire := context.WithCancel(context.Background())
	g.current.Store(&generation{settings: settings, parent: parent, inForce: inForce, retire: retire})
	if old != nil {
		old.retire()
	}
	return nil
}

// thisProgram returns the path of the running program, if the system can tell. It is the
// agents' hook too, so an agent that replaced it would decide its own calls.
func thisProgram() []string {
	path, err := os.Executable()
	if err != nil {
		return nil
	}
	return []string{path}
}

// prepare returns a payload's call, and its agent's policy in one checkout. A root that the
// file gives to particular tools stays, because it says where their server measures paths from.
func (gen *generation) prepare(p *agent.Payload, worktree checkout.Checkout) (*grantbook.Policy, grantbook.Call, error) {
	roots := map[string]string{}
	maps.Copy(roots, gen.settings.Roots)
	roots[""] = worktree.Root
	env := append([]string{}, p.Env...) // With nil, the server's own would count.
	policy, err := gen.parent.NewChild(&grantbook.ChildOptions{Agent: p.AgentName(), Roots: roots, Project: worktree.Project, Env: env})
	return policy, grantbook.Call{Tool: p.Tool, Arguments: p.Arguments, Dir: p.CallDir()}, err
}
