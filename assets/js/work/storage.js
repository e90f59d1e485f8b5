/** Versioned records in the browser's local storage. */

import { readPart } from "./fragment.js";

const PREFIX = "regression-geometry:";
// A figure embedded in another page leaves the student's own work alone.
const EMBEDDED = readPart("embed") !== null;

/**
 * The record under `key`, if it is of this version. Anything else is set aside, never overwritten.
 * @param {string} key
 * @param {number} version
 * @returns {Record<string, any> | null}
 */
export function load(key, version) {
  if (EMBEDDED) return null;
  try {
    const record = JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
    if (record === null || record.version === version) return record;
  } catch {
    // Damaged, or storage is denied.
  }
  setAside(key);
  return null;
}

/** @param {string} key @param {object} record @returns {boolean} Whether it was kept. */
export function save(key, record) {
  if (EMBEDDED) return false;
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(record));
    return true;
  } catch {
    return false;
  }
}

/** Keep a copy of a record that this release cannot read. @param {string} key */
export function setAside(key) {
  try {
    localStorage.setItem(`${PREFIX}unread:${key}`, localStorage.getItem(PREFIX + key) ?? "");
  } catch {
    // With storage denied there is nothing to keep.
  }
}
