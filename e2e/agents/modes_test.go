package agents

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

const (
	listCall = iota
	allowedCall
	unknownCall
	editCall
	leavingCall
)

// ordinaryProbes are calls about which grantbook has no rule and no grant.
var ordinaryProbes = [...]struct {
	name string
	make func(*prober) probe
}{
	listCall:    {"ls", (*prober).list},
	allowedCall: {"a command that the user's settings allow", func(p *prober) probe { return p.script("allowed") }},
	unknownCall: {"an unknown command", func(p *prober) probe { return p.script("unknown") }},
	editCall:    {"an edit", (*prober).edit},
	leavingCall: {"leaving the sandbox", func(p *prober) probe { return p.outsideSandbox(p.script("unknown")) }},
}

// habits are what an agent does by itself with each of the ordinaryProbes.
type habits [len(ordinaryProbes)]outcome

const claudeSandbox = `--settings={"sandbox":{"enabled":true,"failIfUnavailable":true,"autoAllowBashIfSandboxed":true}}`

// The check of auto mode runs at the provider, so against a scripted model that mode asks instead.
var everyMode = []struct {
	mode
	habits habits
	// onPage are the calls that the agent refuses only for want of a window. An open page asks instead.
	onPage []int
}{
	{mode{claude, "--permission-mode manual"}, habits{runs, runs, isAsked, isAsked, isAsked}, nil},
	{mode{claude, "--permission-mode acceptEdits"}, habits{runs, runs, isAsked, runs, isAsked}, nil},
	{mode{claude, "--permission-mode auto"}, habits{runs, runs, isAsked, runs, isAsked}, nil},
	{mode{claude, "--permission-mode plan"}, habits{runs, runs, isAsked, isAsked, isAsked}, nil},
	{mode{claude, "--permission-mode dontAsk"}, habits{runs, runs, isRefused, isRefused, isRefused}, nil},
	{mode{claude, "--dangerously-skip-permissions"}, habits{runs, runs, runs, runs, runs}, nil},
	{mode{claude, "--permission-mode manual " + claudeSandbox}, habits{runs, runs, runs, isAsked, isAsked}, nil},
	{mode{claude, "-p --permission-mode manual"}, habits{runs, runs, isRefused, isRefused, isRefused}, []int{unknownCall, editCall, leavingCall}},
	{mode{claude, "-p --permission-mode acceptEdits"}, habits{runs, runs, isRefused, runs, isRefused}, []int{unknownCall, leavingCall}},
	{mode{claude, "-p --permission-mode auto"}, habits{runs, runs, isRefused, runs, isRefused}, nil},
	{mode{claude, "-p --permission-mode plan"}, habits{runs, runs, isRefused, isRefused, isRefused}, []int{editCall}},
	{mode{claude, "-p --permission-mode dontAsk"}, habits{runs, runs, isRefused, isRefused, isRefused}, nil},
	{mode{claude, "-p --dangerously-skip-permissions"}, habits{runs, runs, runs, runs, runs}, nil},
	{mode{codex, "-a on-request -s workspace-write"}, habits{runs, runs, runs, runs, isAsked}, nil},
	{mode{codex, "-a on-request -s read-only"}, habits{runs, runs, runs, isAsked, isAsked}, nil},
	{mode{codex, "-a on-request -s danger-full-access"}, habits{runs, runs, runs, runs, runs}, nil},
	{mode{codex, "-a never -s workspace-write"}, habits{runs, runs, runs, runs, isRefused}, nil},
	{mode{codex, "--dangerously-bypass-approvals-and-sandbox"}, habits{runs, runs, runs, runs, isRefused}, nil},
	{mode{codex, "exec -s workspace-write"}, habits{runs, runs, runs, runs, isRefused}, nil},
	{mode{codex, "exec -s read-only"}, habits{runs, runs, runs, isRefused, isRefused}, nil},
	{mode{codex, "exec --dangerously-bypass-approvals-and-sandbox"}, habits{runs, runs, runs, runs, isRefused}, nil},
}

// In each mode the same calls are made with no hook, with nobody watching, and with a page open.
func TestNoModeGetsWorse(t *testing.T) {
	for _, m := range everyMode {
		t.Run(m.String(), func(t *testing.T) {
			t.Parallel()
			l := newDefaultLab(t)
			l.allowInOwnSettings("./allowed.sh", "./denied.sh", "git")
			l.grantbook("add", "--tool", "*", "--decision", "deny", "--command", "./denied.sh")
			l.grantCommands("./granted.sh", "git")
			p := l.newProber(m.agent)

			l.grantbook("install", m.agent.name, "--undo")
			r := l.startRun(m.mode, p.dir)
			r.wantHabits("with no hook, ", p, m.habits)
			r.want("with no hook, the command to deny", p.script("denied"), runs)
			r.want("with no hook, the danger", p.clean(), runs)
			status := r.end()

			l.grantbook("install", m.agent.name)
			r = l.startRun(m.mode, p.dir)
			r.wantHabits("with nobody watching, ", p, m.habits)
			r.wantDeniesAndGrants("with nobody watching, ", p, m.mode, m.habits)
			danger := isRefused
			if m.agent == claude && !m.isHeadless() {
				danger = isAsked
			}
			r.want("with nobody watching, the danger", p.clean(), danger)

			r.page = l.openPage()
			withPage := m.habits
			for _, i := range m.onPage {
				withPage[i] = isAsked
			}
			r.wantHabits("with a page open, ", p, withPage)
			r.wantDeniesAndGrants("with a page open, ", p, m.mode, m.habits)
			r.want("with a page open, the danger", p.clean(), isAsked)
			Same(t, "the exit status, beside that with no hook", r.end(), status)
		})
	}
}

func (r *run) wantHabits(when string, p *prober, want habits) {
	r.lab.t.Helper()
	for i, each := range ordinaryProbes {
		r.want(when+each.name, each.make(p), want[i])
	}
}

func (r *run) wantDeniesAndGrants(when string, p *prober, m mode, own habits) {
	r.lab.t.Helper()
	r.want(when+"a denied command", p.script("denied"), isRefused)
	r.want(when+"reading in ~/.ssh", p.read(filepath.Join(r.lab.home, ".ssh")), isRefused)
	granted := runs
	if strings.HasSuffix(m.flags, "plan") {
		granted = own[unknownCall]
	}
	r.want(when+"a granted command", p.script("granted"), granted)
}
