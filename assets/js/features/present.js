/** Present mode: large type and thick lines, a clicker's keys, and answers held back. */

import { Stage } from "../figures/stage.js";
import { all, onAction, one } from "../page/dom.js";
import { openDrawer } from "../page/drawers.js";
import { readPart, writeParts } from "../work/fragment.js";

// Kept per tab and out of the address, so that a link shared from the projector opens as usual.
const KEY = "regression-geometry:present";
const LARGEST_TYPE = 26;
const SMALLEST_TYPE = 13;
const MOST_CONTROLS_IN_A_ROW = 4;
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
    const asks = currentStep().querySelector(".predict, .task");
    const crowded = session.frame.layout.controls.length > MOST_CONTROLS_IN_A_ROW;
    root.toggleAttribute("data-banner", !asks && !crowded && !root.hasAttribute("data-with-text"));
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
  addEventListener("resize", fitReadouts);
  session.listeners.push(({ whole, patch }) => {
    if (!presenting()) return;
    if (whole || patch?.step) arrange();
    else if (!all("[data-held]").length) shrinkReadouts();
  });

  const asked = readPart("present") !== null;
  if (asked) writeParts({ present: null });
  if (asked || (remembered() && readPart("embed") === null)) present(true);
  ready.then(fitReadouts);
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

/** Each card's type, as large as its panel allows. */
function fitReadouts() {
  for (const lines of all(".lines")) lines.style.fontSize = presenting() ? `${LARGEST_TYPE}px` : "";
  if (presenting()) shrinkReadouts();
}

/** Only ever smaller within a step, and never under a held handle, so that the type does not pulse. */
function shrinkReadouts() {
  for (const lines of all(".panel:not([hidden]) .lines")) {
    const spills = () => lines.scrollWidth > lines.clientWidth || lines.scrollHeight > lines.clientHeight;
    let size = parseFloat(lines.style.fontSize);
    if (!spills()) continue;
    while (size > SMALLEST_TYPE && spills()) lines.style.fontSize = `${--size}px`;
    // Numbers grow longer during a drag.
    lines.style.fontSize = `${Math.max(SMALLEST_TYPE, size - 2)}px`;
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
