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

// Sessions stores the checkout in which each session made its first call. Neither method may
// hold up a call for long.
type Sessions interface {
	// Checkout returns the zero value for a session that is not stored.
	Checkout(kind agent.Kind, session string) (checkout.Checkout, error)
	// KeepCheckout leaves alone the checkout of a session that is stored already.
	KeepCheckout(kind agent.Kind, session string, first checkout.Checkout)
}

// A firstCheckout is where a session made its first call, as far as is known.
type firstCheckout struct {
	checkout.Checkout
	// isSure is false while the store cannot be read. It may know of an earlier call.
	isSure bool
}

// checkoutOf returns the project and the root for a call. The project is fixed by the
// agent's first call, so that it cannot gain another one's grants by changing directory.
func (g *Gate) checkoutOf(p *agent.Payload) checkout.Checkout {
	if p.Session == "" {
		return checkout.Find(p.Dir).Nearest(p.WorkDir())
	}
	key, store := session{p.Kind, p.Session}, g.options.Sessions
	known, _ := g.firstCheckouts.get(key)
	var stored, here checkout.Checkout
	var err error
	if !known.isSure && store != nil {
		stored, err = store.Checkout(p.Kind, p.Session)
	}
	if !known.isSure {
		here = checkout.Find(p.Dir)
	}
	// Of two first calls at once, the one that gets here first decides for both.
	first := g.firstCheckouts.update(key, func(earlier firstCheckout) firstCheckout {
		return firstCheckout{cmp.Or(stored, earlier.Checkout, here, known.Checkout), err == nil}
	})
	if !known.isSure && store != nil && err == nil {
		store.KeepCheckout(p.Kind, p.Session, first.Checkout)
	}
	return first.Nearest(p.WorkDir())
}
