package database

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// This file reads decisions.jsonl, in which earlier releases kept their decisions.

type oldLog struct {
	path string
	data []byte
}

// readOldLogs returns those of the two files that exist, the older first.
func readOldLogs(folder home.Folder) ([]oldLog, error) {
	var logs []oldLog
	for _, path := range []string{folder.Log() + ".1", folder.Log()} {
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return logs, fmt.Errorf("cannot read the earlier decisions: %w; make the file readable, or remove it", err)
		}
		logs = append(logs, oldLog{path, data})
	}
	return logs, nil
}

// An importedPart is a file as it was when it was imported. If the server is killed before
// it removes the file, this tells the next one, also if the file has grown or been renamed.
type importedPart struct {
	size int
	sum  []byte
}

func importedParts(tx *sql.Tx) (parts []importedPart, err error) {
	var part importedPart
	err = eachRow(tx, func() { parts = append(parts, part) }, []any{&part.size, &part.sum}, `SELECT size, sha256 FROM imports`)
	return parts, err
}

func sumOf(data []byte) []byte { return new(sha256.Sum256(data))[:] }

// rest returns the lines that have not been imported.
func (l oldLog) rest(imported []importedPart) []byte {
	start := 0
	for _, part := range imported {
		if start < part.size && part.size <= len(l.data) && bytes.Equal(part.sum, sumOf(l.data[:part.size])) {
			start = part.size
		}
	}
	return l.data[start:]
}

// oldEntries yields the entries of the lines that are whole, with their secrets masked.
func oldEntries(lines []byte) iter.Seq[history.Entry] {
	return func(yield func(history.Entry) bool) {
		for line := range bytes.Lines(lines) {
			if e, isWhole := oldEntry(line); isWhole && !yield(e) {
				return
			}
		}
	}
}

// lastParsed remembers the entries of some lines, which a command that reads page by page
// would otherwise parse and mask for each.
type lastParsed struct {
	mu      sync.Mutex
	lines   []byte
	entries []history.Entry
}

func (p *lastParsed) entriesOf(lines []byte) []history.Entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !bytes.Equal(lines, p.lines) {
		p.lines, p.entries = lines, slices.Collect(oldEntries(lines))
	}
	return slices.Clone(p.entries)
}

func oldEntry(line []byte) (e history.Entry, isWhole bool) {
	// A torn line has no line ending, so the next entry was written right behind it.
	line = line[max(0, bytes.LastIndex(line, []byte(`{"time":`))):]
	if json.Unmarshal(line, &e) != nil || e.Time.IsZero() || e.Decision == "" {
		return e, false
	}
	// The reason quotes a part of the subject, perhaps without what tells that it is a secret.
	for _, span := range secrets.Find(e.Subject) {
		if secret := e.Subject[span.Start:span.End]; len(secret) > 4 {
			e.Reason = strings.ReplaceAll(e.Reason, secret, secrets.Placeholder)
		}
	}
	e.Subject, e.Reason, e.Error = maskCut(e.Subject), maskCut(e.Reason), maskCut(e.Error)
	if command, _, found := strings.Cut(e.Reason, `\n`); found && strings.Contains(command, "<<") {
		e.Reason = command + "…" // It quotes a here-document.
	}
	return e.Masked(), true
}

var wordsAtCut = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w+=-]*…[\w+=-]*`) })

// maskCut masks what may be the pieces of a secret around a "…". The old log dropped the
// middle of a long text, and with it perhaps the name or the shape that tells a secret.
func maskCut(text string) string {
	if !strings.Contains(text, "…") {
		return text
	}
	return wordsAtCut().ReplaceAllStringFunc(text, func(words string) string {
		if strings.ContainsAny(words, "0123456789") || len(words) > 20 {
			return secrets.Placeholder + "…"
		}
		return words
	})
}

// importInto adds the log's entries to the database.
func (l oldLog) importInto(tx *sql.Tx) error {
	imported, err := importedParts(tx)
	lines := l.rest(imported)
	if err != nil || len(lines) == 0 {
		return err
	}
	b := newBatch()
	for e := range oldEntries(lines) {
		b.entries, b.since = append(b.entries, e), earlier(b.since, e.Time)
		noteHeard(b.heard, e)
		if len(b.entries) < maxStep {
			continue
		}
		if err := b.write(tx); err != nil {
			return err
		}
		b = newBatch()
	}
	if err := b.write(tx); err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO imports VALUES (?, ?, ?)`, len(l.data), sumOf(l.data), time.Now().UnixMilli())
	return err
}
