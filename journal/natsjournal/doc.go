// Package natsjournal keeps a grant book in a NATS JetStream stream, which
// supervisors on several machines can share.
//
// It uses the caller's connection, so credentials and TLS are the caller's.
// Connect with nats.MaxReconnects(-1), so that a book recovers by itself; with
// a short nats.PingInterval, so that it does so soon after a silent cut; and
// with nats.ReconnectBufSize(-1), so that a change is not sent late.
//
// # The server
//
// It needs JetStream, and a sync for every write:
//
//	listen: 127.0.0.1:4222
//	jetstream {
//	  store_dir: "nats-data"
//	  sync_interval: always
//	}
//
// Without that it syncs every 2 minutes, so a crash of its host can lose a change
// that it has acknowledged, such as a revoke. A running book that had read the
// change then fails, but a new one cannot tell.
//
// # Permissions
//
// Whoever may publish to a book's subject can change the book. The user of the
// book "team" needs no more than this:
//
//	authorization {
//	  users: [{
//	    user: "book", password: "change-me"
//	    permissions: {
//	      publish: [
//	        "grantbook.team"
//	        "$JS.API.STREAM.INFO.grantbook_team"
//	        "$JS.API.STREAM.MSG.GET.grantbook_team"
//	        "$JS.API.STREAM.CREATE.grantbook_team"
//	        "$JS.API.CONSUMER.CREATE.grantbook_team.*"
//	        "$JS.API.CONSUMER.MSG.NEXT.grantbook_team.*"
//	      ]
//	      subscribe: ["_INBOX.>", "grantbook.team.stored"]
//	    }
//	  }]
//	}
//
// Some can be left out. Without grantbook.team the user can only read, and without
// STREAM.CREATE can open only a book that exists. Without the CONSUMER subjects, a
// long history takes a request for each record. Without grantbook.team.stored, the
// book follows others within a second, and not at once. On a stream with
// allow_direct, permit $JS.API.DIRECT.GET.grantbook_team in place of MSG.GET.
//
// The error for a denied publish names the subject, and wraps
// [nats.ErrPermissionViolation].
//
// # A stream of your own
//
// If the account requires max_bytes, [Open] does not guess a size, and fails.
// Create the stream yourself, with 3 replicas in a cluster:
//
//	{
//	  "name": "grantbook_team",
//	  "subjects": ["grantbook.team"],
//	  "storage": "file",
//	  "retention": "limits",
//	  "discard": "new",
//	  "max_bytes": 268435456,
//	  "num_replicas": 1,
//	  "deny_delete": true,
//	  "deny_purge": true,
//	  "republish": {"src": "grantbook.team", "dest": "grantbook.team.stored", "headers_only": true}
//	}
//
// A full stream refuses every change, even a revoke, until you raise its limit.
//
// Open refuses a stream that could lose a record: one with memory storage, another
// retention, further subjects, max_age, a limit that discards old messages, or the
// persist_mode async.
//
// # Partitions
//
// A book that cannot reach its stream's leader, or whose leader has lost its
// quorum, stops deciding by grants within 5 seconds, and its errors say why. The
// side with a majority goes on, though its books may fail during an election. A
// change that was under way may end in [grantbook.ErrUnknownOutcome], and land
// later. Once the connection is back, each book catches up by itself.
package natsjournal
