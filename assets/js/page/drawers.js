/** Drawers over the text column, and their Copy buttons. */

import { all, one } from "./dom.js";

/** @param {string} id */
export function openDrawer(id) {
  for (const drawer of /** @type {HTMLDialogElement[]} */ (all("dialog.drawer"))) {
    if (drawer.id === id) drawer.show();
    else drawer.close();
  }
}

export function startDrawers() {
  for (const button of all("[data-opens]")) {
    const id = button.dataset.opens ?? "";
    button.addEventListener("click", () => openDrawer(one(`#${id}`).hasAttribute("open") ? "" : id));
  }
  startCopying();
  one("#tools").addEventListener("click", () => all("#tools:popover-open")[0]?.hidePopover());
  addEventListener("keydown", ({ key }) => key === "Escape" && openDrawer(""));
}

export function startCopying() {
  for (const button of all("[data-copies]")) {
    button.addEventListener("click", () => copy(one(`#${button.dataset.copies}`), button));
  }
}

/** Through the selection, since a plain-HTTP address has no clipboard API. @param {HTMLElement} source @param {HTMLElement} button */
function copy(source, button) {
  if (source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement) source.select();
  else getSelection()?.selectAllChildren(source);
  const label = (button.dataset.label ??= button.textContent ?? "");
  button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  setTimeout(() => (button.textContent = label), 2000);
}
