package daemon

import (
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/web"
)

// A problemKind is a part of the server that can be at fault while the rest goes on.
type problemKind int

const (
	policyProblem problemKind = iota
	logProblem
	problemKinds // how many there are
)

// status is what the page and the terminal say about the server itself.
type status struct {
	show   func(web.Status)
	notify func(line string)

	mu        sync.Mutex
	problems  [problemKinds]string
	lastHeard map[string]time.Time
}

// newStatus returns a status that starts from the log, so that a restart does not make a
// working hook look as if it had never run.
func newStatus(show func(web.Status), notify func(string), log history.Log) *status {
	s := &status{show: show, notify: notify, lastHeard: map[string]time.Time{}}
	for _, kind := range agent.Kinds() {
		s.lastHeard[string(kind)] = time.Time{}
	}
	for agent, when := range log.Agents() {
		kind, _, _ := strings.Cut(agent, " ")
		if _, isKind := s.lastHeard[kind]; isKind {
			s.lastHeard[kind] = when
		}
	}
	s.publish()
	return s
}

// heardFrom notes that an agent's hook works. The page hears of it at most once a second.
func (s *status) heardFrom(kind string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.lastHeard[kind]).Abs() < time.Second {
		return
	}
	s.lastHeard[kind] = time.Now()
	s.publish()
}

// setProblem reports a problem, or with "" that it is over. A repeat is not reported.
func (s *status) setProblem(kind problemKind, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text = safe.Text(text)
	if s.problems[kind] == text {
		return
	}
	s.problems[kind] = text
	s.publish()
	if text != "" {
		s.notify(text)
	}
}

// announce puts a line on the terminal alone.
func (s *status) announce(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notify(safe.Text(text))
}

func (s *status) publish() {
	problems := strings.TrimSpace(strings.Join(s.problems[:], " "))
	s.show(web.Status{Problem: problems, LastHeard: maps.Clone(s.lastHeard)})
}
