/** The orthographic camera of a stage. One scale serves every direction, so lengths are honest. */

import { dot, minus, moved } from "./points.js";

/**
 * `azimuth` is the floor direction laid across the screen; `centre` is the point at its middle.
 * @typedef {{ azimuth: number, elevation: number, scale: number, centre: Point }} View
 * @typedef {{ width: number, height: number }} Size
 */

const RADIANS = Math.PI / 180;

/** The scene directions that point right and up on the screen. @param {number} azimuth @param {number} elevation @param {boolean} mirrored */
function screenAxes(azimuth, elevation, mirrored) {
  const [cos, sin] = [Math.cos(azimuth * RADIANS), Math.sin(azimuth * RADIANS)];
  const depth = Math.sin(elevation * RADIANS) * (mirrored ? -1 : 1);
  return [
    [cos, sin, 0],
    [-sin * depth, cos * depth, Math.cos(elevation * RADIANS)],
  ];
}

/** @param {View} view @param {boolean} mirrored @param {Size} size @returns {Projection} */
export function project({ azimuth, elevation, scale, centre }, mirrored, { width, height }) {
  const [right, up] = screenAxes(azimuth, elevation, mirrored);
  const [x0, y0] = [width / 2 - scale * dot(centre, right), height / 2 + scale * dot(centre, up)];
  return {
    dimensions: 3,
    bounds: { left: 0, top: 0, right: width, bottom: height },
    toScreen: (point) => [x0 + scale * dot(point, right), y0 - scale * dot(point, up)],
  };
}

/**
 * The view from these angles that just holds `points`, with a margin for labels.
 * @param {Point[]} points @param {number[]} angles @param {boolean} mirrored @param {Size} size
 * @returns {View}
 */
export function fittedView(points, [azimuth, elevation], mirrored, { width, height }) {
  /** @param {Point} direction */
  const extent = (direction) => {
    const along = points.map((point) => dot(point, direction));
    const [low, high] = [Math.min(...along), Math.max(...along)];
    return { middle: (low + high) / 2, span: high - low };
  };
  const axes = screenAxes(azimuth, elevation, mirrored);
  let centre = [0, 1, 2].map((axis) => extent([0, 1, 2].map((other) => Number(other === axis))).middle);
  for (const axis of axes) centre = moved(centre, axis, extent(axis).middle - dot(centre, axis));
  const margin = Math.min(44, 0.13 * height);
  const scale = Math.min((width - margin) / extent(axes[0]).span, (height - margin) / extent(axes[1]).span);
  return { azimuth, elevation, centre, scale: scale > 0 && scale < Infinity ? scale : 1 };
}

/** @param {View} from @param {View} to @param {number} part @returns {View} */
export function between(from, to, part) {
  const turn = ((((to.azimuth - from.azimuth) % 360) + 540) % 360) - 180;
  return {
    azimuth: from.azimuth + part * turn,
    elevation: from.elevation + part * (to.elevation - from.elevation),
    scale: from.scale * (to.scale / from.scale) ** part,
    centre: moved(from.centre, minus(to.centre, from.centre), part),
  };
}
