/** The student's work, which the browser owns: undo, redo, the link and the saved copy. */

import { onAction, one } from "../page/dom.js";
import { say } from "../page/messages.js";
import { linkWith, pack, readPart, unpack, writeParts } from "./fragment.js";
import { load, save, setAside } from "./storage.js";

const VERSION = 1;
const LONGEST_UNDO = 100;
const LONGEST_SAVED_UNDO = 20;
const KEY_RUN_GAP = 800;

export class WorkHistory {
  /** @type {Work | null} */ current = null;
  /** @type {Work[]} */ #past = [];
  /** @type {Work[]} */ #future = [];
  #keyRun = { name: "", time: 0 };
  #linkTimer = 0;
  #travelling = Promise.resolve();
  /** What another tab has saved since this one did. @type {Work | undefined} */ #theirs;
  #paused = false;

  /** @param {import("../engine/session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.key = `work:${session.lesson}`;
    session.listeners.push((reply, action) => {
      if (reply.work && action.do !== "open") this.#record(reply.work, action, reply.changed);
    });
    onAction("undo", () => this.undo());
    onAction("redo", () => this.redo());
    addEventListener("storage", ({ key }) => {
      if (key?.endsWith(`:${this.key}`) && !key.includes("unread"))
        this.#theirs = load(this.key, VERSION)?.work;
    });
    addEventListener("hashchange", () => this.#openLink());
    addEventListener("keydown", (event) => {
      const typing =
        event.target instanceof HTMLElement && event.target.matches("input[type=text], textarea");
      const key = event.key?.toLowerCase();
      if (typing || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) this.redo();
      else this.undo();
    });
  }

  /** Open the link if there is one, else the saved work, else the lesson's beginning. */
  async start() {
    const saved = load(this.key, VERSION);
    this.#past = Array.isArray(saved?.past) ? saved.past : [];
    this.#future = Array.isArray(saved?.future) ? saved.future : [];
    this.current = saved?.work ?? null;
    // Back leads to an address that this page wrote earlier, which newer work has overtaken.
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    if (this.current && arrival?.type === "back_forward" && history.state?.own) {
      this.#keepForUndo(/** @type {Work | undefined} */ (unpack(readPart("work") ?? "")));
      this.#keep(0);
    } else if (await this.#openLink()) return;
    let reply = await this.session.open(this.current);
    if (reply.error) {
      say(`Your saved work could not be opened. ${reply.error} It is kept, and Undo tries it again.`);
      setAside(this.key);
      if (this.current) this.#past.push(this.current);
      reply = await this.session.open(null);
    }
    this.current = reply.work ?? null;
    this.#showButtons();
  }

  /**
   * Replace the work, in a way that can be undone.
   * @param {unknown} work
   * @returns {Promise<string | undefined>} Why it was refused, if it was.
   */
  async open(work) {
    const reply = await this.session.open(work);
    if (!reply.work) return reply.error;
    this.#record(reply.work, { do: "open" }, this.#differs(reply.work));
  }

  link() {
    return linkWith({ work: pack(this.current) });
  }

  /** Hold undo and redo while the page shows someone else's work. @param {boolean} paused */
  pause(paused) {
    this.#paused = paused;
    this.#showButtons();
  }

  undo() {
    this.#travel(true);
  }

  redo() {
    this.#travel(false);
  }

  async #openLink() {
    const packed = readPart("work");
    if (packed === null && (!location.hash || /^#\w+=/.test(location.hash))) return false;
    const work = unpack(packed ?? "");
    const problem = work ? await this.open(work) : "It is damaged or incomplete.";
    if (problem) {
      say(`This link could not be opened. ${problem} Your own work is as it was.`);
      history.replaceState(null, "", location.pathname + location.search);
    }
    return !problem;
  }

  /** @param {boolean} back */
  #travel(back) {
    if (this.session.dragging) return;
    // A change that is still on its way, such as a value just typed, is the one to undo.
    this.#travelling = this.#travelling.then(() => this.session.caughtUp()).then(() => this.#step(back));
  }

  /** @param {boolean} back */
  async #step(back) {
    const [from, to] = back ? [this.#past, this.#future] : [this.#future, this.#past];
    const work = this.#paused ? undefined : from.at(-1);
    if (!work || !this.current) return;
    const { error } = await this.session.open(work);
    say(error ?? "");
    if (error) return;
    from.pop();
    to.push(this.current);
    this.current = work;
    this.#keyRun.name = "";
    this.#keep(0);
  }

  /** @param {Work} work @param {Action} action @param {boolean | undefined} changed */
  #record(work, action, changed) {
    // A held arrow key is one change, not thirty.
    const run = { name: action.do === "nudge" ? `${action.handle}` : "", time: performance.now() };
    const sameRun = run.name && run.name === this.#keyRun.name && run.time - this.#keyRun.time < KEY_RUN_GAP;
    if (changed && this.current) {
      if (!sameRun) this.#past = [...this.#past.slice(1 - LONGEST_UNDO), this.current];
      this.#future = [];
      this.#keyRun = run;
    }
    this.current = work;
    this.#keep(sameRun ? 100 : 0);
  }

  /** @param {Work} work */
  #differs(work) {
    return JSON.stringify(work.states) !== JSON.stringify(this.current?.states);
  }

  /** Work that is about to be replaced stays one Undo away. @param {Work | undefined} work */
  #keepForUndo(work) {
    if (work && this.#differs(work)) this.#past.push(work);
  }

  /** @param {number} linkDelay Browsers limit how often the address may be rewritten. */
  #keep(linkDelay) {
    this.#keepForUndo(this.#theirs);
    this.#theirs = undefined;
    const record = { version: VERSION, work: this.current };
    const [past, future] = [this.#past, this.#future].map((steps) => steps.slice(-LONGEST_SAVED_UNDO));
    if (!save(this.key, { ...record, past, future })) save(this.key, record);
    const write = () => writeParts({ work: pack(this.current) });
    clearTimeout(this.#linkTimer);
    if (linkDelay) this.#linkTimer = setTimeout(write, linkDelay);
    else write();
    this.#showButtons();
  }

  #showButtons() {
    one("[data-action=undo]").toggleAttribute("disabled", this.#paused || !this.#past.length);
    one("[data-action=redo]").toggleAttribute("disabled", this.#paused || !this.#future.length);
    /** @type {HTMLInputElement} */ (one("#link")).value = this.link();
  }
}
