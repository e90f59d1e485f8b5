/** What the page says about itself: refusals, and whether an engine is answering. */

import { one, setText } from "./dom.js";

const banner = one("#message");
one("button", banner).addEventListener("click", () => say(""));

/** Show a message until it is dismissed or the next action succeeds. @param {string} words */
export function say(words) {
  setText(one("span", banner), words);
  banner.hidden = !words;
}

/** Tell screen readers, without showing anything. @param {string} words */
export function announce(words) {
  setText(one("#announcement"), words);
}

/** @param {string} words Why no engine answers. @param {number} [progress] From 0 to 1. */
export function showWaiting(words, progress) {
  setText(one("#waiting span"), words);
  const bar = /** @type {HTMLProgressElement} */ (one("#waiting progress"));
  bar.hidden = progress === undefined;
  bar.value = progress ?? 0;
}
