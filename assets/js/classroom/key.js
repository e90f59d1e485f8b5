/** Giving the instructor key. It goes to the server once, and is kept nowhere in the page. */

import { one, setText } from "../page/dom.js";
import { APP } from "./room-link.js";

/**
 * @param {"GET" | "POST" | "DELETE"} method Ask, give or forget.
 * @param {string} [key]
 * @returns {Promise<{ instructor: boolean, problem: string }>}
 */
export async function askAboutKey(method, key) {
  try {
    return await (await fetch(`${APP}/key`, { method, body: key })).json();
  } catch {
    return { instructor: false, problem: "No connection to the server. Try again in a moment." };
  }
}

/** @param {() => void} accepted */
export function startKeyForm(accepted) {
  const box = /** @type {HTMLInputElement} */ (one("#key-form input"));
  one("#key-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const key = box.value;
    box.value = "";
    setText(one("#key-problem"), "");
    const { instructor, problem } = await askAboutKey("POST", key);
    setText(one("#key-problem"), problem);
    if (instructor) accepted();
  });
}
