package journal

import "sync"

// signal wakes any number of goroutines. The zero value is ready to use.
type signal struct {
	mu      sync.Mutex
	waiting chan struct{}
}

// next returns a channel that the next broadcast closes. Call it before checking
// the condition to wait for, so that no change is missed in between.
func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) broadcast() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}
