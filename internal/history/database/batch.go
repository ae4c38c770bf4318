package database

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/safe"
)

// maxQueued bounds the entries, and the sessions, that wait to be written.
const maxQueued = 10_000

// A batch is what one transaction writes.
type batch struct {
	entries  []history.Entry
	sessions map[sessionKey]Session
	heard    map[string]time.Time
	// uses are those of grants whose entries were dropped. since is the time of the earliest
	// use that would be known, if that is before the database was made.
	uses    map[string]history.Use
	since   time.Time
	dropped int
}

type sessionKey struct{ kind, id string }

func newBatch() *batch {
	return &batch{sessions: map[sessionKey]Session{}, heard: map[string]time.Time{}, uses: map[string]history.Use{}}
}

func (b *batch) isEmpty() bool {
	return len(b.entries)+len(b.sessions)+len(b.heard)+len(b.uses) == 0 && b.since.IsZero()
}

// addEntry drops the oldest entry if there are too many. Its grants still count as used.
func (b *batch) addEntry(e history.Entry) {
	if len(b.entries) >= maxQueued {
		countUses(b.uses, b.entries[0], nil)
		b.entries = b.entries[1:]
		b.dropped++
	}
	b.entries = append(b.entries, e)
}

func (b *batch) addSession(key sessionKey, s Session) {
	if _, isKnown := b.sessions[key]; !isKnown && len(b.sessions) < maxQueued {
		b.sessions[key] = s
	}
}

// add adds all that a later batch has.
func (b *batch) add(later *batch) {
	for _, e := range later.entries {
		b.addEntry(e)
	}
	for key, s := range later.sessions {
		b.addSession(key, s)
	}
	for kind, last := range later.heard {
		b.heard[kind] = last
	}
	for id, use := range later.uses {
		b.uses[id] = b.uses[id].Add(use)
	}
	b.since, b.dropped = earlier(b.since, later.since), b.dropped+later.dropped
}

// countUses counts the grants of an entry, apart from those that were counted for its call.
func countUses(uses map[string]history.Use, e history.Entry, counted []string) {
	for _, id := range e.Grants {
		if !slices.Contains(counted, id) {
			uses[id] = uses[id].Add(history.Use{Last: e.Time, Count: 1})
		}
	}
}

func noteHeard(heard map[string]time.Time, e history.Entry) {
	if kind, _ := history.AgentNames(e.Agent); e.Time.After(heard[kind]) {
		heard[kind] = e.Time
	}
}

// write leaves the batch as it is, so that it can be written again after a failure.
func (b *batch) write(tx *sql.Tx) error {
	newUses, err := writeEntries(tx, b.entries)
	exec := func(statement string, args ...any) {
		if err == nil {
			_, err = tx.Exec(statement, args...)
		}
	}
	for _, uses := range []map[string]history.Use{b.uses, newUses} {
		for id, use := range uses {
			exec(`INSERT INTO grant_uses VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET last = max(last, ?2), count = count + ?3`,
				id, use.Last.UnixMilli(), use.Count)
		}
	}
	for key, s := range b.sessions {
		exec(`INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET last = ?5`,
			key.kind, key.id, s.Project, s.Root, time.Now().UnixMilli())
	}
	for kind, last := range b.heard {
		// A time in the future is from a clock that was wrong, and would hide a hook that is off.
		exec(`INSERT INTO heard VALUES (?1, ?2) ON CONFLICT DO UPDATE SET last = iif(last > ?3, ?2, max(last, ?2))`,
			kind, last.UnixMilli(), time.Now().UnixMilli())
	}
	if !b.since.IsZero() {
		exec(`UPDATE totals SET since = min(since, ?)`, b.since.UnixMilli())
	}
	return err
}

// writeEntries returns the uses of grants that the entries add.
func writeEntries(tx *sql.Tx, entries []history.Entry) (map[string]history.Use, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	// The transaction closes its statements.
	remove, err := tx.Prepare(`DELETE FROM entries WHERE key = ? RETURNING json`)
	if err != nil {
		return nil, err
	}
	insert, err := tx.Prepare(`INSERT INTO entries VALUES (NULL, nullif(?, ''), ?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return nil, err
	}
	uses := map[string]history.Use{}
	for _, e := range entries {
		counted, err := removeEarlier(remove, e.Key)
		if err != nil {
			return nil, err
		}
		e.Number = 0
		line, err := safe.Marshal(e)
		if err != nil {
			return nil, err
		}
		program, session := history.AgentNames(e.Agent)
		if _, err := insert.Exec(e.Key, e.Time.UnixMilli(), program, session, e.Project, string(e.Decision), string(line)); err != nil {
			return nil, err
		}
		countUses(uses, e, counted)
	}
	return uses, nil
}

// removeEarlier removes the entry that has a key, if any, and returns its grants.
func removeEarlier(remove *sql.Stmt, key string) ([]string, error) {
	if key == "" {
		return nil, nil
	}
	var line []byte
	if err := remove.QueryRow(key).Scan(&line); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var e history.Entry
	if json.Unmarshal(line, &e) != nil {
		return nil, errUnreadable
	}
	return e.Grants, nil
}
