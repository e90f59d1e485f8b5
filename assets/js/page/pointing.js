/** Pointing at an observation anywhere lights it up everywhere. */

import { all } from "./dom.js";

/** @param {(row: number) => void} onChange Called with -1 when nothing is pointed at. */
export function followPointing(onChange) {
  let pointed = -1;
  /** @param {EventTarget | null} target */
  const pointAt = (target) => {
    const holder = target instanceof Element ? target.closest("[data-row]") : null;
    const row = Number(holder?.getAttribute("data-row") ?? -1);
    if (row === pointed) return;
    pointed = row;
    for (const lit of all("[data-pointed]")) lit.removeAttribute("data-pointed");
    for (const lit of all(`[data-row="${row}"]`)) lit.setAttribute("data-pointed", "");
    onChange(row);
  };
  for (const kind of ["pointerover", "focusin"]) addEventListener(kind, ({ target }) => pointAt(target));
  addEventListener("focusout", () => pointAt(null));
}
