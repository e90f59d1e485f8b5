/** A figure as a file that stands alone: plain SVG with no style sheet, or a PNG of that. */

import { Overlay } from "../../figures/overlay.js";
import { Plot } from "../../figures/plot.js";
import { unpack } from "../../figures/points.js";
import { all, element, one } from "../../page/dom.js";

const PNG_LONGER_SIDE = 2400;
const MARGIN = 14;
const TEXT_STYLES = ["font-family", "font-size", "font-style", "font-weight"];
/** A plot's layers from the bottom up; other marks lie above them. */
const LAYERS = [["cloud"], ["area", "squares"], ["line"], ["dots"]];

/** @typedef {import("../../figures/figure.js").Figure} Figure */

/** @param {Figure} figure @returns {Blob | undefined} Nothing if it is not on show. */
export function svgOf(figure) {
  const { drawing, projection, size } = figure;
  if (!drawing || !projection || !size.width) return undefined;
  const svg = make("svg", { role: "img" });
  // Painted beside the figure for a moment, so that the page's styles reach it.
  const easel = element("div", "", "figure unseen");
  easel.append(svg);
  figure.panel.append(easel);
  const style = getComputedStyle(svg);
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();

  const overlay = new Overlay(svg);
  overlay.restyle();
  const marks = Object.values(drawing.marks).filter(({ only }) => only === undefined);
  const handles = Object.values(drawing.handles);
  const tips = handles.map(({ at }) => projection.toScreen(unpack(at, projection.dimensions)[0]));
  /** @type {Mark[]} */
  const knobs = handles.map(({ at, tone, small }) => ({ kind: "dots", at, tone, size: small ? 11 : 14 }));
  const painted = figure instanceof Plot ? [...marks].sort((a, b) => layerOf(a) - layerOf(b)) : marks;
  overlay.paint([...painted, ...knobs], marks, projection, tips);
  writeStylesInto(svg, colour("paper"));

  if (figure instanceof Plot) addAxes(svg, figure, projection, colour);
  const box = figure instanceof Plot ? { x: 0, y: 0, ...size } : trimmed(svg, size);
  set(svg, {
    width: box.width,
    height: box.height,
    viewBox: [box.x, box.y, box.width, box.height].join(" "),
  });
  svg.prepend(
    make("title", {}, one("h2", figure.panel).textContent ?? ""),
    make("desc", {}, drawing.description),
    make("rect", { ...box, fill: colour("paper") }),
  );
  easel.remove();
  // A column's name may hold control characters, which XML forbids.
  const text = new XMLSerializer().serializeToString(svg).replace(/\p{Cc}/gu, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

/** @param {Blob} svg @returns {Promise<Blob>} */
export async function pngOf(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const scale = PNG_LONGER_SIDE / Math.max(image.width, image.height);
  const canvas = element("canvas");
  [canvas.width, canvas.height] = [Math.round(image.width * scale), Math.round(image.height * scale)];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob((png) => resolve(/** @type {Blob} */ (png))));
}

/** A stage without the empty room around its marks. @param {SVGElement} svg @param {Figure["size"]} size */
function trimmed(svg, size) {
  const marks = /** @type {SVGSVGElement} */ (svg).getBBox();
  const [x, y] = [marks.x, marks.y].map((edge) => Math.max(0, Math.floor(edge - MARGIN)));
  const right = Math.min(size.width, Math.ceil(marks.x + marks.width + MARGIN));
  const bottom = Math.min(size.height, Math.ceil(marks.y + marks.height + MARGIN));
  return { x, y, width: right - x, height: bottom - y };
}

/** @param {Mark} mark */
function layerOf({ kind }) {
  const layer = LAYERS.findIndex((kinds) => kinds.includes(kind));
  return layer < 0 ? LAYERS.length : layer;
}

/** As attributes, which slide programs understand better than CSS. @param {Element} svg @param {string} paper */
function writeStylesInto(svg, paper) {
  for (const unplaced of all("[display=none]", svg)) unplaced.remove();
  for (const path of all("path", svg)) {
    const { color } = getComputedStyle(path);
    const fill = path.classList.contains("hollow") ? paper : color;
    set(path, { fill, stroke: color, "stroke-linecap": "round", "stroke-linejoin": "round" });
  }
  for (const text of all("text, tspan", svg)) {
    const style = getComputedStyle(text);
    set(text, Object.fromEntries(TEXT_STYLES.map((name) => [name, style.getPropertyValue(name)])));
    set(text, { fill: style.color, "text-anchor": "middle" });
  }
  for (const node of all("[class]", svg)) node.removeAttribute("class");
}

/** @param {Element} svg @param {Plot} plot @param {Projection} projection @param {(name: string) => string} colour */
function addAxes(svg, plot, { bounds, toScreen }, colour) {
  const { left, right, top, bottom } = bounds;
  const { wordFont, wordSize } = plot.overlay.style;
  const size = wordSize - 1;
  const axes = make("g", { "font-family": wordFont, "font-size": size, fill: colour("muted") });
  /** @param {string} d @param {string} tone */
  const line = (d, tone) => axes.append(make("path", { d, fill: "none", stroke: colour(tone) }));
  /** @param {string} text @param {Record<string, string | number>} place */
  const write = (text, place) => axes.append(make("text", { "text-anchor": "middle", ...place }, text));

  for (const [value, text] of plot.bokeh?.ticks("x") ?? []) {
    const [x] = toScreen([value, 0]);
    line(`M${x} ${top}V${bottom + 3}`, "faint");
    write(text, { x, y: bottom + 6 + size });
  }
  for (const [value, text] of plot.bokeh?.ticks("y") ?? []) {
    const [, y] = toScreen([0, value]);
    line(`M${left - 3} ${y}H${right}`, "faint");
    write(text, { x: left - 7, y: y + 0.35 * size, "text-anchor": "end" });
  }
  line(`M${left} ${top}V${bottom}H${right}`, "rule");
  const [across = "", up = ""] = plot.drawing?.axisLabels ?? [plot.node.dataset.x, plot.node.dataset.y];
  const floor = plot.size.height - 0.35 * size;
  if (floor > bottom + 2 * size) write(across, { x: (left + right) / 2, y: floor });
  write(up, { transform: `translate(${size + 1} ${(top + bottom) / 2}) rotate(-90)` });

  const frame = make("clipPath", { id: "frame" });
  frame.append(make("rect", { x: left, y: top, width: right - left, height: bottom - top }));
  set(svg.children[0], { "clip-path": "url(#frame)" });
  svg.prepend(frame, axes);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] */
function make(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.textContent = text;
  set(node, attributes);
  return node;
}

/** @param {Element} node @param {Record<string, string | number>} attributes */
function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
}
