/** Present mode: large type and thick lines, a clicker's keys, and answers held back. */

import { Stage } from "../figures/stage.js";
import { all, onAction, one } from "../page/dom.js";
import { openDrawer } from "../page/drawers.js";
import { readPart, writeParts } from "../work/fragment.js";

// Kept per tab and out of the address, so that a link shared from the projector opens as usual.
const KEY = "regression-geometry:present";
const FITTED = ":is(.lines, .caption, h2)";
const SMALLEST_TYPE = 13;
/** @type {Record<string, number>} */
const PAGE_KEYS = { PageDown: 1, PageUp: -1 };
/** @type {Record<string, number>} */
const ARROW_KEYS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const root = document.documentElement;
const presenting = () => root.hasAttribute("data-present");
const currentStep = () => one("article[data-step]:not([hidden])");

/** @param {import("../lesson.js").Page} page */
export function start({ session, display, ready }) {
  const arrange = () => {
    const wide = !currentStep().querySelector(".predict, .task") && session.frame.layout.views.length > 1;
    const words = one(".words");
    root.toggleAttribute("data-banner", presenting() && wide && !root.hasAttribute("data-with-text"));
    // Controls that need more than one row get the column back.
    if (words.scrollHeight > words.clientHeight || words.scrollWidth > words.clientWidth) {
      root.toggleAttribute("data-banner", false);
    }
    fitReadouts();
  };

  /** @param {boolean} on */
  const present = (on) => {
    root.toggleAttribute("data-present", on);
    one("[data-action=present]").setAttribute("aria-pressed", String(on));
    remember(on);
    openDrawer("");
    arrange();
    dispatchEvent(new Event("restyle"));
  };

  /** @type {Record<string, () => void>} */
  const keys = {
    u: () => one("[data-action=undo]").click(),
    r: () => one("[data-action=reset]").click(),
    h() {
      for (const figure of display.figures.values()) if (figure instanceof Stage) figure.look("home");
    },
    a: reveal,
    // What a clicker's third button sends.
    b: reveal,
    ".": reveal,
    t() {
      root.toggleAttribute("data-with-text");
      arrange();
    },
    f: () => void (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen?.()),
  };

  onAction("present", () => present(!presenting()));
  for (const button of all("[data-key]")) button.addEventListener("click", keys[button.dataset.key ?? ""]);
  addEventListener("keydown", (event) => presenting() && press(event, keys));
  // A handle that kept the focus after a drag would take the clicker's next arrow for itself.
  addEventListener("click", letGoOfFocus, true);
  addEventListener("pointerup", letGoOfFocus, true);
  addEventListener("resize", arrange);
  session.listeners.push(({ whole, patch, work }) => {
    if (!presenting()) return;
    if (whole || patch?.step) arrange();
    else if (work) shrinkReadouts();
  });

  const asked = readPart("present") !== null;
  if (asked) writeParts({ present: null });
  if (asked || (remembered() && readPart("embed") === null)) present(true);
  ready.then(arrange);
}

/** @param {KeyboardEvent} event @param {Record<string, () => void>} keys */
function press(event, keys) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const within = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector);
  if (within("input[type=text], input[type=number], textarea, dialog")) return;
  const way = PAGE_KEYS[key] ?? (within(".handle, input, select") ? 0 : ARROW_KEYS[key]);
  const command = within("select") ? undefined : keys[key?.toLowerCase()];
  if (!way && !command) return;
  event.preventDefault();
  if (way) one(`[data-action=${way > 0 ? "next" : "back"}]`).click();
  else if (!event.repeat || key === "u") command?.();
}

/** @param {MouseEvent} event */
function letGoOfFocus(event) {
  const focused = document.activeElement;
  const byKeyboard = event.type === "click" && event.detail === 0;
  if (!presenting() || byKeyboard || !(focused instanceof HTMLElement)) return;
  if (focused.matches(".handle, .figure, .control input:not([type=text])")) focused.blur();
}

/** Show this step's answers, or hide them again. */
function reveal() {
  const step = currentStep();
  if (!step.toggleAttribute("data-revealed")) return;
  for (const right of all("[data-right=true]", step)) {
    one(`[data-choice="${right.dataset.explains}"]`, step).toggleAttribute("data-answer", true);
    right.scrollIntoView({ block: "nearest" });
  }
  dispatchEvent(new CustomEvent("reveal", { detail: { step: step.dataset.step } }));
}

/** Cards, captions and headings in the style sheet's large type, or as near to it as fits. */
function fitReadouts() {
  for (const words of all(FITTED)) words.style.fontSize = "";
  if (presenting()) shrinkReadouts();
}

/** Only ever smaller within a step, so that the type does not pulse. */
function shrinkReadouts() {
  for (const words of all(`.panel:not([hidden]) ${FITTED}`)) {
    const isCard = words.matches(".lines");
    const spills = () =>
      words.scrollWidth > words.clientWidth || (isCard && words.scrollHeight > words.clientHeight);
    if (!spills()) continue;
    let size = parseFloat(getComputedStyle(words).fontSize);
    while (size > SMALLEST_TYPE && spills()) words.style.fontSize = `${--size}px`;
    // Numbers grow longer during a drag.
    if (words.querySelector("[data-readout]"))
      words.style.fontSize = `${Math.max(SMALLEST_TYPE, size - 1)}px`;
  }
}

function remembered() {
  try {
    return sessionStorage.getItem(KEY) === "true";
  } catch {
    return false;
  }
}

/** @param {boolean} on */
function remember(on) {
  try {
    sessionStorage.setItem(KEY, String(on));
  } catch {
    // With storage denied, the mode lasts for this page.
  }
}
