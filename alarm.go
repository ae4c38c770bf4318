package grantbook

import "time"

// An alarm calls ring at the time that it was last set to. The actor uses it to
// send itself a request, so that its loop is one plain receive and no select.
type alarm struct {
	ring  func()
	due   time.Time
	timer *time.Timer
}

// set moves the alarm to a time. The zero time switches it off.
func (a *alarm) set(due time.Time) {
	if due.Equal(a.due) {
		return
	}
	a.stop()
	if !due.IsZero() {
		a.due = due
		a.timer = time.AfterFunc(time.Until(due), a.ring)
	}
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
	a.due, a.timer = time.Time{}, nil
}
