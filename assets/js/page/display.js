/** Puts a frame on the page, touching only what changed. */

import { Plot } from "../figures/plot.js";
import { Stage } from "../figures/stage.js";
import { Controls } from "./controls.js";
import { layOutTable } from "./data-table.js";
import { all, one, setText } from "./dom.js";
import { Guide } from "./guide.js";
import { followPointing } from "./pointing.js";
import { findReadouts, showReadouts } from "./readouts.js";

export class Display {
  /** @type {Map<string, Plot | Stage>} */
  figures = new Map();

  /** @param {import("../engine/session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.guide = new Guide(session);
    this.controls = new Controls(session);
    for (const panel of all(".view")) {
      const Kind = one(".figure", panel).dataset.figure === "plot" ? Plot : Stage;
      this.figures.set(panel.dataset.view ?? "", new Kind(panel, session));
    }
    followPointing((row) => this.figures.forEach((figure) => void figure.pointAt(row)));
  }

  /** @param {Frame} frame @param {Partial<Frame>} [changed] By default, everything. */
  show(frame, changed = frame) {
    if (changed.layout) {
      arrange("view", frame.layout.views);
      arrange("card", frame.layout.cards);
      // On a phone the strip would stay snapped to the card that it last showed.
      if (changed !== frame) one(".cards").scrollLeft = 0;
    }
    if (changed.table) {
      layOutTable(frame.table, this.session);
      findReadouts();
    }
    showReadouts(frame.readouts, changed.table ? undefined : Object.keys(changed.readouts ?? {}));
    this.guide.show(frame, changed);
    this.controls.show(frame, changed);
    for (const [name, figure] of this.figures) {
      if (changed === frame || name in (changed.views ?? {})) figure.show(frame.views[name], frame.clamped);
    }
    for (const block of changed.code ? all("[data-code]") : []) {
      setText(block, frame.code[block.dataset.code ?? ""]);
    }
  }

  /** Resolves once every figure that shows has been painted. */
  painted() {
    return Promise.all([...this.figures.values()].map((figure) => figure.painted()));
  }
}

/** @param {string} kind @param {string[]} names */
function arrange(kind, names) {
  for (const panel of all(`[data-${kind}]`)) {
    const place = names.indexOf(panel.dataset[kind] ?? "");
    panel.hidden = place < 0;
    panel.style.order = String(place);
  }
  one(`.${kind}s`).dataset.count = String(names.length);
}
