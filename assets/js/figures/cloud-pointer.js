/** Lets a mouse point at, and grab, any observation in a cloud, though few of them have handles. */

import { element } from "../page/dom.js";
import { coordinates } from "./points.js";

const REACH = 8;

export class CloudPointer {
  /** Stands in for the observation under the mouse, as its handle would. */
  #marker = element("span");

  /** @param {import("./figure.js").Figure} figure */
  constructor(figure) {
    this.figure = figure;
    const { node } = figure;
    this.#marker.hidden = true;
    node.append(this.#marker);
    node.addEventListener("pointermove", (move) => {
      if (move.buttons) return;
      const found = this.#under(move);
      node.toggleAttribute("data-over-point", !!found?.grabs);
      if (move.target !== node || !(found || this.#marker.dataset.row)) return;
      if (found) this.#marker.dataset.row = String(found.row);
      else delete this.#marker.dataset.row;
      this.#marker.dispatchEvent(new Event("pointerover", { bubbles: true }));
    });
  }

  /** Ask for a handle on the observation under the mouse, and drag it. @param {PointerEvent} down @returns {boolean} Whether there is one. */
  grab(down) {
    const found = down.button === 0 && this.#under(down);
    if (!found || !found.grabs) return false;
    const { figure } = this;
    const waiting = new AbortController();
    /** What the mouse did meanwhile. @type {Map<string, PointerEvent>} */
    const missed = new Map();
    for (const kind of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      const note = (/** @type {PointerEvent} */ event) => missed.has("pointerup") || missed.set(kind, event);
      addEventListener(kind, note, { signal: waiting.signal });
    }
    figure.session.act({ do: "pick", row: found.row }).then(() => {
      waiting.abort();
      figure.paint();
      figure.handles.grab(`${found.grabs}-${found.row}`, down);
      for (const [kind, event] of missed) dispatchEvent(new PointerEvent(kind, event));
    });
    return true;
  }

  /** A finger scrolls the page instead, and taps to pick a point. @param {PointerEvent} event */
  #under({ pointerType, target, clientX, clientY }) {
    const { node, drawing, projection } = this.figure;
    if (pointerType !== "mouse" || target !== node || !drawing || !projection) return undefined;
    let found;
    let nearest = REACH;
    for (const mark of Object.values(drawing.marks)) {
      if (mark.kind !== "cloud" || !Array.isArray(mark.rows)) continue;
      const { left, top } = node.getBoundingClientRect();
      const flat = coordinates(mark.at);
      for (const [index, row] of mark.rows.entries()) {
        const [x, y] = projection.toScreen([flat[2 * index], flat[2 * index + 1]]);
        const distance = Math.hypot(left + x - clientX, top + y - clientY);
        if (!(distance < nearest)) continue;
        nearest = distance;
        found = { row, grabs: /** @type {{ grabs?: string }} */ (mark).grabs };
      }
    }
    return found;
  }
}
