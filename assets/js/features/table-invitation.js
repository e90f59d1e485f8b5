/** Puts "Try this on my data" at the end of a lesson's first and last steps. */

import { all, one } from "../page/dom.js";

export function start() {
  const invitation = one("#try-my-data");
  const steps = all("article[data-step]");
  for (const step of new Set([steps[0], steps.at(-1)]))
    step?.append(...invitation.cloneNode(true).childNodes);
}
