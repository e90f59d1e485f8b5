/** A chart with axes. Bokeh draws it; arrows, labels and handles lie on top. */

import { findFigure } from "./bokeh-figure.js";
import { CloudPointer } from "./cloud-pointer.js";
import { follow } from "./drag.js";
import { Figure } from "./figure.js";
import { boxProjection, equalised, squareCorners, unpack } from "./points.js";

/** @type {Record<string, string>} */
const LAYER_OF = { cloud: "cloud", area: "areas", squares: "areas", line: "lines", dots: "dots" };
/** @type {Record<string, string[]>} */
const COLUMNS = {
  cloud: ["x", "y", "size", "colour", "opacity"],
  areas: ["x", "y", "colour", "opacity", "width"],
  lines: ["x", "y", "colour", "opacity", "width", "dash"],
  dots: ["x", "y", "size", "colour", "fill", "opacity", "width"],
};

const LOW_PLOT = 230;

export class Plot extends Figure {
  /** @type {import("./bokeh-figure.js").BokehFigure | undefined} */ bokeh;
  /** The part of the plane on show. */ box = [0, 1, 0, 1];
  /** What Bokeh was last given, by part. @type {Map<string, string>} */ #given = new Map();
  /** @type {Map<string, string>} */ #colours = new Map();

  /** @param {HTMLElement} panel @param {import("../engine/session.js").Session} session */
  constructor(panel, session) {
    super(panel, session);
    findFigure(this.name).then((bokeh) => {
      this.bokeh = bokeh;
      bokeh.onLayout(() => this.schedule());
      this.restyle();
    });
    const cloud = new CloudPointer(this);
    this.node.addEventListener("pointerdown", (down) => {
      if (cloud.grab(down)) return;
      if (this.drawing?.taps) follow(down, this.node, { move() {}, tap: () => this.tap(down) });
    });
  }

  /** Tell the engine of a tap on the background. @param {PointerEvent} event */
  async tap({ clientX, clientY }) {
    if (!this.bokeh) return;
    const [{ left, top, width, height }, corner] = [this.bokeh.area, this.node.getBoundingClientRect()];
    const [x, y] = [clientX - corner.left - left, top + height - (clientY - corner.top)];
    if (x < 0 || x > width || y < 0 || y > height) return;
    const [x0, x1, y0, y1] = this.box;
    const scale = [width / (x1 - x0), height / (y1 - y0)];
    await this.session.act({ do: "tap", view: this.name, at: [x0 + x / scale[0], y0 + y / scale[1]], scale });
  }

  /** @override */
  restyle() {
    this.#colours.clear();
    this.#given.clear();
    super.restyle();
  }

  /** @override @param {Drawing} drawing @param {Mark[]} marks */
  prepare(drawing, marks) {
    const { bokeh } = this;
    if (!bokeh) return undefined;
    const before = JSON.stringify(bokeh.area);
    const asked = drawing.box ?? this.box;
    const measured = bokeh.area.width > 0 && bokeh.area.height > 0;
    this.box = measured && "equal" in this.node.dataset ? equalised(asked, bokeh.area) : asked;
    bokeh.paint(() => {
      this.#giveAxes(bokeh, drawing);
      const projection = boxProjection(this.box, bokeh.area);
      for (const layer of Object.keys(COLUMNS)) {
        const own = marks.filter(({ kind }) => LAYER_OF[kind] === layer);
        const shape = layer === "areas" ? [before, this.box] : [];
        this.#give(layer, [own, shape], () => bokeh.setData(layer, this.#columns(layer, own, projection)));
      }
    });
    // New tick labels can move the frame, and with it squares and equal scales.
    if (JSON.stringify(bokeh.area) !== before) this.schedule();
    if (!(bokeh.area.width > 0 && bokeh.area.height > 0)) return undefined;
    return {
      projection: boxProjection(this.box, bokeh.area),
      marks: marks.filter(({ kind }) => !LAYER_OF[kind]),
    };
  }

  /** @param {import("./bokeh-figure.js").BokehFigure} bokeh @param {Drawing} drawing */
  #giveAxes(bokeh, { axisLabels, ticks }) {
    const { wordFont: font, wordSize } = this.overlay.style;
    const [text, line, grid] = ["muted", "rule", "faint"].map((name) => this.#colour(name));
    this.#give("style", 0, () => bokeh.setStyle({ text, line, grid, font, size: wordSize - 1 }, this.size));
    this.#give("box", this.box, () => bokeh.setBox(this.box));
    for (const [index, letter] of ["x", "y"].entries()) {
      const [name, own] = [axisLabels?.[index] ?? this.node.dataset[letter] ?? "", ticks?.[letter]];
      // In a low plot, a line of height is worth more than the letter x.
      const label = name === "x" && this.size.height < LOW_PLOT ? "" : name;
      this.#give(`${letter} label`, label, () => bokeh.setAxisLabel(letter, label));
      if (own) this.#give(`${letter} ticks`, own, () => bokeh.setTicks(letter, own));
    }
  }

  /** @param {string} part @param {unknown} value @param {() => void} give */
  #give(part, value, give) {
    const text = JSON.stringify(value);
    if (this.#given.get(part) !== text) give();
    this.#given.set(part, text);
  }

  /** @param {string} layer @param {Mark[]} marks @param {Projection} projection */
  #columns(layer, marks, projection) {
    const { weight } = this.overlay.style;
    /** @type {Record<string, unknown>[]} */
    const rows = [];
    for (const mark of marks) {
      const squares = mark.kind === "squares";
      const points = squares ? squareCorners(mark, projection) : unpack(mark.at, 2);
      const colour = this.#colour(mark.tone);
      const look = {
        colour,
        fill: mark.hollow ? this.#colour("paper") : colour,
        opacity: squares ? 0.1 : mark.opacity,
        width: weight * (squares ? 0.6 : (mark.width ?? (mark.hollow ? 2 : 0))),
        size: weight * (mark.size ?? 0),
        dash: mark.dashed ? [Math.round(6 * weight), Math.round(5 * weight)] : [],
      };
      if (layer === "cloud" || layer === "dots") for (const [x, y] of points) rows.push({ x, y, ...look });
      else {
        // A row for each square, or Bokeh would leave a hole where two overlap.
        const size = squares ? 5 : points.length;
        for (let start = 0; start < points.length; start += size) {
          const part = points.slice(start, start + size);
          rows.push({ x: part.map(([x]) => x), y: part.map(([, y]) => y), ...look });
        }
      }
    }
    return Object.fromEntries(COLUMNS[layer].map((column) => [column, rows.map((row) => row[column])]));
  }

  /** @param {string} name */
  #colour(name) {
    const colour =
      this.#colours.get(name) ?? getComputedStyle(this.node).getPropertyValue(`--${name}`).trim();
    this.#colours.set(name, colour);
    return colour;
  }
}
