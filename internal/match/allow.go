package match

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/shell"
)

// allows reports whether every narrower of an allow certainly holds.
func (r *Rule) allows(c *call.Call, a *call.Action) bool {
	return r.allowsCommand(a.Shell) && r.allowsHosts(c) && r.allowsPaths(c, a)
}

func (r *Rule) allowsCommand(cmd *shell.Command) bool {
	if r.program == nil {
		return true
	}
	if cmd == nil || cmd.Kind != shell.Run && cmd.Kind != shell.Wrapper {
		return false
	}
	want := r.program.written
	spelledAlike := !want.Prefix && want.Text == cmd.Words[0].Text
	if !spelledAlike && (cmd.Bare == "" || !want.Matches(cmd.Bare)) {
		return false
	}
	for _, assignment := range cmd.Line.Env {
		if !slices.Contains(r.Spec.Env, assignment) {
			return false
		}
	}
	if len(r.Spec.ArgsAny) > 0 && !shell.Has(cmd.Args(), r.Spec.ArgsAny) {
		return false
	}
	return shell.Begins(cmd.Args(), r.Spec.Args, r.Spec.Exact)
}

func (r *Rule) allowsHosts(c *call.Call) bool {
	if !r.hasHost() {
		return true
	}
	for _, url := range c.URLs {
		if !r.host.Matches(url.Host) {
			return false
		}
	}
	return len(c.URLs) > 0
}

func (r *Rule) allowsPaths(c *call.Call, a *call.Action) bool {
	if !r.hasUnder() {
		return true
	}
	if r.program == nil && a.IsCommand() {
		return false // A directory alone never allows a command, which can touch any file.
	}
	for i := range a.Paths {
		if !r.under.Holds(&a.Paths[i], c.Frame) {
			return false
		}
	}
	return len(a.Paths) > 0
}
