/** Small helpers over the page that Python rendered. */

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement}
 */
export function one(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [text]
 * @param {string} [className]
 */
export function element(tag, text = "", className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  if (className) made.className = className;
  return made;
}

/** @param {ParentNode} template A `<template>` with one child. */
export function copyOf(template) {
  const { content } = /** @type {HTMLTemplateElement} */ (template);
  return /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
}

/**
 * Give `parent` exactly `count` children, keeping those that it has.
 * @template {Element} Child
 * @param {Element} parent
 * @param {number} count
 * @param {() => Child} make
 * @returns {Child[]}
 */
export function childrenOf(parent, count, make) {
  while (parent.childElementCount > count) parent.lastElementChild?.remove();
  while (parent.childElementCount < count) parent.append(make());
  return /** @type {Child[]} */ ([...parent.children]);
}

/** Writing only what differs spares the browser a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  const words = node.firstChild;
  if (!(words instanceof Text) || words.nextSibling) node.textContent = text;
  else if (words.data !== text) words.data = text;
}

/** @param {Element} node @param {string} name @param {string | null} value Null removes it. */
export function setAttribute(node, name, value) {
  if (node.getAttribute(name) === value) return;
  if (value === null) node.removeAttribute(name);
  else node.setAttribute(name, value);
}

/** @param {string} name @param {(event: MouseEvent) => void} listener */
export function onAction(name, listener) {
  for (const button of all(`[data-action=${name}]`)) button.addEventListener("click", listener);
}

/**
 * Run `step(part)` on each animation frame, with `part` easing from 0 to 1.
 * @param {number} duration In milliseconds.
 * @param {(part: number) => void} step
 * @returns {() => void} Stops it early.
 */
export function animate(duration, step) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const start = performance.now();
  const tick = () => {
    const time = still ? 1 : Math.min(1, (performance.now() - start) / duration);
    if (time < 1) request = requestAnimationFrame(tick);
    step(time * time * (3 - 2 * time));
  };
  let request = requestAnimationFrame(tick);
  return () => cancelAnimationFrame(request);
}
