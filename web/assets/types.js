// The JSON of the API, which docs/reference/page-api.md describes. The server has already escaped
// every string that came from a model. No browser loads this file.

/**
 * @typedef {object} Update One line of the stream.
 * @property {string} now
 * @property {number} calls
 * @property {number} group_count
 * @property {Summary[]} groups
 * @property {number} grants
 * @property {number} grant_events
 * @property {number} decisions
 * @property {string} problem
 * @property {string} fault
 * @property {{kind: string, time?: string}[]} last_heard
 * @property {string[]} hooked
 * @property {string[]} to_do
 * @property {boolean} reconnect
 */

/**
 * @typedef {object} Summary A group, without the bodies of its questions.
 * @property {number} calls
 * @property {[string, ...string[]]} ids
 * @property {string} revision
 * @property {string[]} agents
 * @property {Variant[]} variants
 * @property {number} unlisted
 */

/** @typedef {{tool: string, subject: string, calls: number}} Variant */

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} revision
 * @property {string} agent
 * @property {string} label
 * @property {string} project
 * @property {string} project_name
 * @property {string} branch
 * @property {string} root
 * @property {string} dir
 * @property {string} since
 * @property {string} tool
 * @property {string} subject
 * @property {Field[]} fields
 * @property {Loss[]} losses
 * @property {string[]} sandbox
 * @property {boolean} danger
 * @property {string} why
 * @property {Part[]} parts
 * @property {Choice[]} choices
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {"command" | "text" | "json" | "change"} kind
 * @property {string} text
 * @property {{mark: Mark, lines: string[]}[]} [change]
 * @property {boolean} [escaped]
 */

/** @typedef {"+" | "-" | " " | "@"} Mark */
/** @typedef {{text: string, decision: "allow" | "deny" | "ask", danger: boolean, rule: string}} Part */
/** @typedef {"allow-once" | "deny-once" | "always-allow" | "always-deny"} Action */
/** @typedef {"suggested" | "wider" | "everywhere"} Keep */
/** @typedef {{verb: string, text: string}} Loss */
/** @typedef {{action: "always-allow" | "always-deny", keep: Keep, rules: string[], editable?: Rule[]}} Choice */
/** @typedef {{action: Action, keep?: Keep, duration?: string, message?: string, edited?: Rule[]}} Answer */

/**
 * @typedef {object} Rule A rule as a file has it, with the keys that the page edits. Its text is not escaped.
 * @property {string} [tool]
 * @property {string} [under]
 * @property {string} [name]
 * @property {string} [host]
 * @property {string} [command]
 * @property {string[]} [args]
 * @property {boolean} [exact]
 * @property {Record<string, string>} [where]
 * @property {string} [does]
 * @property {string} [project]
 * @property {string} [note]
 */

/** @typedef {{rules: string[], problem: string, waiting: Covered, recent: Covered}} Preview */
/** @typedef {{calls: number, of: number, examples: string[]}} Covered */

/**
 * @typedef {object} GrantsPage
 * @property {number} total
 * @property {number} matching
 * @property {string[]} projects
 * @property {Grant[]} grants
 * @property {string} [counted_since]
 * @property {string} [use_error]
 * @property {Ended} [ended]
 */

/**
 * @typedef {object} Ended
 * @property {string} id
 * @property {string} rule
 * @property {string} [time]
 * @property {boolean} expired
 * @property {string} [last_used]
 * @property {string} [restored_as]
 */

/**
 * @typedef {object} Grant
 * @property {string} id
 * @property {"allow" | "deny" | "ask"} decision
 * @property {string} rule
 * @property {string} note
 * @property {string} project
 * @property {string} project_name
 * @property {string} agent
 * @property {string} by
 * @property {string} [added]
 * @property {string} [expires]
 * @property {string} [last_used]
 * @property {number} uses
 */

/**
 * @typedef {object} Decision
 * @property {number} number
 * @property {string} time
 * @property {string} agent
 * @property {string} label
 * @property {string} project
 * @property {string} project_name
 * @property {string} tool
 * @property {string} subject
 * @property {string} dir
 * @property {boolean} sandbox
 * @property {Outcome | ""} decision
 * @property {string} source
 * @property {string} rule
 * @property {string} grant_id
 * @property {string[]} grant_ids
 * @property {string} reason
 * @property {DecisionPart[]} parts
 * @property {string} by
 * @property {string} message
 * @property {string} error
 * @property {number} waited_ms
 */

/** @typedef {"allow" | "deny" | "ask" | "no-opinion"} Outcome */
/** @typedef {{text: string, decision: Outcome, source: string, rule: string, grant_id: string, hint: string}} DecisionPart */

export {};
