// This plugin puts opencode behind grantbook. "grantbook install opencode" wrote it, and
// replaces it whole. "grantbook install opencode --undo" removes it.
import { spawn } from "node:child_process";

const hookLine = "";

/**
 * @typedef {{decision?: string, reason?: string}} Reply  With no decision, opencode's own rules decide.
 * @typedef {{tool: string, sessionID: string, callID: string}} CallInfo
 * @typedef {{info: CallInfo, args: unknown, isAllowed: boolean}} Call
 * @typedef {{id: string, sessionID: string, permission: string, tool?: {callID: string}}} Prompt
 * @typedef {{type: "permission.asked", properties: Prompt}
 *   | {type: "permission.replied", properties: {requestID: string}}
 *   | {type: "session.created", properties: {info: {id: string, parentID?: string}}}
 *   | {type: "session.idle", properties: {sessionID: string}}} Event
 * @typedef {{post(request: {url: string, body: object}): Promise<unknown>}} Http
 * @typedef {{
 *   _client?: Http,
 *   postSessionIdPermissionsPermissionId(request: {path: object, body: object}): Promise<unknown>,
 * }} Client
 */

/**
 * Runs the hook. It fails unless the hook ends well and with a whole reply.
 * @param {object} payload
 * @param {AbortSignal} signal
 * @returns {Promise<Reply>}
 */
async function runHook(payload, signal) {
  const input = JSON.stringify(payload);
  const hook = spawn("/bin/sh", ["-c", hookLine]);
  let output = "";
  let errors = "";
  hook.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
  });
  hook.stderr.setEncoding("utf8").on("data", (text) => {
    errors += text;
  });
  hook.stdin.on("error", () => {}); // The status tells of a hook that ended before it had read all.
  hook.stdin.end(input);
  const status = await new Promise((resolve, reject) => {
    hook.on("error", reject);
    hook.on("close", resolve);
    signal.addEventListener("abort", () => {
      hook.stdout.destroy(); // The hook then takes its question off the page.
      reject(new Error("grantbook: the call was cancelled"));
    });
  });
  if (status !== 0) {
    throw new Error(errors.trim() || "grantbook hook failed, so this call is blocked. Tell the user.");
  }
  return output === "" ? {} : JSON.parse(output);
}

/** @param {{client: Client, directory: string}} context */
export async function Grantbook({ client, directory }) {
  /** @type {string[]} */
  let servers = [];
  /** @type {Map<string, string>} the session of the main agent, by that of a sub-agent */
  const mainSessions = new Map();
  /** @type {Map<string, {calls: Map<string, Call>, ended: AbortController}>} the sessions at work */
  const turns = new Map();
  /** @type {Map<string, AbortController>} the prompts for which a hook waits */
  const prompts = new Map();

  /** @param {string} sessionID */
  function turnOf(sessionID) {
    const turn = turns.get(sessionID) ?? { calls: new Map(), ended: new AbortController() };
    turns.set(sessionID, turn);
    return turn;
  }

  /**
   * @param {string} event
   * @param {Call} call
   * @param {AbortSignal[]} signals what ends the wait, besides the end of the session's turn
   */
  async function judge(event, call, ...signals) {
    const { sessionID, tool } = call.info;
    const main = mainSessions.get(sessionID);
    const payload = {
      hook_event_name: event,
      session_id: main ?? sessionID,
      agent_id: main && sessionID,
      cwd: directory,
      tool_name: tool,
      tool_input: call.args ?? {},
      mcp_servers: servers,
    };
    const reply = await runHook(payload, AbortSignal.any([turnOf(sessionID).ended.signal, ...signals]));
    call.isAllowed = reply.decision === "allow";
    return reply;
  }

  /**
   * Answers for this call alone. An answer of "always" would open a whole folder or command to later calls.
   * @param {Prompt} prompt
   * @param {"once" | "reject"} response
   * @param {string} [message]
   */
  function respond(prompt, response, message) {
    // A refusal without a message ends the agent's turn, and the public method takes none.
    if (message && client._client) {
      return client._client.post({ url: `/permission/${prompt.id}/reply`, body: { reply: response, message } });
    }
    const path = { id: prompt.sessionID, permissionID: prompt.id };
    return client.postSessionIdPermissionsPermissionId({ path, body: { response } });
  }

  /**
   * opencode prompts only once its own denies have passed. One call may raise two prompts, for a
   * folder outside the project and then for the tool, and the hook has judged the whole call.
   * @param {Prompt} prompt
   */
  async function answer(prompt) {
    const call = prompt.tool && turns.get(prompt.sessionID)?.calls.get(prompt.tool.callID);
    // A prompt about a model that repeats itself is not about what the call does.
    if (!call || prompt.permission === "doom_loop") {
      return;
    }
    // "opencode run" rejects a prompt at once, so what is allowed already must not wait for a hook.
    if (call.isAllowed) {
      await respond(prompt, "once");
      return;
    }
    const answered = new AbortController();
    prompts.set(prompt.id, answered);
    try {
      const reply = await judge("PermissionRequest", call, answered.signal);
      if (reply.decision) {
        await respond(prompt, call.isAllowed ? "once" : "reject", reply.reason);
      }
    } finally {
      prompts.delete(prompt.id);
    }
  }

  return {
    /** @param {{mcp?: object}} config */
    async config(config) {
      servers = Object.keys(config.mcp ?? {});
    },

    /**
     * An error blocks the call, and the model reads its message.
     * @param {CallInfo} info
     * @param {{args: unknown}} input
     */
    async "tool.execute.before"(info, { args }) {
      const call = { info, args, isAllowed: false };
      turnOf(info.sessionID).calls.set(info.callID, call);
      const reply = await judge("PreToolUse", call);
      if (reply.decision && !call.isAllowed) {
        throw new Error(reply.reason);
      }
    },

    /** @param {CallInfo} info */
    async "tool.execute.after"(info) {
      turns.get(info.sessionID)?.calls.delete(info.callID);
    },

    /** @param {{event: Event}} message */
    async event({ event }) {
      switch (event.type) {
        case "permission.asked":
          answer(event.properties).catch(() => {}); // The prompt then stays for the human.
          break;
        case "permission.replied":
          prompts.get(event.properties.requestID)?.abort();
          break;
        case "session.created": {
          const { id, parentID } = event.properties.info;
          if (parentID) {
            mainSessions.set(id, mainSessions.get(parentID) ?? parentID);
          }
          break;
        }
        case "session.idle":
          turns.get(event.properties.sessionID)?.ended.abort();
          turns.delete(event.properties.sessionID);
          break;
      }
    },
  };
}
