package daemon

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/web"
)

// A problemKind is a part of the server that can be at fault while the rest goes on.
type problemKind int

const (
	bookProblem problemKind = iota
	policyProblem
	configProblem
	historyProblem
	notifyProblem
	problemKinds // how many there are
)

// maxNotices is how many lines wait for a terminal that takes no output. Later ones are dropped.
const maxNotices = 100

// status is what the page, the terminal and "grantbook status" say about the server itself.
type status struct {
	// notices go to the terminal on another goroutine, so that one which is stuck holds up no call.
	notices chan string

	mu        sync.Mutex
	page      *web.Handler // nil until it is made
	problems  [problemKinds]string
	lastHeard map[agent.Kind]time.Time
	hooked    []string
	toDo      []string
}

func newStatus() *status {
	return &status{notices: make(chan string, maxNotices), lastHeard: map[agent.Kind]time.Time{}}
}

// printNotices prints on another goroutine. The function that it returns gives the last
// lines a moment to appear.
func (s *status) printNotices(printLine func(string)) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case line := <-s.notices:
				printLine(line)
			case <-stopping:
				if len(s.notices) == 0 {
					return
				}
			}
		}
	}()
	return func() {
		close(stopping)
		select {
		case <-stopped:
		case <-time.After(time.Second):
		}
	}
}

// announce puts a line on the terminal alone.
func (s *status) announce(text string) {
	select {
	case s.notices <- safe.Text(text):
	default:
	}
}

// change runs a change under the lock, and shows the result on the page if there was one.
func (s *status) change(apply func() (changed bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !apply() || s.page == nil {
		return
	}
	heard := map[string]time.Time{}
	for _, kind := range agent.Kinds() {
		heard[string(kind)] = s.lastHeard[kind]
	}
	s.page.SetStatus(web.Status{Problem: strings.Join(s.problemList(), " "), LastHeard: heard, Hooked: s.hooked, ToDo: s.toDo})
}

func (s *status) showOn(page *web.Handler) {
	s.change(func() bool {
		s.page = page
		return true
	})
}

// heardFrom notes that an agent's hook worked. The page hears of it at most once a second.
func (s *status) heardFrom(kind agent.Kind, when time.Time) {
	s.change(func() bool {
		isNews := when.Sub(s.lastHeard[kind]).Abs() >= time.Second // The clock may have been put back.
		if isNews {
			s.lastHeard[kind] = when
		}
		return isNews
	})
}

// setProblem reports a problem, or with "" that it is over. A repeat is not reported.
func (s *status) setProblem(kind problemKind, text string) {
	s.change(func() bool {
		isNews := s.problems[kind] != text
		s.problems[kind] = text
		if isNews && text != "" {
			s.announce(text)
		}
		return isNews
	})
}

// setSetup says which agents have the hook, and what is left to do.
func (s *status) setSetup(hooked, toDo []string) {
	s.change(func() bool {
		isNews := !slices.Equal(hooked, s.hooked) || !slices.Equal(toDo, s.toDo)
		s.hooked, s.toDo = hooked, toDo
		return isNews
	})
}

func (s *status) snapshot() (problems []string, lastHeard map[agent.Kind]time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.problemList(), maps.Clone(s.lastHeard)
}

func (s *status) problemList() []string {
	return slices.DeleteFunc(slices.Clone(s.problems[:]), func(text string) bool { return text == "" })
}
