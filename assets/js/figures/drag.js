/** All dragging: one pointer at a time, captured, whatever the device. */

const TAP_SLACK = { mouse: 0, other: 3 };

let dragging = false;

/**
 * Follow the pointer that just went down. Offsets are in pixels from where it went down.
 * @param {PointerEvent} down
 * @param {HTMLElement} holder
 * @param {{ move(offset: Point): void, drop?(offset: Point): void, tap?(): void, cancel?(): void, end?(): void }} on
 * @returns {boolean} False if another drag is under way, or it was not the main button.
 */
export function follow(down, holder, on) {
  if (dragging || down.button !== 0) return false;
  dragging = true;
  const listening = new AbortController();
  const options = { signal: listening.signal };
  const slack = down.pointerType === "mouse" ? TAP_SLACK.mouse : TAP_SLACK.other;
  /** @type {Point | null} */
  let offset = null;

  /** @param {() => void} last */
  const finish = (last) => {
    dragging = false;
    listening.abort();
    last();
    on.end?.();
  };
  /** @param {string} kind @param {(event: PointerEvent) => void} listener */
  const listen = (kind, listener) => {
    const ours = (/** @type {any} */ event) => event.pointerId === down.pointerId && listener(event);
    addEventListener(kind, ours, options);
  };

  holder.setPointerCapture(down.pointerId);
  listen("pointermove", ({ clientX, clientY }) => {
    const now = [clientX - down.clientX, clientY - down.clientY];
    if (!offset && Math.hypot(...now) <= slack) return;
    offset = now;
    on.move(offset);
  });
  listen("pointerup", () => finish(() => (offset ? on.drop?.(offset) : on.tap?.())));
  // The system took the pointer (a call, a scroll): keep what was done so far.
  listen("pointercancel", () => finish(() => offset && on.drop?.(offset)));
  addEventListener(
    "keydown",
    ({ key }) => key === "Escape" && finish(() => offset && on.cancel?.()),
    options,
  );
  return true;
}
