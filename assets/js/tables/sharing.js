/** How a table travels with the work: in the link if it is small, and else in a saved file. */

import { readPart } from "../work/fragment.js";
import { fromBase64, through, toBase64 } from "./bytes.js";

const FORMAT = "regression-geometry-sandbox";
const VERSION = 1;
const LONGEST_PART = 8000;
const LARGEST_WORTH_TRYING = 100_000;
const START = `{"format":"${FORMAT}"`;

/** The link's `table` part, or null if it would be too long. @param {Uint8Array<ArrayBuffer>} bytes */
export async function linkPart(bytes) {
  if (bytes.length > LARGEST_WORTH_TRYING) return null;
  const text = toBase64(await through(bytes, new CompressionStream("deflate")));
  const part = `${VERSION}.${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return part.length <= LONGEST_PART ? part : null;
}

/** The table in this page's link, if there is one and it is whole. */
export async function tableInLink() {
  const [version, text = ""] = (readPart("table") ?? "").split(".");
  if (version !== String(VERSION) || text.length > LONGEST_PART) return undefined;
  try {
    const packed = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
    return await through(packed, new DecompressionStream("deflate"));
  } catch {
    return undefined;
  }
}

/** @param {Work} work @param {Uint8Array | undefined} bytes None for a bundled table. */
export function savedFile(work, bytes) {
  return JSON.stringify({ format: FORMAT, version: VERSION, work, table: bytes ? toBase64(bytes) : null });
}

/** @param {Blob} file */
export async function isSavedFile(file) {
  return (await file.slice(0, 100).text()).replace(/\s/g, "").startsWith(START);
}

/** @param {Blob} file @returns {Promise<{ work?: unknown, bytes?: Uint8Array<ArrayBuffer>, problem?: string }>} */
export async function readSavedFile(file) {
  try {
    const { version, work, table } = JSON.parse(await file.text());
    if (version > VERSION) return { problem: "It was saved by a newer release of Regression Geometry." };
    if (version === VERSION && work) return { work, bytes: table === null ? undefined : fromBase64(table) };
  } catch {
    // Cut short or edited, which the next line says.
  }
  return { problem: "It is damaged or incomplete." };
}
