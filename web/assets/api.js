// Requests to the server. Addresses are relative, so the page works under any prefix.

import { forgetToken, token } from "./address.js";

/** A reply with a status that is not a success. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {RequestInit} init
 */
export async function request(route, init) {
  const sent = token();
  if (sent === "") throw new ApiError(401, "this page is signed out");
  const headers = { Authorization: `Bearer ${sent}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${route}`, { ...init, headers });
  if (response.ok) return response;
  if (response.status === 401) forgetToken(sent);
  // A proxy in front of the server may reply with something other than JSON.
  const body = await response.json().catch(() => ({}));
  throw new ApiError(response.status, body.error ?? `the server replied with status ${response.status}`);
}

const TIMEOUT_MS = 30_000;

/**
 * @template T
 * @param {string} route
 * @returns {Promise<T>}
 */
export async function get(route) {
  const response = await request(route, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  return response.json();
}

/**
 * @template T
 * @param {string} route
 * @param {object} body
 * @returns {Promise<T>}
 */
export async function post(route, body) {
  const init = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) };
  return (await request(route, init)).json();
}

/**
 * @param {unknown} error
 * @param {number} status
 */
export function hasStatus(error, status) {
  return error instanceof ApiError && error.status === status;
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof ApiError ? error.message : "the server did not reply";
}

/**
 * Returns a function that runs a task, but never twice at once. All the calls that
 * come while it runs lead to one more run, after a pause.
 * @param {() => Promise<void>} task
 * @param {number} pauseMs
 */
export function coalesce(task, pauseMs) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await task();
        await new Promise((resolve) => setTimeout(resolve, pauseMs));
      }
    } finally {
      isRunning = false;
    }
  };
}
