/** The home page: a picture from each lesson, and how far the student has come. */

import { fittedView, project } from "./figures/camera.js";
import { Overlay } from "./figures/overlay.js";
import { boxProjection, unpack } from "./figures/points.js";
import { all, one } from "./page/dom.js";
import { progressOf } from "./work/progress.js";

/** @type {Record<string, { drawing: Drawing, mirrored: boolean, equal: boolean }>} */
const covers = JSON.parse(one("#covers").textContent ?? "");

for (const svg of all("[data-cover]")) {
  const { drawing, mirrored, equal } = covers[svg.dataset.cover ?? ""];
  const overlay = new Overlay(svg);
  // A small picture has room for symbols, but not for numbers and notes.
  const marks = Object.values(drawing.marks).filter(
    (mark) => typeof mark.text !== "string" && mark.only === undefined,
  );
  new ResizeObserver(([{ contentRect: size }]) => {
    const angles = drawing.cameras?.home ?? [0, 0];
    const projection = drawing.box
      ? boxProjection(drawing.box, size, equal)
      : project(fittedView(unpack(drawing.keep ?? "", 3), angles, mirrored, size), mirrored, size);
    overlay.restyle();
    overlay.paint(marks, marks, projection, []);
  }).observe(svg);
}

for (const count of all("[data-solved-in]")) {
  const { solved } = progressOf(count.dataset.solvedIn ?? "");
  count.textContent = String(count.dataset.tasks?.split(" ").filter((key) => key in solved).length);
}
