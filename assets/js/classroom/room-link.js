/** A page's link to its room. It comes back by itself, and introduces the page again. */

import { connect } from "../engine/socket.js";

const RECEIPT_EVERY = 3;
const HEARTBEAT = 10000;
// These modules are served from app/assets/VERSION/js/classroom/, under any prefix.
export const APP = new URL("../../../../../app", import.meta.url).href;

/** @typedef {Record<string, any>} RoomMessage */
/** @typedef {{ send(message: object): void, end(): void }} RoomLink */

/**
 * @param {{ open(): void, message(message: RoomMessage): void, close(): void }} on
 * @returns {RoomLink} What is sent while there is no connection is dropped: `open` must say it all.
 */
export function linkToRoom(on) {
  /** @type {{ received: number, reading: Promise<void> } | null} */
  let connection = null;
  let heard = true;

  const link = connect(
    {
      open() {
        connection = { received: 0, reading: Promise.resolve() };
        heard = true;
        on.open();
      },
      message(/** @type {string | Blob} */ data) {
        const own = connection;
        if (!own) return;
        heard = true;
        const read = async () => {
          const message = typeof data === "string" ? JSON.parse(data) : await inflated(data);
          if (own !== connection) return;
          if (typeof data !== "string" && ++own.received % RECEIPT_EVERY === 0) link.send("+");
          on.message(message);
        };
        // In order, though inflating takes a moment. Leaving the page aborts it.
        own.reading = own.reading
          .then(read)
          .catch((error) => void (own === connection && reportError(error)));
      },
      close() {
        connection = null;
        on.close();
      },
      status() {},
    },
    `${APP}/room`,
  );

  // A phone that has slept may hold a socket which is dead but not closed.
  const heartbeat = setInterval(() => {
    if (!connection) return;
    if (!heard) return link.stalled();
    heard = false;
    link.send('{"do":"ping"}');
  }, HEARTBEAT);
  addEventListener("pagehide", () => (connection = null));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  return {
    send: (message) => void (connection && link.send(JSON.stringify(message))),
    end() {
      connection = null;
      clearInterval(heartbeat);
      link.end();
    },
  };
}

/** @param {Blob} data */
function inflated(data) {
  return new Response(data.stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {string} lesson */
export function lessonAddress(lesson) {
  return `${APP}?${new URLSearchParams({ lesson })}`;
}
