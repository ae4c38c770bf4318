package daemon

import (
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/home"
)

const (
	// watchedFor is how long somebody counts as watching after their page has closed.
	watchedFor = time.Minute
	// idleFor is how long a server in the background stays with no call and no page.
	idleFor = 30 * time.Minute
)

func (s *server) isWatched(config home.Config) bool {
	return !s.config.InBackground || config.Notify != nil || time.Since(s.signIn.lastSeen()).Abs() < watchedFor
}

// refresh tells the gate of any change to the settings, or to who is watching.
func (s *server) refresh() {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	config := s.settings.reload()
	s.gate.SetMode(gate.Mode{FollowsAgent: config.Ask == home.AskLikeAgent, IsUnwatched: !s.isWatched(config)})
}

func (s *server) isIdle() bool {
	return s.config.InBackground && s.calls.quietFor() >= idleFor && time.Since(s.signIn.lastSeen()).Abs() >= idleFor
}

// activity follows the calls that are being judged.
type activity struct {
	mu      sync.Mutex
	running int
	ended   time.Time // when the last one did, or the server started
}

func (a *activity) begin() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running++
}

func (a *activity) finish() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running--
	a.ended = time.Now()
}

func (a *activity) quietFor() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running > 0 {
		return 0
	}
	return time.Since(a.ended)
}
