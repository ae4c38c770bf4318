// Package journal keeps a grant book in one file, which any number of processes
// on a machine can share. It needs no server.
//
// The file is append-only JSON Lines, readable by its owner alone. Each record
// is synced before it is acknowledged. A last line that an interrupted write
// left unfinished is ignored, and mended by the next write. Any other damage is
// an error, and the file is then left as it is.
//
// The file must be on a local disk. Its format is in docs/reference/formats.md. A
// change costs the same however long the file is. Opening takes time in step with
// the whole history, but memory only in step with the grants that are left.
//
// # Locks
//
// A writer locks the journal itself, or PATH.lock on Windows. It adds a record's
// newline only after the sync, and never takes back a line that has one. So while
// a process holds the lock, open books go on reading and deciding. Opening fails
// after 5 seconds of that, and a change after 30.
//
// Other processes hear of a write from the operating system. They also look once a
// second, which is all that they do if it grants no watcher. On Linux, see
// fs.inotify.max_user_instances and max_user_watches.
//
// # Torn writes and damage
//
// A last line with no newline counts as a record if it is whole, and as torn if it
// is the start of a line that could have been written next. NUL bytes after it,
// which a crash can leave, are set aside. Anything else is damage, since it may be
// a deny that somebody edited.
//
//   - Damage, a later format, or a file that is no journal is an error that names
//     the first bad line. A file of no bytes is an empty book.
//   - A file that is removed, cut short, or replaced by one without its records is
//     an error until it is restored. During a write, that is
//     [grantbook.ErrUnknownOutcome].
//   - A full or read-only disk is an error, with nothing changed.
//
// Two edits are found late or not at all. One that leaves just the start of the
// last line passes for a torn write, except to a book that had read that record.
// One to an earlier line, while the file also grows, may be found only at the next
// open.
package journal
