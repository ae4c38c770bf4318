package database

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
)

// Reader reads a folder's history, with or without a server. It creates nothing, and holds
// nothing open. It counts in a decisions.jsonl that no server has imported yet.
type Reader struct {
	folder home.Folder
	parsed *lastParsed
}

// ReadOnly returns a Reader. The folder need not exist.
func ReadOnly(folder home.Folder) Reader { return Reader{folder, &lastParsed{}} }

// read runs a query on the database, if there is one. It returns the entries that are yet to
// be imported, with the numbers that they will get.
func (r Reader) read(ctx context.Context, query func(*sql.Tx) error) ([]history.Entry, error) {
	// The files come first. If one is imported and removed meanwhile, the database says so.
	logs, err := readOldLogs(r.folder)
	if err != nil {
		return nil, err
	}
	var imported []importedPart
	var last int64
	err = view(ctx, r.folder.History(), lockWait, func(tx *sql.Tx) (err error) {
		if len(logs) > 0 {
			if imported, err = importedParts(tx); err != nil {
				return err
			}
			if last, err = lastNumber(tx); err != nil {
				return err
			}
		}
		return query(tx)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the history in %w", explain(r.folder.History(), err))
	}
	var lines []byte
	for _, log := range logs {
		lines = slices.Concat(lines, log.rest(imported), []byte("\n"))
	}
	entries := r.parsed.entriesOf(lines)
	for i := range entries {
		entries[i].Number = last + 1 + int64(i)
	}
	return entries, nil
}

func lastNumber(tx *sql.Tx) (last int64, err error) {
	err = tx.QueryRow(`SELECT coalesce(max(seq), 0) FROM sqlite_sequence`).Scan(&last)
	return last, err
}

// Find implements [history.Reader].
func (r Reader) Find(ctx context.Context, f history.Filter) ([]history.Entry, error) {
	var found []history.Entry
	notImported, err := r.read(ctx, func(tx *sql.Tx) (err error) {
		found, err = find(ctx, tx, f)
		return err
	})
	found = append(found, notImported...)
	slices.SortFunc(found, func(a, b history.Entry) int { return cmp.Compare(a.Number, b.Number) })
	return f.Page(slices.CompactFunc(found, func(a, b history.Entry) bool { return a.Number == b.Number })), err
}

// find returns entries among which the filter's page is, in no order and perhaps repeated.
func find(ctx context.Context, tx *sql.Tx, f history.Filter) ([]history.Entry, error) {
	if err := narrowNumbers(tx, &f); err != nil {
		return nil, err
	}
	if f.Grant == "" {
		return findPage(ctx, tx, f)
	}
	var ids []string
	var id string
	err := eachRow(tx, func() { ids = append(ids, id) }, []any{&id},
		`SELECT grant_id FROM grant_uses WHERE grant_id >= ?1 AND grant_id < ?1 || char(0x10ffff)`, f.Grant)
	var found []history.Entry
	for i := 0; i < len(ids) && err == nil; i++ {
		var page []history.Entry
		f.Grant = ids[i]
		page, err = findPage(ctx, tx, f)
		found = append(found, page...)
	}
	return found, err
}

// narrowNumbers sets After and Before, as close together as the filter's times allow.
func narrowNumbers(tx *sql.Tx, f *history.Filter) error {
	f.Before = cmp.Or(f.Before, math.MaxInt64)
	var first int64
	if !f.Since.IsZero() {
		err := tx.QueryRow(`SELECT coalesce(min(first), ?) FROM blocks WHERE latest >= ?`, f.Before, f.Since.UnixMilli()).Scan(&first)
		if err != nil {
			return err
		}
		f.After = max(f.After, first-1)
	}
	if !f.Until.IsZero() {
		err := tx.QueryRow(`SELECT coalesce(max(first), 0) FROM blocks WHERE earliest <= ?`, f.Until.UnixMilli()).Scan(&first)
		if err != nil {
			return err
		}
		f.Before = min(f.Before, first+blockSize)
	}
	return nil
}

// findPage returns the page of a filter whose Grant is a whole ID. The query only proposes
// entries, and the filter decides.
func findPage(ctx context.Context, tx *sql.Tx, f history.Filter) ([]history.Entry, error) {
	query, args := queryOf(f)
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // Err has any error.
	var page []history.Entry
	for len(page) < f.PageSize() && rows.Next() {
		var e history.Entry
		var line sql.RawBytes
		if err := rows.Scan(&e.Number, &e.Key, &line); err != nil {
			return nil, err
		}
		if json.Unmarshal(line, &e) != nil {
			return nil, errUnreadable
		}
		if f.Passes(&e) {
			page = append(page, e)
		}
	}
	return page, rows.Err()
}

func queryOf(f history.Filter) (query string, args []any) {
	var conditions []string
	where := func(condition string, arg any) {
		conditions, args = append(conditions, condition), append(args, arg)
	}
	// SQLite has no statistics to choose by. So the filters stand here in the order of how
	// many entries they usually pass, and the last one's index is used.
	from := "entries"
	by := func(column, value string) {
		where(column+" = ?", value)
		from = "entries INDEXED BY entries_by_" + column
	}
	program, session := history.AgentNames(f.Agent)
	isRare := f.Decision == history.Deny || f.Decision == history.Ask
	if f.Decision != "" && !isRare {
		by("decision", string(f.Decision))
	}
	if f.Agent != "" && f.Agent == program {
		by("program", program)
	}
	if f.Project != "" {
		by("project", f.Project)
	}
	if isRare {
		by("decision", string(f.Decision))
	}
	if f.Agent != program {
		by("session", session)
	}
	if f.Grant != "" {
		where("grant_id = ?", f.Grant)
		from = "entry_grants CROSS JOIN entries USING (number)"
	}

	where("number > ?", f.After)
	where("number < ?", f.Before)
	if !f.Since.IsZero() {
		where("time >= ?", f.Since.UnixMilli())
	}
	if !f.Until.IsZero() {
		where("time <= ?", f.Until.UnixMilli())
	}
	for _, term := range f.SearchTerms() {
		where("json LIKE ?", likePattern(term))
	}
	order := "DESC"
	if f.OldestFirst {
		order = "ASC"
	}
	return fmt.Sprintf(`SELECT number, coalesce(key, ''), json FROM %s WHERE %s ORDER BY number %s`,
		from, strings.Join(conditions, " AND "), order), args
}

// likePattern matches the JSON of every entry that has a term. A character that JSON may
// escape, or whose other case LIKE does not know, matches anything.
func likePattern(term string) string {
	const maxBytes = 200
	return "%" + strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || r == '"' || r == '\\' {
			return '%'
		}
		return r
	}, term[:min(len(term), maxBytes)]) + "%"
}

// Uses implements [history.Reader].
func (r Reader) Uses(ctx context.Context) (history.Uses, error) {
	uses := history.Uses{ByGrant: map[string]history.Use{}}
	notImported, err := r.read(ctx, func(tx *sql.Tx) error { return readUses(tx, &uses) })
	for _, e := range notImported {
		countUses(uses.ByGrant, e, nil)
		uses.Since = earlier(uses.Since, e.Time)
	}
	return uses, err
}

func readUses(tx *sql.Tx, uses *history.Uses) error {
	var id string
	var since, last, count int64
	err := eachRow(tx, func() { uses.ByGrant[id] = history.Use{Last: timeOf(last), Count: count} },
		[]any{&id, &last, &count}, `SELECT grant_id, last, count FROM grant_uses`)
	if err != nil {
		return err
	}
	return eachRow(tx, func() { uses.Since = timeOf(since) }, []any{&since}, `SELECT since FROM totals`)
}

// LastHeard returns when each kind of agent was last heard. It lacks those that never were.
func (r Reader) LastHeard(ctx context.Context) (map[string]time.Time, error) {
	heard := map[string]time.Time{}
	notImported, err := r.read(ctx, func(tx *sql.Tx) error { return readHeard(tx, heard) })
	for _, e := range notImported {
		noteHeard(heard, e)
	}
	return heard, err
}

func readHeard(tx *sql.Tx, heard map[string]time.Time) error {
	var kind string
	var last int64
	return eachRow(tx, func() { heard[kind] = timeOf(last) }, []any{&kind, &last}, `SELECT kind, last FROM heard`)
}

// Problem says what is wrong with the history and what to do, or is empty. It takes the same
// time at any size. Only a server knows whether the history can be written.
func (r Reader) Problem(ctx context.Context) string {
	path := r.folder.History()
	if err := view(ctx, path, lockWait, probe); err != nil {
		return fmt.Sprintf("Cannot read the history in %v.", explain(path, err))
	}
	return damageNotice(path)
}

// eachRow runs a query. It scans each row into columns, and then calls visit.
func eachRow(tx *sql.Tx, visit func(), columns []any, query string, args ...any) error {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return errors.Join(err, rows.Close())
		}
		visit()
	}
	return rows.Err()
}

func timeOf(milliseconds int64) time.Time { return time.UnixMilli(milliseconds).UTC() }

// earlier returns the earlier of two times, of which a zero one does not count.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
