/** What plots and stages share: an overlay, handles, and one paint per animation frame. */

import { one, setAttribute } from "../page/dom.js";
import { Handles } from "./handles.js";
import { Overlay } from "./overlay.js";

export class Figure {
  /** @type {Drawing | undefined} */ drawing;
  /** @type {Projection | undefined} */ projection;
  size = { width: 0, height: 0 };
  #pointed = -1;
  #clamped = false;
  #request = 0;
  /** @type {(() => void)[]} */ #waiting = [];

  /** @param {HTMLElement} panel @param {import("../engine/session.js").Session} session */
  constructor(panel, session) {
    this.name = panel.dataset.view ?? "";
    this.panel = panel;
    this.session = session;
    this.node = one(".figure", panel);
    this.overlay = new Overlay(one(":scope > svg", this.node));
    this.handles = new Handles(this.node, session, {
      grab: () => this.grabbed(),
      release: () => this.released(),
    });
    new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: contentRect.width, height: contentRect.height };
      this.restyle();
    }).observe(this.node);
    addEventListener("restyle", () => this.restyle());
  }

  /** @param {Drawing | undefined} drawing Undefined while the step does not show it. @param {boolean} clamped */
  show(drawing, clamped) {
    this.drawing = drawing;
    this.#clamped = clamped;
    if (drawing?.description) setAttribute(this.overlay.svg, "aria-label", drawing.description);
    if (!drawing && this.projection) this.handles.show({}, this.projection, false);
    this.schedule();
  }

  /** @param {number} row */
  pointAt(row) {
    this.#pointed = row;
    this.schedule();
  }

  /** @returns {Promise<void>} */
  painted() {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.schedule();
    });
  }

  schedule() {
    this.#request ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    if (this.drawing && this.size.width && this.size.height) {
      const marks = Object.values(this.drawing.marks).filter(
        ({ only }) => only === undefined || only === this.#pointed,
      );
      const prepared = this.prepare(this.drawing, marks);
      if (!prepared) return;
      this.projection = prepared.projection;
      const handles = this.handles.show(this.drawing.handles, this.projection, this.#clamped);
      this.overlay.paint(prepared.marks, marks, this.projection, handles, this.#pointed);
      this.node.dispatchEvent(new Event("painted"));
    }
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  /**
   * Paint what lies under the overlay.
   * @param {Drawing} _drawing @param {Mark[]} _marks
   * @returns {{ projection: Projection, marks: Mark[] } | undefined} What is left for the overlay; nothing if not ready yet.
   */
  prepare(_drawing, _marks) {
    throw new Error("Each kind of figure has its own");
  }

  /** After a change of size or theme. */
  restyle() {
    this.overlay.restyle();
    this.schedule();
  }

  grabbed() {}

  released() {
    this.schedule();
  }
}
