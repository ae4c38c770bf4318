// The connection that keeps the page live. It uses fetch, because an EventSource
// cannot send the token in a header.

/** @import { Update } from "./types.js" */
import { hasStatus, request, token } from "./api.js";

/** @typedef {"connecting" | "live" | "lost" | "stale" | "no-token"} State */

// The server sends a line at least every 10 seconds.
const MAX_SILENCE_MS = 25_000;
const MIN_RETRY_MS = 500;
const MAX_RETRY_MS = 4000;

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
    if (token() === "") {
      this.#onState("no-token");
      return;
    }
    let retryMs = MIN_RETRY_MS;
    while (!stopped.aborted) {
      const { state, heard } = await this.#listen(stopped);
      if (stopped.aborted) return;
      this.#onState(state);
      retryMs = heard ? MIN_RETRY_MS : Math.min(2 * retryMs, MAX_RETRY_MS);
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  }

  /**
   * Reads one connection to its end.
   * @param {AbortSignal} stopped
   * @returns {Promise<{state: State, heard: boolean}>}
   */
  async #listen(stopped) {
    const hangUp = new AbortController();
    let watchdog = setTimeout(() => hangUp.abort(), MAX_SILENCE_MS);
    let heard = false;
    try {
      const response = await request(`stream?${this.#query()}`, { signal: AbortSignal.any([stopped, hangUp.signal]) });
      for await (const line of linesOf(response)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => hangUp.abort(), MAX_SILENCE_MS);
        heard = true;
        /** @type {Update} */
        const update = JSON.parse(line);
        this.#onState("live");
        this.#onUpdate(update);
        if (update.reconnect) return { state: "live", heard };
      }
      return { state: "lost", heard };
    } catch (error) {
      return { state: hasStatus(error, 401) ? "stale" : "lost", heard };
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
