package gate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/claudeimport"
	"github.com/grantbook/grantbook/internal/agent/codexrules"
)

// This file decides who asks the human. Installing grantbook must never make an agent worse,
// so by default it adds no ordinary question, and only gathers those that the agent would ask:
//
//	The call                                   Somebody is watching   Nobody is
//	has no rule or grant, at the first event   no opinion             no opinion
//	the same, and the agent would now prompt   the page               no opinion
//	is asked by the floor, a guard or a rule   the page               the agent's prompt, or a refusal
//
// Where grantbook asks about everything, each call with no rule or grant is in the last row.

// Mode says who asks the human.
type Mode struct {
	// FollowsAgent says that the agent's own rules decide which ordinary calls are questions.
	FollowsAgent bool
	// IsUnwatched says that nobody would see a question on the page.
	IsUnwatched bool
}

func leftToAgent(why string) agent.Reply { return agent.Reply{Decision: agent.NoOpinion, Reason: why} }

// replyWithoutAsking settles a call that is not denied, unless the policy is to decide it.
func (r *request) replyWithoutAsking(ctx context.Context, v grantbook.Verdict) (reply agent.Reply, isSettled bool) {
	switch {
	case r.payload.IsGuest:
		return leftToAgent("only denies hold for this agent"), true
	case r.payload.IsSettledByAgent():
		return leftToAgent("the agent settles it by a rule or a dialog of its own"), true
	case r.wasAnswered:
		return agent.Reply{Decision: agent.Allow}, true
	case v.Allowed():
		why := r.whyNoGrantAllows(ctx)
		return leftToAgent(why), why != ""
	}

	mode, program := r.generation.mode, r.payload.Kind.Program()
	hasNoRule := v.Source == grantbook.SourceDefault
	isWatched := !mode.IsUnwatched && !r.isUnwatched
	isAgentsChoice := hasNoRule && mode.FollowsAgent && !program.HasNoPromptEvent
	switch {
	case isAgentsChoice && !r.isPrompt():
		r.first.wasLeftToAgent = true
		return leftToAgent("no rule or grant covers it, so the agent's own rules decide"), true
	case isAgentsChoice && !isWatched:
		return leftToAgent("nobody is watching the page, so the agent asks by itself"), true
	case hasNoRule && r.isBookkeeping(ctx):
		return leftToAgent("it is the agent's own bookkeeping"), true
	case isWatched:
		return agent.Reply{}, false
	}

	reason, open := "grantbook: "+v.String(), "`"+r.gate.options.OpenCommand+"`"
	if program.CanPrompt {
		return agent.Reply{Decision: agent.Prompt, Reason: reason + " (to answer all your agents on one page, run " + open + ")"}, true
	}
	return agent.Reply{Decision: agent.Deny, Reason: reason + "; nobody is watching for questions, so it was not run; " +
		"go on without it, or ask the human to run " + open + " and then try again"}, true
}

// whyNoGrantAllows says why an allow must be kept from the agent, or returns "". The
// agent would take it for the human's leave to pass a limit that the human has set.
func (r *request) whyNoGrantAllows(ctx context.Context) string {
	reading := grantbook.Rule{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Reads}
	if r.payload.IsPlanning() && !r.passes(ctx, grantbook.ChildOptions{Only: []grantbook.Rule{reading}}) {
		return "the agent is in plan mode, where a grant allows nothing but a read"
	}
	if !r.isPrompt() {
		return ""
	}
	// Claude Code skips an ordinary prompt for a call that was allowed at its first event, unless
	// that leaves the sandbox. So if it prompts all the same, one of its own rules says so.
	wasAllowedAtFirst := !r.first.wasLeftToAgent && !r.hasWaited
	isByOwnRule := r.payload.Kind.Program().AllowSkipsPrompt && wasAllowedAtFirst && !r.payload.LeavesSandbox()
	if isByOwnRule || r.isAlwaysPrompted(ctx) {
		return "the agent's own settings ask about it, and no grant answers that"
	}
	return ""
}

// ownAsks reads from an agent's own settings the calls for which it always prompts.
var ownAsks = map[agent.Kind]func(userFolder string, projectDirs ...string) []grantbook.Rule{
	agent.Claude: claudeimport.AlwaysPrompted,
	agent.Codex:  codexrules.AlwaysPrompted,
}

// isAlwaysPrompted reports whether one of the agent's own rules to ask may cover the call.
func (r *request) isAlwaysPrompted(ctx context.Context) bool {
	readAsks := ownAsks[r.payload.Kind]
	if readAsks == nil {
		return false
	}
	home, _ := os.UserHomeDir() // The policy could not have been made without it.
	folder := r.payload.Kind.Program().Install.Folder
	userFolder := cmp.Or(agent.MovedFolders(agent.Getenv(r.payload.Env))[folder], filepath.Join(home, folder))
	rules := readAsks(userFolder, r.worktree.Project, r.worktree.Root, r.payload.Dir)
	for i := range rules {
		rules[i].Decision = grantbook.Deny // A grant would settle an ask.
	}
	return rules != nil && !r.passes(ctx, grantbook.ChildOptions{Rules: rules})
}

// isBookkeeping reports whether the call touches nothing but what belongs to the agent's own run.
func (r *request) isBookkeeping(ctx context.Context) bool {
	if r.payload.IsBookkeeping() {
		return true
	}
	own := r.payload.OwnFolders()
	// A command that touches no file, such as "node --version", is no bookkeeping, but it stays
	// within any folder. So it is told apart by also staying within /dev/null, which holds nothing.
	return len(own) > 0 && r.staysWithin(ctx, own...) && !r.staysWithin(ctx, "/dev/null")
}

// staysWithin reports whether the call only reads and edits, and only in some folders.
func (r *request) staysWithin(ctx context.Context, folders ...string) bool {
	var only []grantbook.Rule
	for _, folder := range folders {
		only = append(only, grantbook.Rule{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Edits, Under: filepath.ToSlash(folder)})
	}
	return r.passes(ctx, grantbook.ChildOptions{Only: only})
}

// passes reports whether the call is surely within some further limits.
func (r *request) passes(ctx context.Context, limits grantbook.ChildOptions) bool {
	limited, err := r.policy.NewChild(&limits)
	if err != nil {
		return false
	}
	v, err := limited.Evaluate(ctx, r.call)
	return err == nil && v.Decision != grantbook.Deny && !v.OnceOnly
}
