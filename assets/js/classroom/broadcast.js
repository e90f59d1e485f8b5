/** Sends the frame that the instructor's page already holds, at a pace that a class's Wi-Fi can bear. */

import { camerasOf } from "./following.js";

const MOST_UNANSWERED = 6;

export class Broadcast {
  #interval = 0;
  #due = 0;
  #timer = 0;
  #unanswered = 0;
  #stale = false;
  #cameras = "";

  /** @param {import("../lesson.js").Page} page @param {(message: object) => void} send */
  constructor(page, send) {
    this.page = page;
    this.send = send;
    page.session.listeners.push(() => this.#changed());
    for (const { node } of page.display.figures.values()) {
      node.addEventListener("painted", () => {
        if (this.#interval && JSON.stringify(camerasOf(page.display)) !== this.#cameras) this.#changed();
      });
    }
  }

  /** @param {number} pace Frames a second. */
  start(pace) {
    this.#interval = 1000 / pace;
    this.#unanswered = 0;
    this.#changed();
  }

  stop() {
    this.#interval = 0;
  }

  answered() {
    this.#unanswered--;
    this.#flush();
  }

  #changed() {
    this.#stale = true;
    this.#flush();
  }

  #flush() {
    clearTimeout(this.#timer);
    if (!this.#interval || !this.#stale || this.#unanswered >= MOST_UNANSWERED) return;
    const now = performance.now();
    if (now < this.#due) {
      this.#timer = setTimeout(() => this.#flush(), this.#due - now + 1);
      return;
    }
    // From when it was due, so that late timers do not slow the pace.
    this.#due = Math.max(this.#due, now - this.#interval / 2) + this.#interval;
    this.#stale = false;
    this.#unanswered++;
    const { frame, lesson } = this.page.session;
    const cameras = camerasOf(this.page.display);
    this.#cameras = JSON.stringify(cameras);
    // The server knows a frame by its first key, and passes it on unread.
    this.send({ frame, lesson, cameras });
  }
}
