/** A lesson's plan: the largest type that keeps it to one page, A4 or Letter. */

import { onAction, one } from "../../page/dom.js";

const PIXELS_PER_MILLIMETRE = 96 / 25.4;
const PAGE_HEIGHT = 252 * PIXELS_PER_MILLIMETRE;
const [LARGEST_TYPE, SMALLEST_TYPE] = [10.5, 6.5];

const sheet = one(".plan");
sheet.toggleAttribute("data-measuring", true);
for (let size = LARGEST_TYPE; size >= SMALLEST_TYPE; size -= 0.25) {
  sheet.style.setProperty("--print-size", `${size}pt`);
  if (sheet.offsetHeight <= PAGE_HEIGHT) break;
}
sheet.toggleAttribute("data-measuring", false);
onAction("print", () => print());
