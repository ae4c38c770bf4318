package database

import (
	"database/sql"
	"time"
)

const (
	maxAge     = 90 * 24 * time.Hour
	maxEntries = 1_000_000
	// maxUseAge is how long a grant's use is remembered. The database cannot tell which grants
	// have been revoked.
	maxUseAge = 2 * 365 * 24 * time.Hour
	// maxStep is the most entries that are removed or imported at once.
	maxStep = 1000
)

// prune removes one step of what is too old or too much, and reports whether more may be left.
func prune(tx *sql.Tx, limit int) (hasMore bool, err error) {
	exec := func(statement string, args ...any) (changed int64) {
		var result sql.Result
		if err == nil {
			result, err = tx.Exec(statement, args...)
		}
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return changed
	}
	const (
		// What is imported is kept for the full time from then on, so that an upgrade loses nothing.
		oldBlocks = `SELECT first FROM blocks WHERE earliest < ?1 AND NOT EXISTS (SELECT 1 FROM imports WHERE time >= ?1)
			ORDER BY first LIMIT ?2 / ?3`
		inBlock = `number BETWEEN first AND first + ?3 - 1`
	)
	oldest := time.Now().Add(-maxAge).UnixMilli()
	var changed int64
	for _, statement := range []string{
		`DELETE FROM entries WHERE number IN (SELECT number FROM (` + oldBlocks + `) CROSS JOIN entries WHERE ` + inBlock + ` AND time < ?1)`,
		`DELETE FROM blocks WHERE first IN (` + oldBlocks + `) AND NOT EXISTS (SELECT 1 FROM entries WHERE ` + inBlock + `)`,
		`UPDATE blocks SET earliest = coalesce((SELECT min(time) FROM entries WHERE ` + inBlock + `), earliest) WHERE first IN (` + oldBlocks + `)`,
	} {
		changed += exec(statement, oldest, maxStep, blockSize)
	}
	changed += exec(`DELETE FROM entries WHERE number IN (
		SELECT number FROM entries ORDER BY number LIMIT (SELECT max(0, min(?, entries - ?)) FROM totals))`, maxStep, limit)
	if changed == 0 {
		exec(`DELETE FROM blocks WHERE first <= (SELECT min(number) FROM entries) - ?`, blockSize)
		exec(`DELETE FROM sessions WHERE last < ?`, oldest)
		oldestUse := time.Now().Add(-maxUseAge).UnixMilli()
		if exec(`DELETE FROM grant_uses WHERE last < ?`, oldestUse) > 0 {
			exec(`UPDATE totals SET since = max(since, ?)`, oldestUse)
		}
	}
	exec(`PRAGMA incremental_vacuum(1000)`) // This gives free pages back to the disk.
	return changed > 0, err
}
