/** What a browser remembers of a room. Only the tab that joined or opened it takes part. */

import { load, save } from "../work/storage.js";

const VERSION = 1;
const PART = "regression-geometry:class-part";
const FORGOTTEN_AFTER = 3 * 3600 * 1000;

/**
 * @typedef {{ id: number, work: Work }} Sent
 * @typedef {{ code: string, following: boolean, holding: boolean, revealed: Record<string, string[]>, sent: Sent | null }} Led
 * @typedef {{ code: string, ticket: string, sent: number, votes: Record<string, Record<string, number>>, lines: Record<string, object> }} Seat
 * @typedef {{ instructor: Led, student: Seat }} Records
 */

/** @returns {string | null} "instructor" or "student". */
export function partOfThisTab() {
  try {
    return sessionStorage.getItem(PART);
  } catch {
    return null;
  }
}

/** @param {keyof Records | ""} part @returns {boolean} Whether the browser will remember it. */
export function takePart(part) {
  try {
    sessionStorage.setItem(PART, part);
    return true;
  } catch {
    return false;
  }
}

/** @template {keyof Records} Part @param {Part} part @returns {Records[Part] | null} */
export function recall(part) {
  const stored = load(`class:${part}`, VERSION);
  return stored && Date.now() - stored.time < FORGOTTEN_AFTER ? stored.room : null;
}

/** @template {keyof Records} Part @param {Part} part @param {Records[Part] | null} room */
export function remember(part, room) {
  return save(`class:${part}`, { version: VERSION, time: Date.now(), room });
}
