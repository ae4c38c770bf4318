-- The format of history.db. A change that an earlier release could not read or write needs a
-- higher user_version, here and in file.go. Times are milliseconds since 1970, in UTC.

CREATE TABLE entries (
	number   INTEGER PRIMARY KEY AUTOINCREMENT,
	key      TEXT,
	time     INTEGER NOT NULL,
	program  TEXT NOT NULL, -- claude
	session  TEXT NOT NULL, -- claude 267cfbe2
	project  TEXT NOT NULL,
	decision TEXT NOT NULL,
	json     TEXT NOT NULL  -- a line of "grantbook log --json", without its number
);
-- Each index ends in the number, so a filter reads only the page that it returns.
CREATE UNIQUE INDEX entries_by_key ON entries (key) WHERE key IS NOT NULL;
CREATE INDEX entries_by_program ON entries (program);
CREATE INDEX entries_by_session ON entries (session);
CREATE INDEX entries_by_project ON entries (project);
CREATE INDEX entries_by_decision ON entries (decision);

CREATE TABLE entry_grants (
	grant_id TEXT NOT NULL,
	number   INTEGER NOT NULL,
	PRIMARY KEY (grant_id, number)
) WITHOUT ROWID;

-- A block is 256 numbers. Times need not rise with numbers, since a clock can be set back.
-- This small table says among which numbers a time is to be looked for.
CREATE TABLE blocks (
	first    INTEGER PRIMARY KEY,
	earliest INTEGER NOT NULL,
	latest   INTEGER NOT NULL
);

CREATE TABLE grant_uses (
	grant_id TEXT PRIMARY KEY,
	last     INTEGER NOT NULL,
	count    INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE sessions (
	kind    TEXT NOT NULL,
	id      TEXT NOT NULL,
	project TEXT NOT NULL,
	root    TEXT NOT NULL,
	last    INTEGER NOT NULL,
	PRIMARY KEY (kind, id)
) WITHOUT ROWID;

CREATE TABLE heard (
	kind TEXT PRIMARY KEY,
	last INTEGER NOT NULL
) WITHOUT ROWID;

-- The start of each decisions.jsonl that has been imported.
CREATE TABLE imports (
	size   INTEGER NOT NULL,
	sha256 BLOB NOT NULL,
	time   INTEGER NOT NULL
);

-- It has one row.
CREATE TABLE totals (
	entries INTEGER NOT NULL,
	since   INTEGER NOT NULL -- when the counting of uses began
);
INSERT INTO totals VALUES (0, unixepoch('subsec') * 1000);

CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
	UPDATE totals SET entries = entries + 1;
	INSERT OR IGNORE INTO entry_grants SELECT value, new.number FROM json_each(new.json, '$.grants');
	INSERT INTO blocks VALUES (new.number / 256 * 256, new.time, new.time)
		ON CONFLICT DO UPDATE SET earliest = min(earliest, new.time), latest = max(latest, new.time);
END;

CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
	UPDATE totals SET entries = entries - 1;
	DELETE FROM entry_grants WHERE number = old.number AND grant_id IN (
		SELECT value FROM json_each(iif(json_valid(old.json), old.json, '{}'), '$.grants'));
END;

PRAGMA user_version = 1;
