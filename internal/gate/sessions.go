package gate

import (
	"cmp"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// A session is one run of an agent, with its sub-agents.
type session struct {
	kind agent.Kind
	id   string
}

// Sessions stores the checkout in which each session made its first call. Neither method may block.
type Sessions interface {
	Checkout(kind agent.Kind, session string) (first checkout.Checkout, found bool)
	KeepCheckout(kind agent.Kind, session string, first checkout.Checkout)
}

// checkoutOf returns the project and the root for a call. The project is fixed by the
// agent's first call, so that it cannot gain another one's grants by changing directory.
func (g *Gate) checkoutOf(p *agent.Payload) checkout.Checkout {
	if p.Session == "" {
		return checkout.Find(p.Dir).Nearest(p.WorkDir())
	}
	key, stored := session{p.Kind, p.Session}, g.options.Sessions
	first, isInMemory := g.firstCheckouts.get(key)
	isKnown := isInMemory
	if !isKnown && stored != nil {
		first, isKnown = stored.Checkout(p.Kind, p.Session)
	}
	if !isKnown {
		first = checkout.Find(p.Dir)
	}
	// Of two first calls at once, the one that gets here first decides for both.
	first = g.firstCheckouts.update(key, func(earlier checkout.Checkout) checkout.Checkout {
		return cmp.Or(earlier, first)
	})
	if !isInMemory && stored != nil {
		stored.KeepCheckout(p.Kind, p.Session, first)
	}
	return first.Nearest(p.WorkDir())
}
