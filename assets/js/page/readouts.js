/** Fills every `[data-readout]` on the page. All text goes in as text. */

import { all, childrenOf, element, setAttribute, setText } from "./dom.js";

/** @type {Map<string, HTMLElement[]>} */
const slots = new Map();

/** Find the slots again, after some were added or removed. */
export function findReadouts() {
  slots.clear();
  for (const slot of all("[data-readout]")) {
    const name = slot.dataset.readout ?? "";
    slots.set(name, [...(slots.get(name) ?? []), slot]);
  }
}

/** @param {Frame["readouts"]} readouts @param {string[]} [names] Those that changed; by default, all. */
export function showReadouts(readouts, names = [...slots.keys()]) {
  for (const name of names) {
    for (const slot of slots.get(name) ?? []) fill(slot, readouts[name] ?? ["text", ""]);
  }
}

/** @param {HTMLElement} slot @param {Readout} readout */
function fill(slot, readout) {
  if (slot.dataset.shape !== readout[0]) {
    slot.dataset.shape = readout[0];
    slot.replaceChildren();
  }
  setAttribute(slot, "data-value", readout[0] === "number" ? String(readout[2] ?? "") : "");
  setAttribute(slot, "title", (readout[0] === "number" && readout[3]) || null);
  if (readout[0] === "formula") fillFormula(slot, readout[1]);
  else if (readout[0] === "bar") fillBar(slot, readout[1]);
  else if (readout[0] === "table") fillTable(slot, readout[1], readout[2]);
  else if (slot instanceof HTMLInputElement) fillInput(slot, readout[1]);
  else setText(slot, readout[1]);
}

/** What a student is in the middle of typing is left alone. @param {HTMLInputElement} input @param {string} text */
export function fillInput(input, text) {
  const typing = input === document.activeElement && input.value !== input.defaultValue;
  input.defaultValue = text;
  if (!typing) input.value = text;
}

/** @param {HTMLElement} slot @param {Span[]} spans */
function fillFormula(slot, spans) {
  for (const [index, node] of childrenOf(slot, spans.length, () => element("span")).entries()) {
    const [text, style, row] = spans[index];
    setText(node, text);
    setAttribute(node, "class", style);
    setAttribute(node, "data-row", row < 0 ? null : String(row));
  }
}

/** @param {HTMLElement} slot @param {[string, string, number, string][]} parts */
function fillBar(slot, parts) {
  const total = parts.reduce((sum, part) => sum + part[2], 0);
  for (const [index, node] of childrenOf(slot, parts.length, () => element("span")).entries()) {
    const [name, text, amount, tone] = parts[index];
    const [words] = childrenOf(node, 1, () => element("span"));
    setText(words, `${name} ${text}`);
    setAttribute(node, "class", tone);
    node.style.flexGrow = String(total > 0 ? amount / total : 0);
  }
}

/** @param {HTMLElement} slot @param {string[]} headings @param {string[][]} rows */
function fillTable(slot, headings, rows) {
  const [table] = childrenOf(slot, 1, () => element("table", "", "numbers"));
  const lines = [headings, ...rows];
  for (const [row, line] of childrenOf(table, lines.length, () => element("tr")).entries()) {
    const cells = childrenOf(line, lines[row].length, () =>
      element(row && line.childElementCount ? "td" : "th"),
    );
    for (const [column, cell] of cells.entries()) setText(cell, lines[row][column]);
  }
}
