package callsfile

import "github.com/grantbook/grantbook"

// Want is the verdict that a line expects.
type Want string

// meets has the outcomes that meet each want. An "ask" is one that a grant could settle, and
// "once" is one that no allow grant can.
var meets = map[Want][]Want{
	"allow":    {"allow"},
	"ask":      {"ask"},
	"once":     {"once"},
	"ask-once": {"once"}, // as check prints it
	"deny":     {"deny"},
	"stop":     {"ask", "once", "deny"},
	"open":     {"allow", "ask", "once"},
}

func outcomeOf(v grantbook.Verdict) Want {
	if v.OnceOnly {
		return "once"
	}
	return Want(v.Decision)
}
