/** Gets a table to the engine whenever work needs it: on opening, after undo, after a reconnect. */

import { toBase64 } from "./bytes.js";
import { tableInLink } from "./sharing.js";
import { keep, recall, remember } from "./store.js";

// As base64, with its envelope, this stays under the engine's limit for a message.
const PART = 180_000;

/**
 * @typedef {{ key: string, text: string, options: { value: string, label: string }[] }} Question
 * @typedef {Reply & { source?: string, held?: boolean, resend?: boolean, question?: Question, questions?: Question[], csv?: string, next?: number | null }} Answer
 * @typedef {(action: Action) => Promise<Answer>} Send
 * @typedef {{ source: string, name: string, choices: Record<string, string> }} Origin
 */

/** Which table some work is about. The work may come from a link, so nothing is assumed. @param {Work | null} work @returns {Origin} */
export function originOf(work) {
  const { source, title, choices } = /** @type {any} */ (work)?.states?.free ?? {};
  return { source: typeof source === "string" ? source : "", name: title, choices };
}

/** @param {string} source */
export const isFile = (source) => source.startsWith("file:");

export class Courier {
  /** The table of a saved file that is being opened. @type {Uint8Array<ArrayBuffer> | undefined} */
  offered;
  /** Tables that the browser would not store. @type {Set<string>} */
  unstored = new Set();

  /** @param {import("../engine/session.js").Session} session @param {(part: number | null) => void} progress */
  constructor(session, progress) {
    this.session = session;
    this.progress = progress;
    session.beforeOpening.push((work, send) => this.#supply(originOf(work).source, send));
  }

  /**
   * Change to a table. A link that drops on the way loses what was sent, so it is sent again.
   * @param {Origin} origin With no source yet if `bytes` are new.
   * @param {Uint8Array<ArrayBuffer>} [bytes]
   * @returns {Promise<Answer>} With the source, once that is known.
   */
  async read(origin, bytes) {
    /** @type {Send} */
    const send = (action) => this.session.act(action);
    /** @type {Answer} */
    let answer = {};
    let { source } = origin;
    for (let attempt = 0; attempt < 3 && (attempt === 0 || answer.resend); attempt++) {
      if (bytes) {
        answer = await this.#upload(bytes, send);
        if (!answer.source) continue;
        source = answer.source;
      } else await this.#supply(source, send);
      answer = await send({ do: "read", ...origin, source });
    }
    // Only once it has been read, or refused files would crowd out the tables in use.
    if (!answer.error && !(await keep(source))) this.unstored.add(source);
    return { ...answer, source };
  }

  /** @param {string} source @param {Send} send */
  async #supply(source, send) {
    if (!isFile(source) || (await send({ do: "holds", source })).held) return;
    const bytes = (await recall(source)) ?? this.offered ?? (await tableInLink());
    if (bytes && (await this.#upload(bytes, send)).source === source) await keep(source);
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes @param {Send} send */
  async #upload(bytes, send) {
    /** @type {Answer} */
    let answer = {};
    for (let at = 0; (at === 0 || at < bytes.length) && !answer.error; at += PART) {
      if (at) this.progress(at / bytes.length);
      const data = toBase64(bytes.subarray(at, at + PART));
      answer = await send({ do: "upload", at, size: bytes.length, data });
    }
    this.progress(null);
    // Under the engine's name for them, so that a link cannot put other data under a known name.
    if (answer.source) remember(answer.source, bytes);
    return answer;
  }
}
