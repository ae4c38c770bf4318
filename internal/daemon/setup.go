package daemon

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/checkup"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/home"
)

const (
	// checkupInterval is how often an open page hears what is left to set up.
	checkupInterval = 5 * time.Second
	maxProjects     = 20
)

// setup tells the page what "grantbook status" would find in the files. The server has neither
// a working directory nor the user's environment, so it goes by those of the latest calls.
type setup struct {
	dir    home.Folder
	book   *grantbook.Book
	status *status

	mu       sync.Mutex
	projects []string
	envs     map[agent.Kind][]string
}

func newSetup(dir home.Folder, book *grantbook.Book, status *status) *setup {
	return &setup{dir: dir, book: book, status: status, envs: map[agent.Kind][]string{}}
}

func (s *setup) noteEnvironment(hook gate.Hook) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.envs[hook.Kind] = hook.Env
}

func (s *setup) noteProject(project string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if project != "" && !slices.Contains(s.projects, project) {
		s.projects = append([]string{project}, s.projects[:min(len(s.projects), maxProjects-1)]...)
	}
}

// follow looks once, and then again and again while a page is open.
func (s *setup) follow(ctx context.Context, pageSeen func() time.Time) {
	s.look(ctx)
	looked := time.Now()
	every(ctx, func() {
		if pageSeen().After(looked) && time.Since(looked) >= checkupInterval {
			s.look(ctx)
			looked = time.Now()
		}
	})
}

func (s *setup) look(ctx context.Context) {
	s.mu.Lock()
	projects, env := s.projects, os.Environ()
	for _, kind := range agent.Kinds() {
		env = append(env, s.envs[kind]...)
	}
	s.mu.Unlock()
	grants, _ := s.book.List(ctx) // A book that cannot be read has a banner of its own.
	found := checkup.OfSetup(s.dir, agent.Getenv(env), projects, grants)
	var hooked []string
	for _, a := range found.Agents {
		if a.IsInstalled {
			hooked = append(hooked, string(a.Kind))
		}
	}
	s.status.setSetup(hooked, slices.Concat(found.Problems, found.Hints))
}
