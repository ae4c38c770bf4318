package database

import (
	"database/sql"
	"time"
)

const (
	maxAge     = 90 * 24 * time.Hour
	maxEntries = 1_000_000
	// maxUses is far more than the grants of any book. The database cannot tell which grants
	// were revoked, so it forgets the use of those that have been unused the longest.
	maxUses = 1_000_000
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
	oldest := time.Now().Add(-maxAge).UnixMilli()
	// A block's earliest time is corrected once its old entries have gone.
	const oldBlocks = `SELECT first FROM blocks WHERE earliest < ?1 ORDER BY first LIMIT ?2 / ?3`
	exec(`DELETE FROM entries WHERE number IN (
		SELECT number FROM (`+oldBlocks+`) CROSS JOIN entries WHERE number BETWEEN first AND first + ?3 - 1 AND time < ?1)`,
		oldest, maxStep, blockSize)
	changed := exec(`UPDATE blocks SET earliest = coalesce(
		(SELECT min(time) FROM entries WHERE number BETWEEN first AND first + ?3 - 1), ?1) WHERE first IN (`+oldBlocks+`)`,
		oldest, maxStep, blockSize)
	changed += exec(`DELETE FROM entries WHERE number IN (
		SELECT number FROM entries ORDER BY number LIMIT (SELECT max(0, min(?, entries - ?)) FROM totals))`, maxStep, limit)
	if changed == 0 {
		exec(`DELETE FROM blocks WHERE NOT EXISTS (SELECT 1 FROM entries WHERE number BETWEEN first AND first + ? - 1)`, blockSize)
		exec(`DELETE FROM sessions WHERE last < ?`, oldest)
		exec(`DELETE FROM grant_uses WHERE grant_id IN (
			SELECT grant_id FROM grant_uses ORDER BY last LIMIT max(0, (SELECT count(*) FROM grant_uses) - ?))`, maxUses)
	}
	exec(`PRAGMA incremental_vacuum(1000)`)
	return changed > 0, err
}
