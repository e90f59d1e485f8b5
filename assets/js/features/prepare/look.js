/** How a lesson looks, apart from its data: where each camera stands, and which panels are left out. */

import { Stage } from "../../figures/stage.js";
import { all, one } from "../../page/dom.js";
import { pack, unpack } from "../../work/fragment.js";

const VERSION = 1;

export class Look {
  /** One for each panel, named "text", "controls", "view:NAME" or "card:NAME". */
  #boxes = /** @type {HTMLInputElement[]} */ (all("#panels-shown input"));
  /** @type {Map<string, Stage>} */ #stages = new Map();

  /** @param {import("../../engine/session.js").Session} session @param {import("../../page/display.js").Display} display */
  constructor(session, display) {
    this.session = session;
    for (const [name, figure] of display.figures) {
      if (figure instanceof Stage && "orbits" in figure.node.dataset) this.#stages.set(name, figure);
    }
  }

  /** For a link; null while everything is as usual. */
  packed() {
    const short = (/** @type {number} */ value) => Number(value.toFixed(2));
    const cameras = [...this.#stages]
      .filter(([, { camera, zoom }]) => camera !== "home" || zoom !== 1)
      .map(([name, { camera, zoom }]) => [
        name,
        Array.isArray(camera) ? camera.map(short) : camera,
        short(zoom),
      ]);
    const without = this.#boxes.filter((box) => !box.checked).map((box) => box.name);
    return cameras.length || without.length ? pack({ version: VERSION, cameras, without }) : null;
  }

  /** @param {string | null} packed @returns {boolean} Whether it could be read. */
  open(packed) {
    /** @type {any} */
    const look = packed === null ? undefined : unpack(packed);
    const sound =
      look?.version === VERSION &&
      Array.isArray(look.without) &&
      Array.isArray(look.cameras) &&
      look.cameras.every(isCamera);
    for (const box of this.#boxes) box.checked = !(sound && look.without.includes(box.name));
    for (const [name, stage] of this.#stages) {
      const given = sound && look.cameras.find((/** @type {unknown[]} */ [own]) => own === name);
      const [, camera, zoom] = given || [name, "home", 1];
      const named = all("[data-camera]", stage.panel).some(({ dataset }) => dataset.camera === camera);
      stage.look(named || Array.isArray(camera) ? camera : "home", zoom);
    }
    this.arrange();
    return sound || packed === null;
  }

  /** Leave out the unticked panels of the current step, but never its last view. */
  arrange() {
    const { views, cards, controls } = this.session.frame.layout;
    const out = new Set(this.#boxes.filter((box) => !box.checked).map((box) => box.name));
    const keptViews = views.filter((name) => !out.has(`view:${name}`));
    if (!keptViews.length) keptViews.push(...views);
    const here = ["text", ...views.map((name) => `view:${name}`), ...cards.map((name) => `card:${name}`)];
    if (controls.length) here.push("controls");
    for (const box of this.#boxes) {
      box.closest("label")?.toggleAttribute("hidden", !here.includes(box.name));
      box.disabled = box.checked && keptViews.length === 1 && box.name === `view:${keptViews[0]}`;
    }
    for (const panel of all(".views > [data-view]")) {
      const name = panel.dataset.view ?? "";
      panel.toggleAttribute("data-left-out", views.includes(name) && !keptViews.includes(name));
    }
    for (const panel of all("[data-card]")) {
      panel.toggleAttribute("data-left-out", out.has(`card:${panel.dataset.card}`));
    }
    const noCards = cards.every((name) => out.has(`card:${name}`));
    one(".cards").toggleAttribute("data-left-out", noCards);
    one(".controls").toggleAttribute("data-left-out", out.has("controls"));
    const root = document.documentElement;
    root.toggleAttribute("data-no-text", out.has("text"));
    root.toggleAttribute("data-no-guide", out.has("text") && (out.has("controls") || !controls.length));
  }
}

/** A view's name, a named camera or two angles, and the zoom. @param {unknown} entry */
function isCamera(entry) {
  if (!Array.isArray(entry)) return false;
  const [, camera, zoom] = entry;
  const angles = Array.isArray(camera) && camera.length === 2 && camera.every(Number.isFinite);
  return (angles || typeof camera === "string") && Number.isFinite(zoom);
}
