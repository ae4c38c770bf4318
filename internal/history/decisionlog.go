package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// DefaultLimit is the size of a file at which the log starts a new one.
const DefaultLimit = 4 << 20

// Log is a file of JSON Lines. When it reaches Limit, it replaces the file whose name
// ends in ".1", so the two hold little more than twice that.
type Log struct {
	Path  string
	Limit int64
}

// entry is one line of the log.
type entry struct {
	Time     time.Time          `json:"time"`
	Agent    string             `json:"agent"`
	Project  string             `json:"project"`
	Dir      string             `json:"dir,omitempty"`
	Tool     string             `json:"tool"`
	Subject  string             `json:"subject,omitempty"`
	Decision grantbook.Decision `json:"decision"`
	Source   grantbook.Source   `json:"source,omitempty"`
	Reason   string             `json:"reason,omitempty"`
	Error    string             `json:"error,omitempty"`
	Grants   []string           `json:"grants,omitempty"`
	By       string             `json:"by,omitempty"`
	WaitedMS int64              `json:"waited_ms,omitempty"`
}

func entryOf(o grantbook.Outcome) entry {
	const maxGrants = 32
	e := entry{
		Time:     time.Now().UTC().Truncate(time.Millisecond),
		Agent:    o.Agent,
		Project:  safe.Clip(o.Project),
		Dir:      safe.Clip(o.Call.Dir),
		Tool:     safe.Clip(o.Call.Tool),
		Subject:  safe.Clip(o.About.Subject),
		Decision: grantbook.Deny,
		Grants:   o.GrantIDs[:min(len(o.GrantIDs), maxGrants)],
		By:       safe.Clip(o.By),
		WaitedMS: o.Waited.Milliseconds(),
	}
	switch {
	case errors.Is(o.Err, context.Canceled):
		e.Error = "withdrawn before it was answered"
	case o.Err != nil:
		e.Error = safe.Clip(o.Err.Error())
	default:
		e.Decision, e.Source, e.Reason = o.Verdict.Decision, o.Verdict.Source, safe.Clip(o.Verdict.String())
	}
	return e
}

// Record appends a decision. It opens the file each time, so that it follows another
// process that starts a new one, and a person who removes it.
func (l Log) Record(o grantbook.Outcome) error {
	line, err := safe.Marshal(entryOf(o))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, writeErr := file.Write(append(line, '\n'))
	if err := errors.Join(writeErr, file.Close()); err != nil {
		return err
	}
	if !l.isFull() {
		return nil
	}
	return l.rotate()
}

func (l Log) isFull() bool {
	info, err := os.Stat(l.Path)
	return err == nil && info.Size() >= l.Limit
}

// rotate moves a full file aside. Without the lock, two writers could both do so, and
// the second would replace the full file with an almost empty one.
func (l Log) rotate() error {
	lock := flock.New(l.Path + ".lock")
	defer func() { _ = lock.Close() }() // Closing the file releases the lock, whatever is returned.
	locked, err := lock.TryLock()
	if !locked || !l.isFull() {
		return err
	}
	return os.Rename(l.Path, l.olderPath())
}

// Agents yields the agent and the time of each decision in the log, the oldest first.
// It skips what it cannot read.
func (l Log) Agents() iter.Seq2[string, time.Time] {
	return func(yield func(string, time.Time) bool) {
		for _, path := range []string{l.olderPath(), l.Path} {
			data, _ := os.ReadFile(path)
			for line := range bytes.Lines(data) {
				var e entry
				err := json.Unmarshal(line, &e)
				if err == nil && !yield(e.Agent, e.Time) {
					return
				}
			}
		}
	}
}

func (l Log) olderPath() string { return l.Path + ".1" }
