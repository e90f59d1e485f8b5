/** Finds each label the nearest free spot beside its point. */

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Rectangle Centred on x, y.
 * @typedef {{ at: Point, towards: Point | null, width: number, height: number, optional: boolean, last: number }} Wish
 *   `towards` is the direction wanted, or null to sit on the point; `last` is the previous frame's choice.
 */

const DIRECTIONS = Array.from({ length: 12 }, (_, index) => [
  Math.cos((index * Math.PI) / 6),
  Math.sin((index * Math.PI) / 6),
]);
const GAPS = [5, 14, 26, 40];
const COST = { overlap: 30, line: 4, turn: 1.1, gap: 0.075, change: 0.8, tooMuchForOptional: 7 };

/**
 * @param {Wish[]} wishes In order of importance.
 * @param {Rectangle[]} taken Handles and dots. The labels are added to it.
 * @param {Point[][]} lines Pairs of ends.
 * @param {Projection["bounds"]} bounds
 * @returns {(Rectangle & { choice: number } | null)[]}
 */
export function place(wishes, taken, lines, bounds) {
  return wishes.map((wish) => {
    const [x, y] = wish.at;
    const inView = x > bounds.left - 8 && x < bounds.right + 8 && y > bounds.top - 8 && y < bounds.bottom + 8;
    const spot = inView ? bestSpot(wish, taken, lines, bounds) : null;
    if (spot) taken.push(spot);
    return spot;
  });
}

/** @param {Wish} wish @param {Rectangle[]} taken @param {Point[][]} lines @param {Projection["bounds"]} bounds */
function bestSpot({ at, towards, width, height, optional, last }, taken, lines, bounds) {
  if (!towards) {
    const spot = { x: at[0], y: at[1], width, height, choice: -1 };
    return optional && taken.some((other) => overlap(spot, other)) ? null : spot;
  }
  let best = null;
  let least = optional ? COST.tooMuchForOptional : Infinity;
  for (const [ring, gap] of GAPS.entries()) {
    for (const [turn, [dx, dy]] of DIRECTIONS.entries()) {
      const choice = ring * DIRECTIONS.length + turn;
      let cost = COST.gap * gap + COST.turn * (1 - dx * towards[0] - dy * towards[1]);
      if (choice !== last) cost += COST.change;
      if (cost >= least) continue;
      const reach = gap + Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
      const x = Math.min(Math.max(at[0] + dx * reach, bounds.left + width / 2), bounds.right - width / 2);
      const y = Math.min(Math.max(at[1] + dy * reach, bounds.top + height / 2), bounds.bottom - height / 2);
      const spot = { x, y, width, height, choice };
      for (const other of taken) if (overlap(spot, other)) cost += COST.overlap;
      for (let index = 0; index < lines.length && cost < least; index++) {
        if (crosses(lines[index], spot)) cost += COST.line;
      }
      if (cost < least) [best, least] = [spot, cost];
    }
  }
  return best;
}

/** @param {Rectangle} a @param {Rectangle} b */
function overlap(a, b) {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
}

/** @param {Point[]} ends @param {Rectangle} box */
function crosses([[x0, y0], [x1, y1]], { x, y, width, height }) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const [offX, offY] = [(x0 + x1) / 2 - x, (y0 + y1) / 2 - y];
  return (
    2 * Math.abs(offX) < width + Math.abs(dx) &&
    2 * Math.abs(offY) < height + Math.abs(dy) &&
    2 * Math.abs(offX * dy - offY * dx) < width * Math.abs(dy) + height * Math.abs(dx)
  );
}
