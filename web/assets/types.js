// The JSON of the API, which docs/page-api.md describes. The server has already escaped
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
 * @property {boolean} reconnect
 */

/**
 * @typedef {object} Summary A group, without the bodies of its questions.
 * @property {number} calls
 * @property {[string, ...string[]]} ids
 * @property {string} revision
 * @property {string[]} agents
 */

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} revision
 * @property {string} agent
 * @property {string} label
 * @property {string} project
 * @property {string} root
 * @property {string} dir
 * @property {string} since
 * @property {string} tool
 * @property {Field[]} fields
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
/** @typedef {{action: Action, keep: Keep, rules: string[]}} Choice */
/** @typedef {{action: Action, keep?: Keep, duration?: string, message?: string}} Answer */

/** @typedef {{total: number, matching: number, projects: string[], grants: Grant[]}} GrantsPage */

/**
 * @typedef {object} Grant
 * @property {string} id
 * @property {"allow" | "deny" | "ask"} decision
 * @property {string} rule
 * @property {string} note
 * @property {string} project
 * @property {string} agent
 * @property {string} by
 * @property {string} [added]
 * @property {string} [expires]
 */

/**
 * @typedef {object} Decision
 * @property {number} number
 * @property {string} time
 * @property {string} agent
 * @property {string} label
 * @property {string} project
 * @property {string} tool
 * @property {string} subject
 * @property {string} dir
 * @property {boolean} sandbox
 * @property {"allow" | "deny" | ""} decision
 * @property {string} source
 * @property {string} rule
 * @property {string[]} grant_ids
 * @property {string} by
 * @property {string} message
 * @property {string} error
 * @property {number} waited_ms
 */

export {};
