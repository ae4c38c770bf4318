// The connection that keeps the page live. It uses fetch, because an EventSource
// cannot send the token in a header.

/** @import { Update } from "./types.js" */
import { token, wasTokenRefused } from "./address.js";
import { request } from "./api.js";

/** @typedef {"connecting" | "live" | "lost" | "stale" | "no-token"} State */

// The server sends a line at least every 10 seconds.
const MAX_SILENCE_MS = 25_000;
// The page tries again for as long as it is open, and never less often than this.
const RETRY_MS = 1000;

export class Stream {
  #query;
  #onUpdate;
  #onState;
  #stop = new AbortController();

  /**
   * @param {() => URLSearchParams} query says which groups to hear of.
   * @param {(update: Update) => void} onUpdate
   * @param {(state: State) => void} onState
   */
  constructor(query, onUpdate, onState) {
    this.#query = query;
    this.#onUpdate = onUpdate;
    this.#onState = onState;
  }

  /** Connects with the current token and query, in place of any earlier connection. */
  async restart() {
    this.#stop.abort();
    this.#stop = new AbortController();
    const stopped = this.#stop.signal;
    while (token() !== "") {
      const state = await this.#listen(stopped);
      if (stopped.aborted) return;
      if (token() === "") break;
      this.#onState(state);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (stopped.aborted) return;
    }
    this.#onState(wasTokenRefused() ? "stale" : "no-token");
  }

  /**
   * Reads one connection to its end.
   * @param {AbortSignal} stopped
   * @returns {Promise<State>}
   */
  async #listen(stopped) {
    const hangUp = new AbortController();
    let watchdog = setTimeout(() => hangUp.abort(), MAX_SILENCE_MS);
    try {
      const response = await request(`stream?${this.#query()}`, { signal: AbortSignal.any([stopped, hangUp.signal]) });
      for await (const line of linesOf(response)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => hangUp.abort(), MAX_SILENCE_MS);
        /** @type {Update} */
        const update = JSON.parse(line);
        this.#onState("live");
        this.#onUpdate(update);
        if (update.reconnect) return "live";
      }
      return "lost";
    } catch {
      return "lost";
    } finally {
      clearTimeout(watchdog);
      hangUp.abort();
    }
  }
}

/**
 * Yields a response's lines. Of several that come together it yields only the last,
 * since each update replaces those before it.
 * @param {Response} response
 */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { value, done } = await reader.read();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.slice(-1);
  }
}
