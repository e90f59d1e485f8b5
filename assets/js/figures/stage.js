/** A view of vector space. Its camera lives here, in the browser. */

import { all, animate, one, setAttribute } from "../page/dom.js";
import { between, fittedView, project } from "./camera.js";
import { follow } from "./drag.js";
import { Figure } from "./figure.js";
import { clamp, unpack } from "./points.js";

const GLIDE_DURATION = 450;
const DEGREES_PER_PIXEL = 0.4;
/** @type {Record<string, Point>} */
const TURNS = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

export class Stage extends Figure {
  /** A named camera, or the azimuth and elevation that the student turned to. @type {string | number[]} */
  camera = "home";
  zoom = 1;
  /** @type {import("./camera.js").View | undefined} */ #view;
  #aimedAt = "";
  #stopGliding = () => {};

  /** @param {HTMLElement} panel @param {import("../engine/session.js").Session} session */
  constructor(panel, session) {
    super(panel, session);
    this.mirrored = "mirrored" in this.node.dataset;
    if ("orbits" in this.node.dataset) this.#listen();
    this.#showCamera();
  }

  /** @param {string | number[]} camera */
  look(camera, zoom = 1) {
    this.camera = camera;
    this.zoom = clamp(zoom, 0.25, 8);
    this.#aimedAt = "";
    this.#showCamera();
    this.schedule();
  }

  /** @override @param {Drawing | undefined} drawing @param {boolean} clamped */
  show(drawing, clamped) {
    if (!drawing) this.#forgetView();
    super.show(drawing, clamped);
  }

  /** @override @param {Drawing} drawing @param {Mark[]} marks */
  prepare(drawing, marks) {
    const framing = `${drawing.keep}${JSON.stringify(drawing.cameras)}`;
    if (!this.#view || (framing !== this.#aimedAt && !this.handles.held)) {
      this.#aimedAt = framing;
      this.#glideTo(this.#wantedView(drawing));
    }
    return this.#view && { projection: project(this.#view, this.mirrored, this.size), marks };
  }

  /** @override */
  restyle() {
    if (!this.handles.held) this.#forgetView();
    super.restyle();
  }

  /** @override */
  grabbed() {
    this.#stopGliding();
    this.#aimedAt = "";
  }

  #forgetView() {
    this.#stopGliding();
    this.#view = undefined;
  }

  /** @param {Drawing} drawing */
  #wantedView({ keep = "", cameras }) {
    const angles = typeof this.camera === "string" ? (cameras?.[this.camera] ?? [0, 0]) : this.camera;
    const view = fittedView(unpack(keep, 3), angles, this.mirrored, this.size);
    return { ...view, scale: view.scale * this.zoom };
  }

  /** @param {import("./camera.js").View} goal */
  #glideTo(goal) {
    this.#stopGliding();
    const from = this.#view;
    if (!from || JSON.stringify(from) === JSON.stringify(goal)) {
      this.#view = goal;
      return;
    }
    this.node.dataset.gliding = "";
    const stop = animate(GLIDE_DURATION, (part) => {
      this.#view = part < 1 ? between(from, goal, part) : goal;
      this.paint();
      if (part === 1) delete this.node.dataset.gliding;
    });
    this.#stopGliding = () => {
      stop();
      delete this.node.dataset.gliding;
    };
  }

  /** @param {import("./camera.js").View} from @param {Point} pixels */
  #turn(from, [dx, dy]) {
    this.#stopGliding();
    const azimuth = from.azimuth + dx * DEGREES_PER_PIXEL * (this.mirrored ? 1 : -1);
    const elevation = clamp(from.elevation + dy * DEGREES_PER_PIXEL, -90, 90);
    this.camera = [azimuth, elevation];
    this.#view = { ...from, azimuth, elevation };
    this.#showCamera();
    this.schedule();
  }

  #showCamera() {
    for (const button of all("[data-camera]", this.panel)) {
      setAttribute(button, "aria-pressed", String(button.dataset.camera === this.camera));
    }
  }

  #listen() {
    /** @param {number} factor */
    const zoomBy = (factor) => this.look(this.camera, this.zoom * factor);
    for (const button of all("[data-camera], [data-zoom]", this.panel)) {
      const { camera, zoom } = button.dataset;
      button.addEventListener("click", () => (camera ? this.look(camera) : zoomBy(Number(zoom))));
    }
    const toggle = one(".camera-toggle", this.panel);
    toggle.addEventListener("click", () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== "true")));
    this.node.addEventListener("pointerdown", (down) => {
      const from = this.#view;
      if (from) follow(down, this.node, { move: (offset) => this.#turn(from, offset) });
    });
    const wheel = (/** @type {WheelEvent} */ event) => {
      if (!this.#view || this.handles.held) return;
      event.preventDefault();
      const zoom = clamp(this.zoom * 2 ** (-clamp(event.deltaY, -60, 60) / 300), 0.25, 8);
      this.#stopGliding();
      this.#view = { ...this.#view, scale: (this.#view.scale * zoom) / this.zoom };
      this.zoom = zoom;
      this.schedule();
    };
    this.node.addEventListener("wheel", wheel, { passive: false });
    this.node.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.#view) return;
      if (event.key in TURNS) this.#turn(this.#view, TURNS[event.key]);
      else if (event.key in ZOOMS) zoomBy(ZOOMS[event.key]);
      else return;
      event.preventDefault();
    });
  }
}
