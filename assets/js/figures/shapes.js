/** Marks as SVG paths. */

import { amountsOf, length, minus, moved, squareCorners, unpack } from "./points.js";

/**
 * `stroke` and `fill` are opacities; `paper` fills with the background instead of the tone.
 * @typedef {{ path: string, tone: string, width?: number, stroke?: number, fill?: number, dashed?: boolean, paper?: boolean }} Shape
 */

const HANDLE_RADIUS = 8;
const MOST_GRID_LINES = 16;

/**
 * @param {Mark} mark
 * @param {Projection} projection
 * @param {Point[]} handles Where handles are on the screen: an arrow's head stops short of one.
 * @param {number} weight What widths and sizes are multiplied by.
 * @returns {Shape[]}
 */
export function shapesOf(mark, projection, handles, weight) {
  const { tone, dashed, opacity = 1 } = mark;
  const width = (mark.width ?? 0) * weight;
  const points =
    mark.kind === "squares" ? squareCorners(mark, projection) : unpack(mark.at, projection.dimensions);
  const screen = points.map(projection.toScreen);
  switch (mark.kind) {
    case "line":
      return [{ path: through(screen), tone, width, stroke: opacity, dashed }];
    case "area":
      return [{ path: through(screen, "Z"), tone, width, stroke: 0.6, fill: opacity }];
    case "squares":
      return [{ path: through(screen, "Z"), tone, width: 1, stroke: 0.4, fill: 0.1 }];
    case "dots":
    case "cloud": {
      const path = screen.map((at) => circle(at, ((mark.size ?? 0) * weight) / 2)).join("");
      const ring = { width: 2 * weight, stroke: opacity, paper: true };
      return [{ path, tone, fill: opacity, ...(mark.hollow && ring) }];
    }
    case "arrow":
      return arrow(points, screen, handles, { path: "", tone, width, stroke: opacity, dashed }, weight);
    case "ball":
      return [{ path: silhouette(screen), tone, width: 1.25 * weight, stroke: 0.6, fill: opacity }];
    case "grid":
      return [{ path: through(lattice(points).map(projection.toScreen)), tone, width: weight, stroke: 0.22 }];
    default:
      return [];
  }
}

/** @param {Point[]} points @param {string} [close] */
function through(points, close = "") {
  let path = "";
  let penDown = false;
  for (const [x, y] of points) {
    const finite = Number.isFinite(x + y);
    if (finite) path += `${penDown ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`;
    else if (penDown) path += close;
    penDown = finite;
  }
  return penDown ? path + close : path;
}

/** @param {Point} centre @param {number} radius */
export function circle([x, y], radius) {
  if (!Number.isFinite(x + y)) return "";
  const half = `a${radius} ${radius} 0 1 0`;
  return `M${(x - radius).toFixed(1)} ${y.toFixed(1)}${half} ${2 * radius} 0${half} ${-2 * radius} 0`;
}

/** @param {Point[]} ends @param {Point[]} screen @param {Point[]} handles @param {Shape} shaft @param {number} weight @returns {Shape[]} */
function arrow(ends, [start, end], handles, shaft, weight) {
  const { tone, stroke } = shaft;
  const span = length(minus(end, start));
  if (!(span > 0.05)) {
    const endOn = length(minus(ends[1], ends[0])) > 1e-6 * length(ends[1]);
    return endOn ? [{ ...shaft, path: circle(end, 12 * weight) + circle(end, 1), width: 2 * weight }] : [];
  }
  const direction = minus(end, start).map((value) => value / span);
  const underHandle = handles.some((handle) => length(minus(handle, end)) < 2);
  const reach = Math.max(0, span - (underHandle ? HANDLE_RADIUS * weight : 0));
  const head = Math.min(6 * weight + 2.4 * (shaft.width ?? 0), 0.6 * reach);
  const [tip, neck] = [moved(start, direction, reach), moved(start, direction, reach - head)];
  const across = [-direction[1], direction[0]];
  return [
    { ...shaft, path: through([start, neck]) },
    {
      path: through([tip, moved(neck, across, 0.42 * head), moved(neck, across, -0.42 * head)], "Z"),
      tone,
      fill: stroke,
    },
  ];
}

/** The outline of an ellipsoid is the ellipse of its projected semi-axes. @param {Point[]} screen The origin, the centre, then the semi-axes. */
function silhouette([origin, centre, ...tips]) {
  const axes = tips.map((tip) => minus(tip, origin));
  /** @param {number} i @param {number} j */
  const spread = (i, j) => axes.reduce((sum, axis) => sum + axis[i] * axis[j], 0);
  const wide = Math.sqrt(spread(0, 0));
  const lean = wide ? spread(0, 1) / wide : 0;
  const tall = Math.sqrt(Math.max(0, spread(1, 1) - lean * lean));
  const turns = Array.from({ length: 96 }, (_, index) => (index * Math.PI) / 48);
  return through(
    turns.map((t) => [centre[0] + wide * Math.cos(t), centre[1] + lean * Math.cos(t) + tall * Math.sin(t)]),
    "Z",
  );
}

/** Grid lines inside a convex outline, thinned where they would crowd. @param {Point[]} points Two vectors, then the outline. */
function lattice([first, second, ...outline]) {
  const amounts = outline.map((corner) => amountsOf([first, second], corner));
  const lines = [];
  for (const axis of [0, 1]) {
    const levels = amounts.map((amount) => amount[axis]);
    const [low, high] = [Math.min(...levels), Math.max(...levels)];
    if (!(high - low < 1e9 && Math.abs(low) < 1e12)) continue;
    const gap = 2 ** Math.max(0, Math.ceil(Math.log2((high - low) / MOST_GRID_LINES)));
    for (let level = Math.ceil(low / gap) * gap; level < high; level += gap) {
      for (const [index, corner] of outline.entries()) {
        const next = (index + 1) % outline.length;
        if (levels[index] <= level === levels[next] <= level) continue;
        const part = (level - levels[index]) / (levels[next] - levels[index]);
        lines.push(moved(corner, minus(outline[next], corner), part));
      }
      lines.push([NaN, NaN, NaN]);
    }
  }
  return lines;
}
