/** What a student has predicted and solved. It stays in the browser and is in no link. */

import { load, save } from "./storage.js";

const VERSION = 1;

/**
 * By step: the index of the choice made first, and the state that solved the task.
 * @typedef {{ version: number, predictions: Record<string, number>, solved: Record<string, object> }} Progress
 */

/** For pages whose storage is denied. @type {Map<string, Progress>} */
const unsaved = new Map();

/** @param {string} lesson @returns {Progress} */
export function progressOf(lesson) {
  const stored = unsaved.get(lesson) ?? load(`progress:${lesson}`, VERSION);
  return { version: VERSION, predictions: { ...stored?.predictions }, solved: { ...stored?.solved } };
}

/** Read afresh before each change, so that two tabs add up. @param {string} lesson @param {(progress: Progress) => void} change */
export function changeProgress(lesson, change) {
  const progress = progressOf(lesson);
  change(progress);
  if (!save(`progress:${lesson}`, progress)) unsaved.set(lesson, progress);
  dispatchEvent(new Event("progress-changed"));
}
