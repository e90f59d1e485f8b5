/** Paints marks and labels into an SVG, reusing its elements from frame to frame. */

import { childrenOf, setAttribute, setText } from "../page/dom.js";
import { place } from "./placement.js";
import { length, minus, unpack } from "./points.js";
import { circle, shapesOf } from "./shapes.js";

const SIDES = { left: [-1, 0], right: [1, 0], above: [0, -1], below: [0, 1], on: null };
const SCRIPT_SIZE = 0.7;
const MOST_OBSTACLES_PER_MARK = 64;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const letterWidths = new Map();

/** @param {string} tag */
const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

export class Overlay {
  #paths = svgElement("g");
  #labels = svgElement("g");
  /** @type {number[]} */ #choices = [];
  style = { weight: 1, wordSize: 13, symbolSize: 20, wordFont: "", symbolFont: "" };

  /** @param {Element} svg */
  constructor(svg) {
    this.svg = svg;
    svg.append(this.#paths, this.#labels);
  }

  /** Read sizes and fonts again, which differ on phones and projectors. */
  restyle() {
    const css = getComputedStyle(this.svg);
    /** @param {string} name */
    const number = (name) => parseFloat(css.getPropertyValue(name));
    this.style = {
      weight: number("--weight"),
      wordSize: number("--word-size"),
      symbolSize: number("--symbol-size"),
      wordFont: css.getPropertyValue("--sans"),
      symbolFont: css.getPropertyValue("--serif"),
    };
  }

  /**
   * @param {Mark[]} painted The marks to paint here.
   * @param {Mark[]} shown Every mark of the figure, which labels keep clear of.
   * @param {Projection} projection
   * @param {Point[]} handles On the screen.
   * @param {number} [pointed] The observation to ring.
   */
  paint(painted, shown, projection, handles, pointed = -1) {
    const { weight } = this.style;
    const shapes = painted.flatMap((mark) => shapesOf(mark, projection, handles, weight));
    for (const { rows, at, size = 0, tone } of pointed < 0 ? [] : shown) {
      const point =
        rows && unpack(at, projection.dimensions)[rows === true ? pointed : rows.indexOf(pointed)];
      const radius = (size / 2 + 5) * weight;
      if (point)
        shapes.push({ path: circle(projection.toScreen(point), radius), tone, width: 2, stroke: 0.7 });
    }
    for (const [index, node] of childrenOf(this.#paths, shapes.length, () => svgElement("path")).entries()) {
      const { path, tone, width = 0, stroke = 0, fill = 0, dashed, paper } = shapes[index];
      setAttribute(node, "d", path);
      setAttribute(node, "class", paper ? `${tone} hollow` : tone);
      setAttribute(node, "stroke-width", String(width));
      setAttribute(node, "stroke-opacity", String(stroke));
      setAttribute(node, "fill-opacity", String(fill));
      setAttribute(node, "stroke-dasharray", dashed ? `${4 * weight} ${4 * weight + width}` : null);
    }
    this.#paintLabels(shown, projection, handles);
  }

  /** @param {Mark[]} marks @param {Projection} projection @param {Point[]} handles */
  #paintLabels(marks, projection, handles) {
    const { weight } = this.style;
    const taken = handles.map(([x, y]) => ({ x, y, width: 27 * weight, height: 27 * weight }));
    const lines = [];
    const labels = [];
    const wishes = [];
    for (const mark of marks) {
      if (!["label", "line", "arrow", "dots"].includes(mark.kind)) continue;
      // Base64 spends under 11 letters on a coordinate.
      if (mark.at.length > 11 * projection.dimensions * MOST_OBSTACLES_PER_MARK) continue;
      const screen = unpack(mark.at, projection.dimensions).map(projection.toScreen);
      if (mark.kind === "label") {
        wishes.push(this.#wish(mark, screen, this.#choices[labels.length]));
        labels.push(mark);
      } else if (mark.kind === "dots") {
        const size = (mark.size ?? 0) * weight;
        taken.push(...screen.map(([x, y]) => ({ x, y, width: size, height: size })));
      } else if ((mark.opacity ?? 1) > 0.35) {
        lines.push(...screen.slice(1).map((end, index) => [screen[index], end]));
      }
    }
    const spots = place(wishes, taken, lines, projection.bounds);
    this.#choices = spots.map((spot) => spot?.choice ?? -1);
    for (const [index, node] of childrenOf(this.#labels, labels.length, () => svgElement("text")).entries()) {
      const spot = spots[index];
      setAttribute(node, "display", spot ? null : "none");
      if (spot) this.#write(node, labels[index], spot);
    }
  }

  /** @param {Mark} label @param {Point[]} screen @param {number} last */
  #wish({ text = "", side = "right", optional = false }, [at, awayFrom], last) {
    const { wordSize, wordFont, symbolSize, symbolFont } = this.style;
    const away = awayFrom ? minus(at, awayFrom) : [0, 0];
    const towards = length(away) > 1 ? away.map((value) => value / length(away)) : SIDES[side];
    const plain = typeof text === "string";
    const width = plain
      ? widthOf(text, `${wordSize}px ${wordFont}`)
      : text.reduce(
          (sum, [part, style]) =>
            sum + widthOf(part, `${symbolSize}px ${symbolFont}`) * (shiftOf(style) ? SCRIPT_SIZE : 1),
          0,
        );
    return { at, towards, width: width + 4, height: 1.12 * (plain ? wordSize : symbolSize), optional, last };
  }

  /** @param {Element} node @param {Mark} label @param {{ x: number, y: number }} spot */
  #write(node, { text = "", tone }, { x, y }) {
    const plain = typeof text === "string";
    const size = plain ? this.style.wordSize : this.style.symbolSize;
    setAttribute(node, "class", plain ? tone : `${tone} symbol`);
    setAttribute(node, "x", x.toFixed(1));
    setAttribute(node, "y", (y + size * (plain ? 0.35 : 0.26)).toFixed(1));
    /** @type {Span[]} */
    const spans = plain ? [[text, "", -1]] : text;
    let shift = 0;
    for (const [index, span] of childrenOf(node, spans.length, () => svgElement("tspan")).entries()) {
      const [part, style] = spans[index];
      setText(span, part);
      setAttribute(span, "class", style);
      setAttribute(span, "dy", ((shiftOf(style) - shift) * size).toFixed(1));
      shift = shiftOf(style);
    }
  }
}

/** How far below the line a span sits, in font sizes. @param {string} style */
function shiftOf(style) {
  if (style.startsWith("sub")) return 0.2;
  return style.startsWith("sup") ? -0.35 : 0;
}

/** Letter by letter, since numbers change on every frame and measuring is slow. @param {string} text @param {string} font */
function widthOf(text, font) {
  let width = 0;
  for (const letter of text) {
    if (!letterWidths.has(letter + font)) {
      ruler.font = font;
      letterWidths.set(letter + font, ruler.measureText(letter).width);
    }
    width += letterWidths.get(letter + font) ?? 0;
  }
  return width;
}
