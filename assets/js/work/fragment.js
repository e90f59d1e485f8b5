/** What a link holds after its `#`: named parts, such as the work. */

/** @param {string} name */
export function readPart(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name);
}

/** This page's address with some parts set or, where null, removed. @param {Record<string, string | null>} parts */
export function linkWith(parts) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  for (const [name, text] of Object.entries(parts)) {
    if (text === null) fragment.delete(name);
    else fragment.set(name, text);
  }
  const address = new URL(location.href);
  address.hash = fragment.toString();
  return address.href;
}

/** @param {Record<string, string | null>} parts */
export function writeParts(parts) {
  try {
    history.replaceState({ own: true }, "", linkWith(parts));
  } catch {
    // Safari limits how often; the next change writes it again.
  }
}

/** JSON as base64url, then a checksum, so that one changed letter cannot pass as other data. @param {unknown} value */
export function pack(value) {
  const bytes = new TextEncoder().encode(JSON.stringify(value));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${text}.${checksum(text)}`;
}

/** @param {string} packed @returns {unknown} Undefined if it is damaged. */
export function unpack(packed) {
  const [text, sum] = packed.split(".");
  if (sum !== checksum(text)) return undefined;
  try {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (c) => c.charCodeAt(0))));
  } catch {
    return undefined;
  }
}

/** FNV-1a, 32 bits, in hexadecimal. @param {string} text */
function checksum(text) {
  let hash = 0x811c9dc5;
  for (const letter of text) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(16);
}
