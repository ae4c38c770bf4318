package web

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
)

// A feed follows the book on behalf of all the open pages, so that a second tab
// costs the book nothing. It runs only while it has a subscriber.
type feed struct {
	book  *grantbook.Book
	ended *endedGrants

	// lifecycle guards subscribers and stop. It is held while the followers start
	// and end, so those of two runs never overlap.
	lifecycle   sync.Mutex
	subscribers int
	stop        func()

	mu      sync.Mutex
	current snapshot
	changed chan struct{} // closed at the next update; nil while nobody waits for one
}

// A snapshot is all that the stream tells. Its slices are replaced, never changed.
type snapshot struct {
	groups      []grantbook.Group
	followers   map[string][]grantbook.Question // from followersOf
	hasInbox    bool                            // groups or inboxFault has been set in this run
	inboxFault  error
	grants      int
	hasGrants   bool // grants or grantsFault has been set in this run
	grantEvents uint64
	grantsFault error
	bookFault   error // why the journal cannot be read just now
	decisions   uint64
	status      statusJSON
}

func newFeed(b *grantbook.Book, ended *endedGrants) *feed {
	return &feed{book: b, ended: ended, current: snapshot{status: showStatus(Status{})}}
}

// latest returns the snapshot, and a channel that is closed when it changes.
func (f *feed) latest() (snapshot, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed == nil {
		f.changed = make(chan struct{})
	}
	return f.current, f.changed
}

func (f *feed) update(change func(*snapshot)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.current)
	if f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

// subscribe keeps the snapshot current until the function that it returns is called.
// The database may be nil.
func (f *feed) subscribe(database history.Reader) (unsubscribe func()) {
	f.lifecycle.Lock()
	defer f.lifecycle.Unlock()
	f.subscribers++
	if f.subscribers == 1 {
		f.stop = f.start(database)
	}
	return func() {
		f.lifecycle.Lock()
		defer f.lifecycle.Unlock()
		f.subscribers--
		if f.subscribers == 0 {
			f.stop()
		}
	}
}

func (f *feed) start(database history.Reader) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var followers sync.WaitGroup
	followers.Go(func() { f.followInbox(ctx) })
	followers.Go(func() { f.followGrants(ctx) })
	followers.Go(func() { f.followFault(ctx) })
	if database != nil {
		followers.Go(func() { f.followHistory(ctx, database) })
	}
	return func() {
		cancel()
		followers.Wait()
		f.update(func(s *snapshot) {
			s.groups, s.followers, s.hasInbox, s.inboxFault = nil, nil, false, nil
			s.grants, s.hasGrants, s.grantsFault, s.bookFault = 0, false, nil, nil
		})
	}
}

const (
	// minPause is the least time between two updates, which merges a burst of changes.
	minPause = 50 * time.Millisecond
	// pausePerGroup lengthens the pause for a large inbox, which takes long to list.
	pausePerGroup = 5 * time.Microsecond
	// pollInterval is how often the feed asks about what sends no events.
	pollInterval = 300 * time.Millisecond
)

func (f *feed) followInbox(ctx context.Context) {
	for groups, err := range f.book.Inbox(ctx) {
		followers := followersOf(ctx, f.book, groups)
		f.update(func(s *snapshot) { s.groups, s.followers, s.hasInbox, s.inboxFault = groups, followers, true, err })
		pause(ctx, minPause+time.Duration(len(groups))*pausePerGroup)
	}
}

// followGrants counts the grants and their changes. It keeps no copy of them: a
// page that shows grants asks the book again when the count of changes moves.
func (f *feed) followGrants(ctx context.Context) {
	for event, err := range f.book.Watch(ctx) {
		f.ended.add(event.Removed)
		f.update(func(s *snapshot) {
			if event.Reset {
				s.grants = 0
			}
			s.grants += len(event.Added) - len(event.Removed)
			s.grantEvents++
			s.hasGrants, s.grantsFault = true, err
		})
	}
}

// followFault asks the book whether its journal can be read. Neither Inbox nor Watch
// tells of a fault that begins after they have started.
func (f *feed) followFault(ctx context.Context) {
	var last error
	for ; ctx.Err() == nil; pause(ctx, pollInterval) {
		_, fault := f.book.Stats(ctx)
		if ctx.Err() == nil && fmt.Sprint(fault) != fmt.Sprint(last) {
			f.update(func(s *snapshot) { s.bookFault = fault })
		}
		last = fault
	}
}

// followHistory moves the count of decisions when a database has gained one.
func (f *feed) followHistory(ctx context.Context, database history.Reader) {
	var last int64
	for ; ctx.Err() == nil; pause(ctx, pollInterval) {
		newest, _ := database.Find(ctx, history.Filter{Limit: 1}) // The view of the decisions reports an error.
		if len(newest) > 0 && newest[0].Number != last {
			last = newest[0].Number
			f.update(func(s *snapshot) { s.decisions++ })
		}
	}
}

// pause waits for a time, or until the context ends.
func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
