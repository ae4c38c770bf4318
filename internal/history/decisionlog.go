// Package history keeps a log of decisions whose size is bounded. The server and
// hooks that run without one can all write to it at once.
package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/patch"
	"github.com/grantbook/grantbook/internal/jsonx"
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
		Tool:     safe.Clip(o.Call.Tool),
		Subject:  safe.Clip(subjectOf(o.Call)),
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

// subjectKeys hold what a call is about, the most telling first. None holds a file's text.
var subjectKeys = strings.Fields(catalog.DefaultCommand + " " + catalog.DefaultURLs + " pattern " + catalog.DefaultPaths)

// subjectOf returns a call's command, URL or path, or the files of its patch.
func subjectOf(c grantbook.Call) string {
	values := map[string][]byte{}
	_ = jsonx.Members(c.Arguments, func(m jsonx.Item) error { // A malformed call needs no subject.
		name, _ := jsonx.String(m.Key)
		values[name] = m.Value
		return nil
	})
	for _, key := range subjectKeys {
		if values[key] == nil {
			continue
		}
		text, _ := jsonx.String(values[key])
		files, isPatch := patch.Files(text)
		tool, _ := catalog.LookupTool(c.Tool)
		isPatchTool := tool != nil && tool.IsPatch
		if !isPatch || !isPatchTool {
			return text
		}
		names := make([]string, len(files))
		for i, file := range files {
			names[i] = file.Path
		}
		return strings.Join(names, " ")
	}
	return ""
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
