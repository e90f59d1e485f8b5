/** A student's page in a room: it follows, goes where it is sent, and reports votes, tasks and lines. */

import { all, onAction, one, setText } from "../page/dom.js";
import { say } from "../page/messages.js";
import { progressOf } from "../work/progress.js";
import { Following } from "./following.js";
import { recall, remember, takePart } from "./membership.js";
import { lessonAddress, linkToRoom } from "./room-link.js";
import { showVotes } from "./votes.js";

const KNOCK_EVERY = 2000;
const PATIENCE_WHILE_OFFLINE = 20000;
const PATIENCE_WITH_NO_ROOM = 15 * 60 * 1000;

/** @typedef {Omit<import("./membership.js").Led, "code"> & { lesson: string }} Status */

export class Student {
  /** @type {import("./room-link.js").RoomLink | undefined} */ #link;
  /** @type {Status | undefined} */ #status;
  /** The last report sent for each lesson. @type {Map<string, string>} */ #reported = new Map();
  #joined = false;
  #left = false;
  #absentSince = 0;
  #timer = 0;

  /**
   * @param {import("../lesson.js").Page} page
   * @param {import("./membership.js").Seat} seat
   * @param {() => void} onLeaving
   */
  constructor(page, seat, onLeaving) {
    this.page = page;
    this.seat = seat;
    this.onLeaving = onLeaving;
    this.lesson = page.session.lesson;
    this.following = new Following(page);
    // Until the room says otherwise, so that no answer flashes by.
    showVotes(true);
    for (const article of all("article[data-step]")) this.#watchVote(article);
    onAction("leave-room", () => this.#leave(""));
    addEventListener("progress-changed", () => this.#report());
    page.session.listeners.push(({ work }) => work && this.#noteLines());
    this.#tell("joining…");
    page.ready.then(() => this.#connect());
  }

  #connect() {
    if (this.#left) return;
    this.#link = linkToRoom({
      open: () => this.#knock(),
      message: (message) => this.#receive(message),
      close: () => {
        if (this.#joined) this.#later(PATIENCE_WHILE_OFFLINE, () => this.following.stop());
        this.#joined = false;
        this.#tell("reconnecting…");
      },
    });
  }

  #knock() {
    this.#link?.send({ do: "join", code: this.seat.code, ticket: this.seat.ticket });
  }

  /** @param {import("./room-link.js").RoomMessage} message */
  #receive({ frame, lesson, cameras, status, joined, absent, dismissed, error }) {
    if (frame && this.#status?.following && lesson === this.lesson) this.following.show(frame, cameras);
    if (status) this.#obey(status);
    if (dismissed) this.#leave(dismissed);
    if (error && this.#joined) say(error);
    else if (error) this.#leave(error);
    if (absent) this.#waitForRoom();
    if (joined) {
      clearTimeout(this.#timer);
      this.#joined = true;
      this.#absentSince = 0;
      this.#reported.clear();
      this.#change((seat) => (seat.ticket = joined.ticket));
      this.#report();
    }
  }

  /** After a restart, students may be back before the instructor is. */
  #waitForRoom() {
    this.#absentSince ||= Date.now();
    this.following.stop();
    this.#tell("waiting for the instructor");
    if (Date.now() - this.#absentSince > PATIENCE_WITH_NO_ROOM) this.#leave("The room has closed.");
    else this.#later(KNOCK_EVERY, () => this.#joined || this.#knock());
  }

  /** @param {Status} status */
  #obey(status) {
    this.#status = status;
    const { following, holding, revealed, sent } = status;
    const unvisited = sent && sent.id !== this.seat.sent ? sent : null;
    const lesson = following ? status.lesson : (unvisited?.work.lesson ?? this.lesson);
    if (lesson !== this.lesson) {
      this.#link?.end();
      location.assign(lessonAddress(lesson));
      return;
    }
    this.#tell(following ? "following the instructor" : "explore on your own");
    showVotes(holding, revealed[lesson]);
    if (!following) this.following.stop();
    if (unvisited && !following) this.#goTo(unvisited);
    // A choice made before joining shows as pressed, so it had better be the vote.
    this.#change(({ votes }) => {
      const earlier = Object.entries(progressOf(lesson).predictions);
      const open = earlier.filter(([step]) => !revealed[lesson]?.includes(step));
      votes[lesson] = { ...Object.fromEntries(open), ...votes[lesson] };
    });
    this.#noteLines();
  }

  /** Only that step's state is replaced, and Undo brings it back. @param {import("./membership.js").Sent} sent */
  async #goTo({ id, work }) {
    this.#change((seat) => (seat.sent = id));
    const states = { ...this.page.work.current?.states, ...work.states };
    const problem = await this.page.work.open({ ...work, states });
    if (problem) say(`What the instructor sent could not be opened. ${problem}`);
  }

  /** A vote can be changed for as long as the student cannot have seen the answer. @param {HTMLElement} article */
  #watchVote(article) {
    const step = article.dataset.step ?? "";
    const buttons = all("[data-choice]", article);
    buttons[this.seat.votes[this.lesson]?.[step]]?.click();
    for (const [choice, button] of buttons.entries()) {
      button.addEventListener("click", () => {
        const { vote } = article.dataset;
        if (this.#left || vote === "revealed") return;
        this.#change(({ votes }) => {
          const cast = (votes[this.lesson] ??= {});
          if (vote === "open" || !(step in cast)) cast[step] = choice;
        });
        this.#report();
      });
    }
  }

  #noteLines() {
    if (this.#left) return;
    const { readouts } = this.page.session.frame;
    const line = (/** @type {string} */ prefix) =>
      ["intercept", "slope"].map((name) => readouts[prefix + name]?.[2]);
    // Where students are placing a line themselves, the fitted one is the answer.
    const drawn = "own-slope" in readouts ? { own: line("own-") } : { fitted: line("") };
    this.#change(({ lines }) => (lines[this.lesson] = drawn));
    this.#report();
  }

  /** Every lesson of this class, since a server that has restarted knows none of them. */
  #report() {
    for (const [lesson, lines] of this.#joined ? Object.entries(this.seat.lines) : []) {
      const solved = Object.keys(progressOf(lesson).solved);
      const report = { do: "report", lesson, votes: this.seat.votes[lesson] ?? {}, solved, lines };
      const text = JSON.stringify(report);
      if (text !== this.#reported.get(lesson)) this.#link?.send(report);
      this.#reported.set(lesson, text);
    }
  }

  /** Read afresh, so that two tabs add up. @param {(seat: import("./membership.js").Seat) => void} change */
  #change(change) {
    const stored = recall("student");
    if (stored?.code === this.seat.code) this.seat = stored;
    change(this.seat);
    if (!stored || stored === this.seat) remember("student", this.seat);
  }

  /** @param {string} why */
  #leave(why) {
    this.#left = true;
    this.#joined = false;
    this.#link?.end();
    clearTimeout(this.#timer);
    takePart("");
    this.following.stop();
    showVotes(false);
    this.onLeaving();
    say(why);
  }

  /** @param {number} delay @param {() => void} action */
  #later(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  /** @param {string} words */
  #tell(words) {
    setText(one("#class-status"), `Room ${this.seat.code} · ${words}`);
  }
}
