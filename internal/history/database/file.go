package database

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"

	"github.com/grantbook/grantbook/internal/home"
)

// This file opens the database's file, and says what is wrong with it.

//go:embed schema.sql
var schema string

const (
	formatVersion = 1
	blockSize     = 256 // as in schema.sql

	// SQLite keeps two more files beside a database that is open.
	walSuffix, indexSuffix = "-wal", "-shm"
	damagedSuffix          = ".damaged-"

	// lockWait is how long a lock that another program holds is waited for.
	lockWait = 500 * time.Millisecond
)

var (
	errLaterRelease = errors.New("a later release of grantbook wrote it")
	errUnreadable   = errors.New("a part of it cannot be read")
)

// connect returns one connection to a file. The options are those of an SQLite URI.
func connect(path, options string, wait time.Duration) (*sql.DB, error) {
	escaped := strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
	db, err := driver.Open(fmt.Sprintf("file:%s?modeof=%[1]s&_pragma=busy_timeout(%d)&%s", escaped, wait.Milliseconds(), options))
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// transact runs do in a transaction, which it commits if do succeeds.
func transact(ctx context.Context, db *sql.DB, options *sql.TxOptions, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // After a commit it does nothing.
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// contain turns a panic into an error. SQLite panics if it runs out of memory, and faults if
// a file that it has mapped is cut short. Neither may end the server.
func contain(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("SQLite failed: %v", r)
		}
	}()
	return do()
}

// hasTables reports whether a database has been set up, and refuses one of a later format.
func hasTables(tx *sql.Tx) (bool, error) {
	var version int
	if err := tx.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return false, err
	}
	if version > formatVersion {
		return false, errLaterRelease
	}
	return version == formatVersion, nil
}

// view runs read on a database as it is at one moment, and creates no file. If there is no
// database yet, read is not called. It may be called twice.
func view(ctx context.Context, path string, wait time.Duration, read func(*sql.Tx) error) error {
	before, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if !home.Exists(path + walSuffix) {
		// Nobody has it open. SQLite would create its two other files even to read, unless
		// it is promised that nothing changes. That promise is checked afterwards.
		err := viewWith(ctx, path, "mode=ro&immutable=1", wait, read)
		after, statErr := os.Stat(path)
		if statErr != nil || after.ModTime().Equal(before.ModTime()) && after.Size() == before.Size() {
			return err
		}
	}
	return viewWith(ctx, path, "mode=ro", wait, read)
}

func viewWith(ctx context.Context, path, options string, wait time.Duration, read func(*sql.Tx) error) error {
	return contain(func() error {
		db, err := connect(path, options, wait)
		if err != nil {
			return err
		}
		defer func() { _ = db.Close() }() // Nothing was written.
		return transact(ctx, db, &sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) error {
			if isSetUp, err := hasTables(tx); !isSetUp {
				return err
			}
			return read(tx)
		})
	})
}

// openToWrite opens a database, and creates it if it is missing.
func openToWrite(ctx context.Context, path string) (*sql.DB, error) {
	// A database that is damaged or of a later release must not be touched.
	if err := view(ctx, path, lockWait, probe); err != nil {
		return nil, err
	}
	// SQLite would leave these two open to other users. The third gets the mode of the first.
	for _, suffix := range []string{"", indexSuffix} {
		if err := createPrivate(path + suffix); err != nil {
			return nil, err
		}
	}
	const options = "_txlock=immediate&_pragma=auto_vacuum(incremental)&_pragma=journal_mode(wal)" +
		"&_pragma=synchronous(normal)&_pragma=journal_size_limit(4194304)&_pragma=temp_store(memory)"
	db, err := connect(path, options, lockWait)
	if err != nil {
		return nil, err
	}
	err = transact(ctx, db, nil, func(tx *sql.Tx) error {
		isSetUp, err := hasTables(tx)
		if err == nil && !isSetUp {
			_, err = tx.Exec(schema)
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func createPrivate(path string) error {
	const ownerOnly = 0o600
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, ownerOnly)
	if err != nil {
		return err
	}
	_ = file.Chmod(ownerOnly) // Some file systems have no modes, and the folder is closed anyway.
	return file.Close()
}

// probe reads both ends of each table. That takes the same time at any size, and finds a
// file that was cut short or overwritten.
func probe(tx *sql.Tx) error {
	_, err := tx.Exec(`
		SELECT * FROM totals;
		SELECT * FROM entries ORDER BY number LIMIT 1;
		SELECT * FROM entries ORDER BY number DESC LIMIT 1;
		SELECT * FROM entry_grants LIMIT 1;
		SELECT * FROM blocks LIMIT 1;
		SELECT * FROM grant_uses LIMIT 1;
		SELECT * FROM sessions LIMIT 1;
		SELECT * FROM heard LIMIT 1;`)
	return err
}

func isDamage(err error) bool {
	return errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB) || errors.Is(err, errUnreadable)
}

// setAside renames a damaged database, with the file that has its latest changes.
func setAside(path string) error {
	aside := path + damagedSuffix + time.Now().UTC().Format("20060102T150405.000")
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	return errors.Join(ignoreMissing(os.Rename(path+walSuffix, aside+walSuffix)), ignoreMissing(os.Remove(path+indexSuffix)))
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// damageNotice tells of a database that was set aside, for as long as that file is there.
func damageNotice(path string) string {
	files, _ := os.ReadDir(filepath.Dir(path)) // If the folder cannot be read, that is reported.
	for _, file := range files {
		if strings.HasPrefix(file.Name(), filepath.Base(path)+damagedSuffix) {
			return fmt.Sprintf("The history was damaged, so a new one was started. No grant was lost. "+
				"The damaged one is %s; remove it to end this notice.", filepath.Join(filepath.Dir(path), file.Name()))
		}
	}
	return ""
}

// explain returns an error that names the file, the cause and the remedy.
func explain(path string, err error) error {
	var remedy string
	switch {
	case err == nil, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, errLaterRelease):
		remedy = "upgrade grantbook, or move the file away"
	case isDamage(err):
		remedy = "it is damaged, so move it away and a new one is started"
	case errors.Is(err, sqlite3.BUSY), errors.Is(err, sqlite3.LOCKED):
		remedy = "close the other program that has it open"
	case errors.Is(err, sqlite3.FULL), errors.Is(err, syscall.ENOSPC):
		remedy = "free some space on its disk"
	default:
		remedy = "check its permissions and the space on its disk, or move it away"
	}
	return fmt.Errorf("%s: %w; %s", path, err, remedy)
}
