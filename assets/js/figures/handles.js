/** The handles over one figure: real buttons, moved by pointer or keys. */

import { copyOf, one, setAttribute } from "../page/dom.js";
import { say } from "../page/messages.js";
import { follow } from "./drag.js";
import { amountsOf, clamp, cross, dot, length, minus, moved, unpack } from "./points.js";

/** @type {Record<string, Point>} */
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STACKED_WITHIN = 7;
const LEAST_FORESHORTENING = 0.12;

/**
 * `across` holds the screen images of the directions in `along`.
 * @typedef {{ name: string, node: HTMLElement, state: HandleFrame, at: Point, along: Point[], screen: Point, across: Point[], edgeOn: boolean, rank: number }} Handle
 */

export class Handles {
  /** @type {Map<string, Handle>} */ #byName = new Map();
  /** @type {Projection | null} */ #projection = null;
  /** @type {string | null} */ held = null;
  #clamped = false;
  #topRank = 0;

  /**
   * @param {HTMLElement} figure
   * @param {import("../engine/session.js").Session} session
   * @param {{ grab(): void, release(): void }} on
   */
  constructor(figure, session, on) {
    this.figure = figure;
    this.session = session;
    this.on = on;
  }

  /**
   * @param {Drawing["handles"]} states
   * @param {Projection} projection
   * @param {boolean} clamped Whether the engine is holding the dragged handle back.
   * @returns {Point[]} Where they are on the screen.
   */
  show(states, projection, clamped) {
    this.#projection = projection;
    this.#clamped = clamped;
    for (const [name, { node }] of this.#byName) {
      if (name in states || name === this.held) continue;
      node.remove();
      this.#byName.delete(name);
    }
    const { toScreen, dimensions, bounds } = projection;
    const handles = Object.entries(states).map(([name, state]) => {
      const [at] = unpack(state.at, dimensions);
      const along = unpack(state.along, dimensions);
      const screen = toScreen(at);
      const across = along.map((direction) => minus(toScreen(moved(at, direction)), screen));
      const { node, rank } = this.#byName.get(name) ?? { node: this.#add(name), rank: 0 };
      const handle = {
        name,
        node,
        state,
        at,
        along,
        screen,
        across,
        rank,
        edgeOn: isEdgeOn(along, across, projection),
      };
      this.#byName.set(name, handle);
      return handle;
    });
    for (const handle of handles) {
      const { name, node, state, screen, edgeOn } = handle;
      const [x, y] = screen;
      const stack = state.locked ? 0 : this.#stackAt(screen).length;
      const inView =
        x > bounds.left - 2 && x < bounds.right + 2 && y > bounds.top - 2 && y < bounds.bottom + 2;
      if (name !== this.held || clamped) moveTo(node, screen);
      Object.assign(node, { pixelsPerUnit: handle.across });
      setAttribute(
        node,
        "class",
        `handle ${state.tone}${state.small ? " small" : ""}${inView || name === this.held ? "" : " unseen"}`,
      );
      setAttribute(node, "aria-label", `${state.label}: ${state.value}`);
      setAttribute(node, "aria-disabled", state.locked ? "true" : null);
      setAttribute(node, "tabindex", state.locked ? "-1" : null);
      setAttribute(node, "data-row", state.row < 0 ? null : String(state.row));
      setAttribute(node, "data-edge-on", edgeOn ? "" : null);
      setAttribute(node, "data-stack", stack > 1 ? String(stack) : null);
    }
    return handles.map(({ screen }) => screen);
  }

  /** Drag a handle with a pointer that has just gone down. @param {string} name @param {PointerEvent} down */
  grab(name, down) {
    const handle = this.#byName.get(name);
    if (!handle || !this.#projection) return;
    const { node, at, along, across, screen, state } = handle;
    const { bounds } = this.#projection;
    // Grabbed again before its release was answered, it is ahead of the frame.
    const from = this.held === name ? node.style.translate.split(" ").map(Number.parseFloat) : screen;
    /** @param {Point} offset */
    const target = (offset) => {
      const [x, y] = moved(from, offset);
      const wanted = [clamp(x, bounds.left, bounds.right), clamp(y, bounds.top, bounds.bottom)];
      const amounts = amountsOf(across, minus(wanted, screen));
      if (!this.#clamped)
        moveTo(
          node,
          across.reduce((to, step, i) => moved(to, step, amounts[i]), screen),
        );
      return { handle: name, to: along.reduce((to, step, i) => moved(to, step, amounts[i]), at) };
    };
    const refusal = state.locked
      ? "That handle is locked in this step. Use the ones with a halo."
      : handle.edgeOn &&
        "From this side that handle cannot follow the pointer. Press Home, or use the arrow keys.";
    /** @type {Promise<unknown>} */
    let settled = Promise.resolve();
    const started = follow(down, node, {
      move: (offset) => (refusal ? say(refusal) : this.session.act({ do: "move", ...target(offset) })),
      drop: (offset) => refusal || (settled = this.session.act({ do: "drop", ...target(offset) })),
      cancel: () => (settled = this.session.act({ do: "cancel" })),
      tap: () => this.#cycle(screen),
      end: async () => {
        node.removeAttribute("data-held");
        await settled;
        if (this.figure.querySelector("[data-held]")) return;
        this.held = null;
        this.on.release();
      },
    });
    if (!started) return;
    this.held = name;
    node.setAttribute("data-held", "");
    node.focus({ preventScroll: true });
    this.on.grab();
  }

  /** @param {string} name */
  #add(name) {
    const node = copyOf(one("#handle"));
    node.dataset.handle = name;
    node.addEventListener("pointerdown", (down) => {
      down.stopPropagation();
      // Targets overlap on a phone, so the nearest centre wins, not the topmost element.
      const { left, top } = this.figure.getBoundingClientRect();
      this.grab(this.#stackAt([down.clientX - left, down.clientY - top], 24)[0]?.name ?? name, down);
    });
    // Or the browser would move the focus to the element under the pointer.
    node.addEventListener("mousedown", (event) => event.preventDefault());
    node.addEventListener("keydown", (event) => this.#pressKey(name, event));
    node.addEventListener("dblclick", () => this.#remove(name));
    this.figure.append(node);
    return node;
  }

  /** The free handles on the spot nearest to `point`, topmost first. @param {Point} point */
  #stackAt(point, within = 0) {
    /** @param {Handle} handle */
    const distance = ({ screen }) => length(minus(screen, point));
    const free = [...this.#byName.values()].filter(
      (h) => !h.state.locked && distance(h) <= within + STACKED_WITHIN,
    );
    const [nearest] = free.toSorted((a, b) => distance(a) - distance(b));
    return free
      .filter(({ screen }) => length(minus(screen, nearest.screen)) < STACKED_WITHIN)
      .sort(
        (a, b) =>
          Number(a.edgeOn) - Number(b.edgeOn) || b.rank - a.rank || Math.round(distance(a) - distance(b)),
      );
  }

  /** Bring the lowest of several handles on one spot to the top. @param {Point} screen */
  #cycle(screen) {
    const stack = this.#stackAt(screen);
    if (stack.length < 2) return;
    const lowest = stack[stack.length - 1];
    lowest.rank = ++this.#topRank;
    lowest.node.style.zIndex = String(2 + lowest.rank);
    lowest.node.focus({ preventScroll: true });
  }

  /** @param {string} name */
  #remove(name) {
    if (this.#byName.get(name)?.state.removable) this.session.act({ do: "remove", handle: name });
  }

  /** @param {string} name @param {KeyboardEvent} event */
  #pressKey(name, event) {
    if (["Delete", "Backspace"].includes(event.key)) this.#remove(name);
    const [handle, key] = [this.#byName.get(name), KEYS[event.key]];
    if (!handle || !key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    // The direction that looks more level answers to left and right, the other to up and down.
    const level = handle.across.map((step) => Math.abs(step[0]) / (length(step) || 1));
    const sideways = level.indexOf(Math.max(...level));
    const axis = level.length === 1 || key[0] ? sideways : 1 - sideways;
    const lean = dot(handle.across[axis], key);
    const sign = Math.abs(lean) > 1e-3 * length(handle.across[axis]) ? Math.sign(lean) : key[0] - key[1];
    const by = level.map((_, index) => (index === axis ? sign * (event.shiftKey ? 10 : 1) : 0));
    this.session.act({ do: "nudge", handle: name, by });
  }
}

/** @param {HTMLElement} node @param {Point} screen */
function moveTo(node, [x, y]) {
  node.style.translate = `${x.toFixed(1)}px ${y.toFixed(1)}px`;
}

/** Whether the line or plane is seen so nearly end-on that a pixel would be a leap. @param {Point[]} along @param {Point[]} across @param {Projection} projection */
function isEdgeOn([u, v], across, { dimensions, toScreen }) {
  if (dimensions === 2) return false;
  const origin = toScreen([0, 0, 0]);
  const scale = Math.hypot(toScreen([1, 0, 0])[0] - origin[0], toScreen([0, 1, 0])[0] - origin[0]);
  const seen = v ? Math.abs(cross(across[0], across[1])) / scale ** 2 : length(across[0]) / scale;
  const whole = v ? Math.sqrt(dot(u, u) * dot(v, v) - dot(u, v) ** 2) : length(u);
  return !(seen > LEAST_FORESHORTENING * whole);
}
