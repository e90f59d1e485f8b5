/** Points, and the little vector arithmetic that painting and pointing need. */

/** @param {string} packed Base64 of float64. */
export function coordinates(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Float64Array(bytes.buffer);
}

/** @param {string} packed @param {number} dimensions @returns {Point[]} */
export function unpack(packed, dimensions) {
  const flat = coordinates(packed);
  const points = [];
  for (let at = 0; at < flat.length; at += dimensions) {
    points.push(dimensions === 2 ? [flat[at], flat[at + 1]] : [flat[at], flat[at + 1], flat[at + 2]]);
  }
  return points;
}

/** `from` moved `times` along `direction`. @param {Point} from @param {Point} direction */
export const moved = (from, direction, times = 1) =>
  from.map((value, axis) => value + times * direction[axis]);
/** @param {Point} a @param {Point} b */
export const minus = (a, b) => moved(a, b, -1);
/** @param {Point} a @param {Point} b */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
/** @param {Point} a @param {Point} b */
export const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
/** @param {Point} a */
export const length = (a) => Math.sqrt(dot(a, a));
/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** How many of each direction lead nearest to `target`. @param {Point[]} directions One or two. @param {Point} target */
export function amountsOf([u, v], target) {
  if (!v) return [dot(target, u) / dot(u, u)];
  const [uu, uv, vv, ut, vt] = [dot(u, u), dot(u, v), dot(v, v), dot(u, target), dot(v, target)];
  const determinant = uu * vv - uv * uv;
  return [(ut * vv - vt * uv) / determinant, (vt * uu - ut * uv) / determinant];
}

/** `box` widened so that a unit is as long across as up. @param {number[]} box @param {{ width: number, height: number }} size */
export function equalised([left, right, bottom, top], { width, height }) {
  const unit = Math.max((right - left) / width, (top - bottom) / height) / 2;
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  return [x - unit * width, x + unit * width, y - unit * height, y + unit * height];
}

/**
 * @param {number[]} box
 * @param {{ left?: number, top?: number, width: number, height: number }} area On the screen.
 * @param {boolean} [equal]
 * @returns {Projection}
 */
export function boxProjection(box, area, equal = false) {
  const [x0, x1, y0, y1] = equal ? equalised(box, area) : box;
  const { left = 0, top = 0, width, height } = area;
  return {
    dimensions: 2,
    bounds: { left, top, right: left + width, bottom: top + height },
    toScreen: ([x, y]) => [left + ((x - x0) / (x1 - x0)) * width, top + ((y1 - y) / (y1 - y0)) * height],
  };
}

/** The corners of a `squares` mark, in the plot's units, parted by NaN. @param {Mark} mark @param {Projection} projection */
export function squareCorners(mark, { toScreen, bounds }) {
  const ends = unpack(mark.at, 2);
  const corners = [];
  for (let at = 0; at < ends.length; at += 2) {
    const [[x, bottom], [, top]] = [ends[at], ends[at + 1]];
    const [across, start] = toScreen([x, bottom]);
    const side = Math.abs(toScreen([x, top])[1] - start);
    // To the right, unless that leaves the plot and the left has more room.
    const leftwards = across + side > bounds.right && across - bounds.left > bounds.right - across;
    const far = x + (leftwards ? -side : side) / (toScreen([x + 1, bottom])[0] - across);
    corners.push([x, bottom], [far, bottom], [far, top], [x, top], [NaN, NaN]);
  }
  return corners;
}
