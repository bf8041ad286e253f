/** @import { View } from "./view.js" */
import { Link } from "./link.js";

const SILENCE_MS = 15_000; // Three missed heartbeats.

/**
 * Follows the server's view of the match, and reloads the page when the server has been updated.
 *
 * @param {object} listeners
 * @param {(view: View, afterGap: boolean) => void} listeners.onView `afterGap` marks a connection's first view.
 * @param {(up: boolean) => void} listeners.onLink
 */
export function followState({ onView, onLink }) {
  /** @type {unknown} */
  let firstVersion;
  let up = false;

  new Link("ws", {
    silenceMs: SILENCE_MS,
    onDown() {
      if (up) onLink(false);
      up = false;
    },
    onMessage(data) {
      const message = parse(data);
      if (message?.type !== "state" || !message.state) return;
      firstVersion ??= message.version;
      if (message.version !== firstVersion) {
        location.reload();
        return;
      }
      const afterGap = !up;
      up = true;
      if (afterGap) onLink(true);
      onView(message.state, afterGap);
    },
  });
}

/**
 * @param {string | Blob} data
 * @returns {{type?: string, version?: unknown, state?: View} | null}
 */
function parse(data) {
  try {
    return typeof data === "string" ? JSON.parse(data) : null;
  } catch {
    return null;
  }
}
